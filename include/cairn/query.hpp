#pragma once

#include <cairn/ratings.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cairn {

/// One rating of a visitor who is not stored. With no value it is the top of the scale.
struct ProfileEntry {
  std::string item;
  std::optional<double> value = {};
  /// For Rule::half_life, and for `next`, which otherwise takes a profile as oldest first.
  std::optional<Time> time = {};
};
using Profile = std::vector<ProfileEntry>;

/// Whom a query is about: a stored user's id or a Profile. Like string_view, it owns nothing.
class Target {
 public:
  // NOLINTBEGIN(*-explicit-*): an id or a profile is a Target.
  Target(std::string_view user) : user_(user) {}
  Target(const char* user) : user_(user) {}
  Target(const std::string& user) : user_(user) {}
  Target(const Profile& profile) : profile_(&profile) {}
  // NOLINTEND(*-explicit-*)
  /// Only for `next`: a stored user's history, and after it the items of the basket.
  Target(std::string_view user, const Profile& basket) : user_(user), profile_(&basket) {}

  [[nodiscard]] std::string_view user() const { return user_; }
  /// Null for a stored user alone.
  [[nodiscard]] const Profile* profile() const { return profile_; }

 private:
  std::string_view user_;
  const Profile* profile_ = nullptr;
};

enum class Preset : std::uint8_t {
  standard,  ///< The store's saved settings if it has any, and otherwise `untuned`.
  textbook,
  untuned,
  quick,  ///< The cheapest good list: a plain vote of few peers.
};
enum class Method : std::uint8_t { user, item, unified, svd, pca, mf };
enum class Similarity : std::uint8_t {
  agreement,
  pearson,
  pearson_pairwise,
  cosine,
  cosine_full,
  jaccard,
  msd,
  adjusted_cosine,  ///< Between items only.
  residual,         ///< Between items only.
};
enum class Center : std::uint8_t { none, mean, baseline, zscore };
/// Gaps take the mean of the user's row, or of the item's column.
enum class Fill : std::uint8_t { row, column };
/// Compressing items leaves a short vector for each user, and so finds user peers; and the reverse.
enum class Reduce : std::uint8_t { items, users };
enum class Entries : std::uint8_t { filled, observed };

/// How an answer is computed. Whatever is left unset comes from the preset. Options that make no
/// sense together, or for the question, are refused.
struct Rule {
  Preset preset = Preset::standard;
  std::optional<Method> method = {};
  /// If you name a similarity, the preset's modifiers (idf, shrink and so on) no longer apply.
  std::optional<Similarity> similarity = {};
  /// How many peers.
  std::optional<std::size_t> k = {};
  /// What is subtracted from ratings before they are averaged. If you name a center for a list, the
  /// list is ranked by estimated rating.
  std::optional<Center> center = {};

  // The modifiers, in the order they apply.
  /// Weights item j by log(users / raters of j).
  std::optional<bool> idf = {};
  /// Multiplies similarity by common / (common + shrink).
  std::optional<double> shrink = {};
  /// Raises similarity to this power, keeping its sign.
  std::optional<double> amplify = {};
  /// Multiplies similarity by min(common, significance) / significance.
  std::optional<double> significance = {};

  /// Keeps peers whose similarity is zero or less.
  std::optional<bool> negative = {};
  /// Estimates the value that has the most similarity behind it.
  std::optional<bool> vote = {};
  /// Keeps estimates within the scale.
  std::optional<bool> clip = {};
  /// For `unified`: the item-based share, from 0 to 1.
  std::optional<double> blend = {};

  // For svd, pca and mf.
  std::optional<std::size_t> dimensions = {};
  std::optional<Fill> fill = {};
  std::optional<Reduce> reduce = {};
  std::optional<Entries> covariance = {};
  std::optional<Entries> project = {};

  /// Added to the peers' total weight when the center is `baseline`, which pulls an estimate that
  /// has few peers towards its baseline.
  std::optional<double> damping = {};

  // For lists ranked by the support of live peers.
  /// The power of a peer's similarity, over the best one's, that gives its weight.
  std::optional<double> sharpness = {};
  /// From -1 to 1: how far the list favours the less popular.
  std::optional<double> novelty = {};
  /// Steps of the regression that fits the peers' weights to the asker's profile; 0 is a plain
  /// vote.
  std::optional<std::size_t> refit = {};
  /// How hard that regression holds the weights down.
  std::optional<double> ridge = {};

  /// In days. The weight of one of the user's own ratings halves for every half-life by which it is
  /// older than their newest.
  std::optional<double> half_life = {};

  /// Fills in `because` on each result.
  bool explain = false;
  /// Explains, and lets the explanations name other users. Without it they name only items.
  bool name_users = false;

  /// In days: the half-life of the trend, by which a list leans to what is rising. 0 turns it off.
  std::optional<double> trend = {};
  /// For `trending`: how many of the latest days count.
  std::optional<std::size_t> window = {};

  // For `next`, which also takes `k`, `novelty` and `trend`.
  /// How many places it looks to either side of an item in another user's history.
  std::optional<std::size_t> reach = {};
  /// From 0 to 1: the weight of what came before that item.
  std::optional<double> backward = {};
  /// How fast the asker's items lose weight as they get older.
  std::optional<double> fade = {};
  /// With `include_rated`: how likely the asker is to come back to a recent item.
  std::optional<double> repeat = {};

  [[nodiscard]] bool explains() const { return explain || name_users; }

  bool operator==(const Rule&) const = default;
};

/// Whether the scores of a list under this rule are estimated ratings. For `recommend`, whose rule
/// the saved settings may change, ask Store::ranks_by_estimate.
bool ranks_by_estimate(const Rule& rule);

