#pragma once

#include "storage/cache/stored_net.hpp"
#include "storage/format/catalog.hpp"
#include "storage/write/delta.hpp"
#include "storage/write/writer_memory.hpp"

namespace cairn::storage {

/// Settles changes, in order of arrival, into one commit.
///
/// It writes to the WriterMemory as it goes, so that must be emptied if it does not commit.
class Transaction {
 public:
  Transaction(std::shared_ptr<Database> database, NodeCache& cache, WriterMemory& memory);

  /// Returns how many of the changes had an effect.
  std::size_t apply(const Batch& batch);
  /// Writes every family in one batch, then patches the cache. `encode_more` adds records of
  /// the caller's own to that batch.
  void commit(bool sync, const std::function<void(RecordSink&)>& encode_more = {});

 private:
  std::optional<Number> find(Side side, std::string_view id);
  Number find_or_add(Side side, std::string_view id);
  StoredRating held(Number user, Number item);
  bool rate(const Rating& rating, Time time, bool always_wins);
  bool add(const Rating& rating, std::optional<Time> time);
  bool unrate(const Rating& rating);
  /// Takes from the front of `descriptions` or `lists` what the change needs.
  bool apply(const Batch::Change& change, Time now, std::span<const CatalogUpdate>& descriptions,
             std::span<const SavedList>& lists);
  /// remove_or_merge(), and the catalogue entry goes too.
  bool remove_or_merge_item(std::string_view item, std::optional<std::string_view> into);
  /// Takes every rating away from an id and, given `into`, hands them to that one.
  bool remove_or_merge(Side side, std::string_view id, std::optional<std::string_view> into);
  std::vector<Number> partners(Side side, Number number);
  void absorb(Number user, Number item, const StoredRating& arriving);
  std::string id_of(Side side, Number number) const;
  void set(Number user, Number item, const StoredRating& before, const StoredRating& after);
  std::vector<Edit> sorted_edits() const;
  std::vector<Naming> namings(Side side, std::span<const Edit> edits);

  std::shared_ptr<Database> database_;
  NodeCache* cache_;
  WriterMemory* memory_;
  StoredNet net_;
  Ledger ledger_;
  CatalogEdits catalog_;
  crn::PerSide<std::vector<std::string>> new_ids_;
  boost::unordered_flat_map<std::uint64_t, Edit> edits_;
  /// The edits by user and by item, kept only once something is forgotten or merged.
  std::optional<crn::PerSide<boost::unordered_flat_map<Number, std::vector<Number>>>> edited_;
  Batch::Positions positions_;
};

}  // namespace cairn::storage
