#pragma once

#include "storage/cache/stored_net.hpp"
#include "storage/format/catalog.hpp"
#include "storage/write/deferred_removals.hpp"
#include "storage/write/delta.hpp"
#include "storage/write/free_numbers.hpp"
#include "storage/write/writer_memory.hpp"

namespace cairn::storage {

/// Applies changes in their order of arrival, and makes one commit of the result.
///
/// It writes to the WriterMemory as it goes, so that must be emptied if it does not commit.
class Transaction {
 public:
  using Encoder = std::function<void(RecordSink&)>;

  Transaction(std::shared_ptr<Database> database, NodeCache& cache, WriterMemory& memory);

  /// Returns how many of the changes had an effect.
  std::size_t apply(const Batch& batch);
  /// Gives ids other numbers. A transaction that does this does nothing else.
  void renumber(const NumberMoves& plan);
  /// Writes every family in one atomic step, then brings the cache up to date. `encode_more` adds
  /// records of the caller's own to that step.
  void commit(bool sync, const Encoder& encode_more = {});

 private:
  template <class T>
  using ByNumber = boost::unordered_flat_map<Number, T>;
  /// Gives the number that takes over the ratings, when the first needs it. Empty for a forget.
  using MergeTarget = std::function<Number()>;

  std::optional<Number> find(Side side, std::string_view id);
  Number find_or_add(Side side, std::string_view id);
  /// Brings the deferred removals to bear on the user, before anything else reads its ratings.
  void catch_up(Number user);
  StoredRating held(Number user, Number item);
  void set(Number user, Number item, const StoredRating& before, const StoredRating& after);
  void record(Edit edit);

  /// Takes from the front of `descriptions` or `lists` what the change needs.
  bool apply(const Batch::Change& change, Time now, std::span<const CatalogUpdate>& descriptions,
             std::span<const SavedList>& lists);
  bool rate(const Rating& rating, Time time, bool always_wins);
  bool add(const Rating& rating, std::optional<Time> time);
  bool unrate(const Rating& rating, std::optional<Time> before);
  /// Takes every rating away from an id and, given `into`, merges them into that one.
  bool remove_or_merge(Side side, std::string_view id, std::optional<std::string_view> into);
  /// The same, and the catalogue entry goes too.
  bool remove_or_merge_item(std::string_view item, std::optional<std::string_view> into);
  bool move_ratings(Side side, Number number, const MergeTarget& target);
  bool must_defer(Number item);
  std::vector<Number> edited_partners(Side side, Number number);

  // These are in transaction_commit.cpp.
  [[nodiscard]] std::string id_of(Side side, Number number) const;
  [[nodiscard]] std::vector<Edit> sorted_edits() const;
  /// `gains` says how many more ratings each edited number has. Counts the result in the ledger.
  std::vector<Naming> namings(Side side, const ByNumber<std::int64_t>& gains);
  void encode_the_rest(RecordSink& sink, const Encoder& encode_more);
  void commit_batch(bool sync, const Encoder& encode_more);
  void commit_tables(const Encoder& encode_more);

  std::shared_ptr<Database> database_;
  NodeCache* cache_;
  WriterMemory* memory_;
  StoredNet net_;
  Ledger ledger_;
  CatalogEdits catalog_;
  Batch::Positions positions_;
  crn::PerSide<ByNumber<std::string>> new_ids_;
  boost::unordered_flat_map<std::uint64_t, Edit> edits_;
  // The edits by user and by item, kept only once something is forgotten or merged.
  std::optional<crn::PerSide<ByNumber<std::vector<Number>>>> edited_;
  std::optional<DeferredRemovals> deferred_;
  std::uint64_t raters_in_memory_ = 0;  // Of the items that were removed without deferring.
  bool only_moves_ = false;
};

}  // namespace cairn::storage