/// A result must pass every filter. They apply before the list is cut to `count`.
struct ListOptions {
  std::size_t count = 10;
  Rule rule = {};

  /// Skips this many results, for paging.
  std::size_t offset = 0;
  /// Ids that are never listed: items in a list of items, and users in a list of users.
  std::vector<std::string> exclude = {};
  /// If this is set, only these ids are listed. An empty vector therefore gives an empty list.
  std::optional<std::vector<std::string>> only = {};
  /// The same as one more of `tags`.
  std::optional<std::string> tag = {};
  /// Lets `recommend` list what the user has rated, and `audience` those who rated the item.
  bool include_rated = false;
  /// Lists only ids for which it returns true. It is called with the best candidates first, and in
  /// the `_all` calls from many threads at once.
  std::function<bool(std::string_view id)> where = {};

  // The rest are refused for a list of users.

  /// Only items that have all of these tags.
  std::vector<std::string> tags = {};
  /// Conditions on the catalogue's columns, such as "price<20", "brand=Acme|Bolt" or "tag!=sale".
  std::vector<std::string> filters = {};
  /// Each multiplies the score of the items that meet a condition, as in "tag=sale:1.5".
  std::vector<std::string> boosts = {};
  /// Items to put first, in this order, if they pass the filters.
  std::vector<std::string> pins = {};
  /// From 0 to 1: how far the list avoids items like those above them.
  std::optional<double> variety = {};
  /// Each limits how many items may share a value in a column, as in "brand=2".
  std::vector<std::string> caps = {};
  /// How many places on each page of `count` are kept for items with few or no ratings.
  std::optional<std::size_t> new_items = {};
  /// For `recommend`: only what the user already has, by how likely they are to buy it again.
  bool again = false;
  /// Adds the options that Batch::save_list kept under this name.
  std::optional<std::string> saved = {};
};

/// What stands behind a result.
enum class Source : std::uint8_t {
  neighbors,
  popular,   ///< A list's fallback, where there were too few neighbours.
  baseline,  ///< An estimate's fallback.
  content,   ///< Titles and tags, for an item with few or no ratings.
  pinned,
  history,  ///< The user's own purchases.
};

/// A result's largest contributions. With the remainder they add up to its score.
struct Explanation {
  struct Part {
    std::string id;
    bool is_user = false;  ///< Otherwise it is an item.
    double amount = 0;
    bool is_boost = false;  ///< Then `id` is the boost's condition.
    /// The rating behind it, as it was given: the user's of this item, or this user's of the item.
    std::optional<double> rating = {};
  };
  std::vector<Part> parts;
  double remainder = 0;
};

/// Set if a stored or lagging model answered: how many ratings have changed since it was computed.
using Lag = std::optional<std::uint64_t>;

struct Pick {
  std::string item;
  double score = 0;
  Source source = Source::neighbors;
  Lag lag = {};
  Explanation because = {};
};

/// A user who is likely to want an item.
struct Prospect {
  std::string user;
  double score = 0;
  Source source = Source::neighbors;
  Lag lag = {};
  Explanation because = {};
};

/// A similar user or item.
struct Neighbor {
  std::string id;
  double similarity = 0;
  std::uint32_t common = 0;  ///< Ratings the two have in common.
  Lag lag = {};
  Explanation because = {};
  Source source = Source::neighbors;
};

struct Pair {
  std::string user;
  std::string item;
};

struct Estimate {
  double value = 0;
  std::uint32_t neighbors = 0;  ///< Peers behind the value.
  Source source = Source::neighbors;
  Lag lag = {};
  Explanation because = {};
};

/// Is told what share of a long job is done, from 0 to 1. It is called from one thread at a time.
using Progress = std::function<void(double done)>;

/// Without a stored model, a query computes its own on a store of at most this size.
inline constexpr std::uint64_t max_ratings_without_model = 2'000'000;
inline constexpr std::uint64_t max_groups_without_model = 50'000;

struct ModelSummary {
  std::uint64_t groups = 0;      ///< Users or items that were given a peer group.
  std::uint64_t dimensions = 0;  ///< Of a latent model.
  std::uint64_t bytes = 0;
};

/// The matrix whose eigenvectors `svd` or `pca` takes.
struct Covariances {
  std::vector<std::string> ids;  ///< In order.
  std::vector<double> values;    ///< Row by row.
};

/// The three stages of one query, in the scale's values. X is the target's value, Y the entity's.
struct Trace {
  struct Terms {
    double xy = 0, x = 0, y = 0, xx = 0, yy = 0;
  };
  struct Entity {
    std::string item;
    Terms terms;
    std::uint32_t cases = 0;  ///< Users who gave it. 0 if only the target has this value.
    bool initial = false;     ///< It matches one of the target's own ratings.
  };
  struct Case {
    Neighbor neighbor;
    Terms sums;
    std::vector<std::size_t> entities;  ///< Its relevance arcs, as positions in Trace::entities.
  };
  std::vector<Entity> entities;  ///< By item id, then value.
  std::vector<Case> cases;       ///< Most similar first.
};

struct Stats {
  struct Level {
    double value = 0;
    std::uint64_t ratings = 0;
  };
  std::uint64_t users = 0, items = 0, ratings = 0, entities = 0;
  std::vector<Level> histogram;  ///< Every level of the scale, lowest first.
  std::uint64_t head_items = 0;  ///< The fewest items that together hold half of the ratings.
  std::uint64_t lone_items = 0;  ///< Items with a single rating.
  std::uint64_t disk_bytes = 0, cache_bytes = 0;
};

}  // namespace cairn
