#pragma once

#include <cairn/ratings.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cairn {

/// One rating of a visitor who is not stored. With no value it is the top of the scale.
struct ProfileEntry {
  std::string item;
  std::optional<double> value = {};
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

  [[nodiscard]] std::string_view user() const { return user_; }
  /// Null for a stored user.
  [[nodiscard]] const Profile* profile() const { return profile_; }

 private:
  std::string_view user_;
  const Profile* profile_ = nullptr;
};

enum class Preset : std::uint8_t { standard, textbook };
enum class Similarity : std::uint8_t { agreement, pearson, pearson_pairwise, cosine, cosine_full };
enum class Center : std::uint8_t { none, mean, baseline };

/// How an answer is computed. Whatever is left unset comes from the preset.
struct Rule {
  Preset preset = Preset::standard;
  /// Naming one drops the standard preset's modifiers.
  std::optional<Similarity> similarity = {};
  /// How many peers.
  std::optional<std::size_t> k = {};
  /// On a list, naming one ranks by estimated rating.
  std::optional<Center> center = {};
  /// Multiplies similarity by common / (common + shrink).
  std::optional<double> shrink = {};
  /// Keeps peers whose similarity is zero or less.
  std::optional<bool> negative = {};
  /// Holds estimates within the scale.
  std::optional<bool> clip = {};
};

struct ListOptions {
  std::size_t count = 10;
  Rule rule = {};
};

/// What answered: the neighbours, or a fallback because there were none or too few.
enum class Source : std::uint8_t { neighbors, popular, baseline };

struct Pick {
  std::string item;
  double score = 0;
  Source source = Source::neighbors;
};

struct Neighbor {
  std::string id;
  double similarity = 0;
  std::uint32_t common = 0;  ///< Ratings the two have in common.
};

struct Pair {
  std::string user;
  std::string item;
};

struct Estimate {
  double value = 0;
  std::uint32_t neighbors = 0;  ///< Peers behind the value.
  Source source = Source::neighbors;
};

/// The three stages of one query, in the scale's values. X is the target's value, Y the entity's.
struct Trace {
  struct Terms {
    double xy = 0, x = 0, y = 0, xx = 0, yy = 0;
  };
  struct Entity {
    std::string item;
    Terms terms;
    std::uint32_t cases = 0;  ///< 0 for an entity made on the fly.
    bool initial = false;     ///< Lit by initial activation; the rest by similarity propagation.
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
