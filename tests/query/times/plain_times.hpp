#pragma once

#include <cairn/store.hpp>

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace cairn::test {

inline constexpr Time day = 86'400;
/// The start of a day in 2020.
inline constexpr Time some_day = 18'500 * day;

/// What a store should hold and answer by time, written as docs/times.md says it, with no care for
/// speed.
class PlainTimes {
 public:
  using Scores = std::map<std::string, double>;

  explicit PlainTimes(Scale scale) : scale_(std::move(scale)) {}

  /// Takes put, add_row, unrate, forget and merge_item.
  void write(const Batch& batch);
  void expire(Time before);

  [[nodiscard]] std::vector<Rating> ratings() const;
  /// Each event of each count, or else each rating.
  [[nodiscard]] std::vector<Rating> events() const;

  [[nodiscard]] Scores trending(int window) const;
  [[nodiscard]] Scores trend_factors(double half_life) const;
  /// With repeats. `rule` has k, reach, backward, fade and repeat set. Empty if no order is known.
  [[nodiscard]] Scores next(const std::string& user, const Profile& basket, const Rule& rule) const;

 private:
  using Events = std::map<std::optional<Time>, double>;
  using History = std::vector<Rating>;

  void add(Events& events, const Rating& row) const;
  /// By day and item, the level of each user's rating.
  [[nodiscard]] std::map<Time, std::multimap<std::string, int>> days() const;
  [[nodiscard]] double support(double value) const;

  Scale scale_;
  std::map<std::pair<std::string, std::string>, Events> pairs_;
};

}  // namespace cairn::test
