#pragma once

#include <cairn/catalog.hpp>
#include <cairn/scale.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cairn {

/// Whole seconds since 1970-01-01 UTC.
using Time = std::int64_t;
/// Times lie in the years 1 to 9999.
inline constexpr Time earliest_time = -62'135'596'800;
inline constexpr Time latest_time = 253'402'300'799;

/// Ids are non-empty UTF-8 of at most this many bytes, compared byte for byte.
inline constexpr std::size_t max_id_bytes = 4096;
inline constexpr std::size_t max_ratings_per_user = 4'000'000;

/// A retry key is remembered for this long after its write, or until this many newer keys came.
inline constexpr Time retry_key_seconds = 86'400;
inline constexpr std::uint64_t max_retry_keys = 2'000'000;

/// For a repeated (user, item) the later arrival wins, unless both have times and its time is
/// older.
struct Rating {
  std::string user;
  std::string item;
  double value = 1;
  std::optional<Time> time = {};

  bool operator==(const Rating&) const = default;
};

/// How far an input has been applied. Cairn only keeps it, in the same commit as the ratings.
struct Position {
  std::uint64_t offset = 0;
  /// Whatever tells this input from another of the same name, such as a hash of what was read.
  std::string fingerprint = {};

  bool operator==(const Position&) const = default;
};

struct ListOptions;

/// Changes that Store::write applies in order, all or none.
class Batch {
 public:
  enum class Action : std::uint8_t {
    rate,
    put,
    add,
    unrate,
    forget_user,
    forget_item,
    merge_user,
    merge_item,
    describe,  ///< Takes the next of descriptions().
    hide,
    unhide,
    add_row,
    save_list,  ///< Takes the next of saved_lists().
    expire
  };
  struct Change {
    Action action;
    Rating rating;  ///< For a merge, `user` is the id that goes and `item` the one that stays.
  };
  using Positions = std::map<std::string, Position, std::less<>>;

  /// With no time, the rating always wins and is stamped when it is written.
  Batch& rate(std::string_view user, std::string_view item, double value = 1,
              std::optional<Time> time = {});
  /// A row of a log, kept as given: with no time, it gets none.
  Batch& put(Rating rating);
  /// Adds to a count, on the scale `counts`. With no time, it is stamped when it is written. The
  /// count keeps the latest of its times.
  Batch& add(std::string_view user, std::string_view item, double amount = 1,
             std::optional<Time> time = {});
  /// A row of an event log: like add(), but with no time it gets none.
  Batch& add_row(Rating event);
  /// Removes one rating if it is older than `before`, or the older events of a count.
  Batch& expire(std::string_view user, std::string_view item, Time before);
  Batch& unrate(std::string_view user, std::string_view item);

  /// Removes every rating, any catalogue entry, and the id. Store::compact then clears it from the
  /// files.
  Batch& forget_user(std::string_view user);
  Batch& forget_item(std::string_view item);
  /// Moves every rating of `from` to `into`, which need not exist yet. Where both have one, that of
  /// `from` counts as the later arrival; counts add up. The catalogue entry of `from` goes.
  Batch& merge_user(std::string_view from, std::string_view into);
  Batch& merge_item(std::string_view from, std::string_view into);

  /// Replaces an item's title and tags. Its fields, and whether it is hidden, stay as they were.
  Batch& describe(std::string_view item, std::string title, std::vector<std::string> tags = {});
  /// Changes only the parts of an item's entry that `update` names.
  Batch& update(CatalogUpdate update);
  /// A hidden item is in no list. Its ratings stay, and still count.
  Batch& hide(std::string_view item);
  Batch& unhide(std::string_view item);

  /// Keeps filters, boosts and the like for ListOptions::saved, in place of any under that name.
  /// Throws at once if they are malformed, or if they include a count, an offset or a rule.
  Batch& save_list(std::string name, const ListOptions& options);
  Batch& delete_list(std::string name);

  Batch& set_position(std::string_view source, Position position);
  /// Stamps the ratings that were given no time with this one, in place of the clock's. Stores that
  /// apply the same batches at different moments then hold the same ratings.
  Batch& set_stamp(Time time);
  /// Makes the batch safe to send again. While the store remembers the key, a repeat changes
  /// nothing and returns what the first write did, and other contents under that key are refused.
  /// A key has 1 to max_id_bytes bytes.
  Batch& set_key(std::string key);

  [[nodiscard]] const std::vector<Change>& changes() const { return changes_; }
  [[nodiscard]] const std::vector<CatalogUpdate>& descriptions() const { return descriptions_; }
  [[nodiscard]] const std::vector<SavedList>& saved_lists() const { return saved_lists_; }
  [[nodiscard]] const Positions& positions() const { return positions_; }
  [[nodiscard]] std::optional<Time> stamp() const { return stamp_; }
  [[nodiscard]] const std::optional<std::string>& key() const { return key_; }

 private:
  Batch& push(Action action, std::string_view user, std::string_view item);

  std::vector<Change> changes_;
  std::vector<CatalogUpdate> descriptions_;
  std::vector<SavedList> saved_lists_;
  Positions positions_;
  std::optional<Time> stamp_;
  std::optional<std::string> key_;
};

namespace storage {
class StagedRatings;
}

/// Ratings gathered for one Store::load, in a temporary file if many. Not for sharing by threads.
class Bulk {
 public:
  /// With a scale, add() refuses values off it at once.
  explicit Bulk(std::optional<Scale> scale = {});
  /// For an event log: rows add up, like Batch::add, on the scale `counts`.
  static Bulk of_events();
  Bulk(Bulk&&) noexcept;
  Bulk& operator=(Bulk&&) noexcept;
  Bulk(const Bulk&) = delete;
  Bulk& operator=(const Bulk&) = delete;
  ~Bulk();

  /// Kept as given, like Batch::put. A refused row leaves the Bulk as it was.
  void add(std::string_view user, std::string_view item, double value = 1,
           std::optional<Time> time = {});
  /// Makes the load safe to repeat, as Batch::set_key does for a batch.
  void set_key(std::string key);
  [[nodiscard]] std::uint64_t size() const;
  /// The scale given, or else the first usual one that holds every value. Throws if none does.
  [[nodiscard]] Scale scale() const;

 private:
  friend class Store;
  friend class storage::StagedRatings;
  std::unique_ptr<storage::StagedRatings> staged_;
};

struct LoadSummary {
  std::uint64_t rows = 0;      ///< added + replaced + outdated
  std::uint64_t added = 0;     ///< Rows for a (user, item) that had no rating.
  std::uint64_t replaced = 0;  ///< Rows that replaced, or added to, a stored or earlier one.
  std::uint64_t outdated = 0;  ///< Rows that lost to a rating with a later time.
  bool repeated = false;       ///< Its key was known, so these are the figures of the first load.
};

}  // namespace cairn
