#pragma once

#include <cairn/cancel.hpp>
#include <cairn/error.hpp>
#include <cairn/evaluation.hpp>
#include <cairn/query.hpp>
#include <cairn/ratings.hpp>
#include <cairn/scale.hpp>
#include <cairn/upkeep.hpp>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace cairn::query {
class StoreParts;
}

namespace cairn {

enum class OpenMode : std::uint8_t {
  create_if_missing,  ///< Creating needs a scale, and a folder that is absent or empty.
  must_exist,
  read_only,  ///< Works beside a writer in another process, and moves on only by refresh().
};

enum class Durability : std::uint8_t {
  /// A write that returned survives a crash of the process or of the machine.
  synced,
  /// It survives a crash of the process. A crash of the machine can lose the last second's writes,
  /// in whole batches.
  unsynced,
};

struct OpenOptions {
  /// Refused if it differs from the stored one.
  std::optional<Scale> scale = {};
  OpenMode mode = OpenMode::create_if_missing;
  /// The memory budget of the cache. A running query keeps what it is reading, even beyond this.
  std::size_t cache_bytes = std::size_t{512} << 20U;
  /// For batches, bulk loads and large queries. 0 means one for each core.
  std::size_t threads = 0;
  Durability durability = Durability::synced;
  /// Writers wait while this many changes are queued.
  std::size_t queue_changes = 65'536;
};

/// Receives one list at a time, in id order, on the calling thread.
template <class Entry>
using ListVisitor = std::function<void(std::string_view id, const std::vector<Entry>& list)>;

/// Is told how a write ended: with an Error, or else with how many of its changes had an effect.
using WriteHandler = std::function<void(std::exception_ptr fault, std::size_t effective)>;

/// A folder of ratings that answers queries. Safe to share between threads.
///
/// A write is on disk, and in every later answer, when it returns. A query reads one committed
/// state and never waits for a write. Ties rank by id, bytewise. Faults throw Error.
class Store {
 public:
  static Store open(const std::filesystem::path& folder, const OpenOptions& options = {});
  /// Whether the folder holds a store, even a damaged one.
  static bool exists(const std::filesystem::path& folder);

  Store(Store&&) noexcept;
  Store& operator=(Store&&) noexcept;
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  /// A read-only Store that stays at the state committed now, so that several calls agree with one
  /// another: a list and its items' titles, say, or the pages of one list. It copies no data.
  ///
  /// Keep it briefly. Until it is destroyed the folder stays open, and compact() waits for it, so a
  /// thread that holds a snapshot must not call compact().
  [[nodiscard]] Store snapshot() const;

  /// With no time, the rating is stamped now and always replaces an earlier one.
  void rate(std::string_view user, std::string_view item, double value = 1,
            std::optional<Time> time = {});
  /// Adds to a count, on the scale `counts`. With no time, it is stamped now.
  void add(std::string_view user, std::string_view item, double amount = 1,
           std::optional<Time> time = {});
  /// Returns whether there was such a rating.
  bool unrate(std::string_view user, std::string_view item);
  /// Returns how many of the changes had an effect. Writes from many threads share one sync.
  std::size_t write(const Batch& batch);
  /// Queues a write and returns, unless the queue is full. Writes commit in the order queued.
  /// `done` runs on the store's own thread, and must not throw. async.hpp builds on this.
  void submit(Batch batch, WriteHandler done);
  /// Throws what write() would for a bad id, value or time, and writes nothing.
  void check(const Batch& batch) const;
  /// Why a write would fail now, or nothing. It is cheap and waits for no other write. After a
  /// fault it tries to recover, as the next write would.
  [[nodiscard]] std::optional<Error> write_fault() const;
  /// What Batch::set_position last committed for a source.
  [[nodiscard]] std::optional<Position> position(std::string_view source) const;
  /// Adds many ratings at once, all or none. Far faster than batches.
  LoadSummary load(Bulk ratings);

  /// Each returns whether that changed anything. Batch::describe sets titles and tags.
  bool hide(std::string_view item);
  bool unhide(std::string_view item);
  /// Absent if the item is neither described nor hidden.
  [[nodiscard]] std::optional<CatalogEntry> catalog_entry(std::string_view item) const;
  /// Every entry, in id order.
  [[nodiscard]] std::vector<CatalogEntry> catalog() const;
  [[nodiscard]] Page<CatalogEntry> catalog_page(const PageOptions& options = {}) const;
  /// Whether any item has a title, a tag or a field.
  [[nodiscard]] bool has_descriptions() const;
  /// What Batch::save_list has kept, by name.
  [[nodiscard]] std::map<std::string, ListOptions> saved_lists() const;
  /// A sentence for each tag, column or pinned item that the options name and the store lacks.
  /// Those are not errors, but they are usually mistakes.
  [[nodiscard]] std::vector<std::string> notes(const ListOptions& options) const;

