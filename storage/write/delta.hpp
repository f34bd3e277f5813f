#pragma once

#include "storage/cache/node_cache.hpp"
#include "storage/rocks/record_sink.hpp"

namespace cairn::storage {

/// The net change that a commit makes to one (user, item).
struct Edit {
  Edit() = default;
  Edit(Number of_user, Number of_item, const StoredRating& old, StoredRating next)
      : user(of_user),
        item(of_item),
        before(old.level),
        day_before(crn::day_of(old.time)),
        events_before(old.events),
        after(std::move(next)) {}

  /// Whether the rating had a time or gets one.
  [[nodiscard]] bool is_dated() const { return day_before != crn::no_day || after.time != no_time; }

  Number user = 0;
  Number item = 0;
  // Of the old rating, only what the tallies need, since a bulk load holds millions of edits.
  Level before = 0;
  crn::Day day_before = crn::no_day;
  SharedEvents events_before;
  StoredRating after;
};

/// An id that gains a number or, having no rating left, loses it.
struct Naming {
  Number number;
  std::string id;
  bool removed = false;
};

/// Edits, and what they do to every record and node.
class Delta {
 public:
  struct NodeChange {
    Number number = 0;
    Links links;
    crn::Buffer<Level> before;
    crn::Tally tally;
  };

  /// `edits` are ordered by user, then item, and must outlive this.
  explicit Delta(std::span<const Edit> edits);

  /// In order of number.
  void for_each_node(Side side, const std::function<void(const NodeChange&)>& visit) const;
  /// Writes the records of cases, arcs, entities, summaries and days; cases in key order.
  /// `limit` is as it was before: what lies beyond it is new, and needs no merge.
  void encode_into(RecordSink& sink, const Scale& scale, crn::PerSide<Number> limit) const;
  void patch(NodeCache& cache, NodeCache::Update& update) const;
  void add_to(Ledger& ledger) const;

 private:
  void encode_cases(RecordSink& sink, Number user_limit) const;
  void encode_items(RecordSink& sink, const Scale& scale, crn::PerSide<Number> limit) const;

  std::span<const Edit> edits_;
  crn::Buffer<std::uint64_t> by_item_;  // Item, then position in edits_.
  bool is_dated_ = false;               // Whether any edit is.
  std::vector<crn::DayTally> days_;
};

/// `namings` are in order of number.
void encode_namings(RecordSink& sink, Side side, std::span<const Naming> namings, Number limit);
/// The same, but a removed user's case is left as an empty record, since a table file can hold only
/// one change to a key.
void encode_ids(RecordSink& sink, Side side, std::span<const Naming> namings, Number limit);
void patch_namings(NodeCache& cache, NodeCache::Update& update, Side side,
                   std::span<const Naming> namings);
/// Every commit ends with this. It counts the commit in the ledger.
void encode_commit(RecordSink& sink, Ledger& ledger);

std::uint64_t random_stamp();

/// Two 32-bit numbers as one key, which sorts by the first.
constexpr std::uint64_t paired(std::uint64_t first, std::uint64_t second) {
  return (first << 32U) | second;
}
constexpr Number first_of(std::uint64_t key) { return static_cast<Number>(key >> 32U); }
constexpr Number second_of(std::uint64_t key) { return static_cast<Number>(key); }
void sort_keys(std::span<std::uint64_t> keys);

}  // namespace cairn::storage
