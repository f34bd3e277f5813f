#pragma once

#include "storage/rocks/record_sink.hpp"
#include "storage/rocks/snapshot.hpp"

#include <cairn/catalog.hpp>

#include <map>
#include <set>

// The catalogue's ids in order. RocksDB cannot keep that order, because no id may stand in a key.
// So they are a B+ tree whose nodes are records, keyed by numbers that say nothing about the ids.
namespace cairn::storage {

inline constexpr std::string_view id_order_prefix = "o";

struct IdNode {
  struct Entry {
    /// In an inner node, exactly the first id below the child, so that no forgotten id lingers.
    std::string id;
    std::uint64_t child = 0;  ///< 0 in a leaf.
    std::uint64_t count = 1;  ///< Of the ids below the child, which makes an offset cheap.
  };
  std::vector<Entry> entries;
  /// Kept only in the root, which is node 0.
  std::uint64_t last_node = 0;
};

std::uint64_t count_ids(const Snapshot& snapshot);
Page<std::string> read_id_page(const Snapshot& snapshot, const PageOptions& options);

/// One commit's changes to the tree.
class IdOrderEdits {
 public:
  /// With no snapshot, it starts from an empty tree.
  explicit IdOrderEdits(const Snapshot* before) : before_(before) {}

  /// Neither does anything if the tree is already as asked.
  void insert(std::string_view id) { change(id, true); }
  void erase(std::string_view id) { change(id, false); }

  void encode_into(RecordSink& sink) const;
  /// For a tree that started empty: also erases every other node that `stored` has.
  void replace_stored(const Snapshot& stored, RecordSink& sink) const;

 private:
  IdNode& node(std::uint64_t number);
  void change(std::string_view id, bool is_member);
  bool change_below(std::uint64_t number, std::string_view id, bool is_member, int depth);
  /// Brings a parent's entry up to date with its child, which it splits or removes if need be.
  void mend(IdNode& parent, std::size_t position);
  IdNode::Entry add_node(std::vector<IdNode::Entry> entries);

  const Snapshot* before_;
  std::map<std::uint64_t, IdNode> nodes_;
  std::set<std::uint64_t> changed_;
};

}  // namespace cairn::storage