  /// Items the target has not rated, best first. Popular items fill what neighbours cannot.
  [[nodiscard]] std::vector<Pick> recommend(Target target, const ListOptions& options = {}) const;
  /// What follows a user's history, or a visitor's profile, oldest first. Where no order is known,
  /// it is the default list of recommend().
  [[nodiscard]] std::vector<Pick> next(Target target, const ListOptions& options = {}) const;
  /// The items that were rated most in the last Rule::window days, or with no times, ever.
  [[nodiscard]] std::vector<Pick> trending(const ListOptions& options = {}) const;
  /// The most similar users. Empty for an unknown one.
  [[nodiscard]] std::vector<Neighbor> neighbors(Target target,
                                                const ListOptions& options = {}) const;
  [[nodiscard]] Estimate predict(Target target, std::string_view item, const Rule& rule = {}) const;
  /// The most similar items. For one with few or no ratings, titles and tags stand in for them.
  [[nodiscard]] std::vector<Neighbor> similar(std::string_view item,
                                              const ListOptions& options = {}) const;
  /// Users who have not rated the item, likeliest first. Active users fill what peers cannot.
  [[nodiscard]] std::vector<Prospect> audience(std::string_view item,
                                               const ListOptions& options = {}) const;
  /// How the net finds neighbors(target, options).
  [[nodiscard]] Trace trace(Target target, const ListOptions& options = {}) const;

  /// These answer for every user, every item or many pairs. They use all the threads, and read one
  /// state throughout.
  void recommend_all(const ListOptions& options, const ListVisitor<Pick>& visit) const;
  void neighbors_all(const ListOptions& options, const ListVisitor<Neighbor>& visit) const;
  void similar_all(const ListOptions& options, const ListVisitor<Neighbor>& visit) const;
  [[nodiscard]] std::vector<Estimate> predict(std::span<const Pair> pairs,
                                              const Rule& rule = {}) const;

  /// The offline phase: stores the peer groups or latent model of `rule.method`, in place of the
  /// last. Queries and writes go on meanwhile.
  ModelSummary precompute(const Rule& rule, const Progress& progress = {});
  /// The matrix that `svd` or `pca` decomposes. Refused unless it is small enough to print.
  [[nodiscard]] Covariances covariances(const Rule& rule) const;

  /// Measures accuracy on withheld ratings, in memory. The store is left as it is.
  [[nodiscard]] Evaluation evaluate(const EvaluationOptions& options = {}) const;
  /// Searches for better settings, and saves those that beat the current ones.
  Tuning tune(const TuneOptions& options = {});
  [[nodiscard]] Settings settings() const;
  /// Empty settings bring back the defaults. Settings under which a query of this store would be
  /// refused are refused here.
  void save_settings(const Settings& settings);
  /// Whether recommend() scores by estimated rating under this rule and the saved settings.
  [[nodiscard]] bool ranks_by_estimate(const Rule& rule = {}) const;

  /// Ratings as given, sorted by user, then item.
  [[nodiscard]] std::vector<Rating> ratings_by(std::string_view user) const;
  [[nodiscard]] std::vector<Rating> ratings_of(std::string_view item) const;
  /// A part of the same. The cursor is an item's id in the first, and a user's in the second.
  [[nodiscard]] Page<Rating> ratings_by_page(std::string_view user,
                                             const PageOptions& options = {}) const;
  [[nodiscard]] Page<Rating> ratings_of_page(std::string_view item,
                                             const PageOptions& options = {}) const;
  void all_ratings(const ListVisitor<Rating>& visit) const;

  /// A user or item is known while it has a rating.
  [[nodiscard]] bool has_user(std::string_view user) const;
  [[nodiscard]] bool has_item(std::string_view item) const;
  [[nodiscard]] Scale scale() const;
  [[nodiscard]] Stats stats() const;

  // Upkeep. Queries go on throughout; upkeep.hpp says more.

  /// Brings a read-only store up to the writer's latest commit.
  void refresh();
  [[nodiscard]] Verification verify() const;
  std::uint64_t backup(const std::filesystem::path& destination) const;
  /// Removes the ratings, and the events of counts, that are older than `before`. What has no time
  /// stays. Returns how many ratings went or shrank. It makes many small commits, between which
  /// other writes go on; if it is cut short, call it again.
  std::uint64_t expire(Time before, const Progress& progress = {});
  /// Saves a retention period, or with none clears it. From then on, whoever has the store open to
  /// write expires what is more than so many whole days old. Returns what expire() does.
  std::uint64_t set_retention(std::optional<std::size_t> days, const Progress& progress = {});
  [[nodiscard]] std::optional<std::size_t> retention() const;
  /// Moves to a scale that holds every value as it was given. Writes wait.
  void rescale(const Scale& scale);
  /// Rewrites the files without anything removed or forgotten. It waits for queries that began
  /// before it, so do not call it from a ListVisitor.
  void compact();
  /// Writes wait.
  RepairReport repair();

 private:
  explicit Store(std::unique_ptr<query::StoreParts> parts);
  std::unique_ptr<query::StoreParts> parts_;
};

}  // namespace cairn
