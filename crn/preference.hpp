#pragma once

#include "crn/tallies.hpp"

#include <cairn/scale.hpp>

#include <array>

namespace cairn::crn {

/// How strongly a rating speaks for an item. It rises evenly to 1 at the top of the scale, from 0.2
/// at the bottom, since even a low rating shows interest; a binary dislike shows none.
class Preference {
 public:
  explicit Preference(const Scale& scale) : levels_(scale.levels()) {
    const double lowest = scale.kind() == Scale::Kind::binary ? 0 : 0.2;
    slope_ = levels_ == 1 ? 0 : (1 - lowest) / (levels_ - 1);
  }

  [[nodiscard]] double of(int level) const { return 1 - (slope_ * (levels_ - level)); }
  /// Where the line of preferences crosses zero.
  [[nodiscard]] double level_of_zero() const { return levels_ == 1 ? 0 : levels_ - (1 / slope_); }
  [[nodiscard]] double total(const Tally& tally) const {
    return static_cast<double>(tally.count) -
           (slope_ * static_cast<double>((levels_ * tally.count) - tally.sum));
  }
  [[nodiscard]] std::array<float, Scale::max_levels + 1> by_level() const {
    std::array<float, Scale::max_levels + 1> table{};
    for (int level = 1; level <= levels_; ++level) {
      table[static_cast<std::size_t>(level)] = static_cast<float>(of(level));
    }
    return table;
  }

 private:
  int levels_;
  double slope_;
};

}  // namespace cairn::crn
