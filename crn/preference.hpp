#pragma once

#include "crn/tallies.hpp"

#include <cairn/scale.hpp>

namespace cairn::crn {

/// Whether every rating shows some interest, as a purchase or a play does.
inline bool has_no_dislikes(const Scale& scale) {
  return scale.kind() == Scale::Kind::counts || scale.kind() == Scale::Kind::logarithmic ||
         scale.levels() == 1;
}

/// How strongly a rating speaks for an item. It rises evenly from 0 at the bottom of the scale to 1
/// at the top. On counts it starts at 0.2, since even one play shows interest.
class Preference {
 public:
  explicit Preference(const Scale& scale) : levels_(scale.levels()) {
    const double lowest = has_no_dislikes(scale) ? 0.2 : 0;
    zero_ = levels_ == 1 ? 0 : 1 - (lowest * (levels_ - 1) / (1 - lowest));
  }

  [[nodiscard]] double of(int level) const { return (level - zero_) / (levels_ - zero_); }
  /// Where the line of preferences crosses zero.
  [[nodiscard]] double level_of_zero() const { return zero_; }
  [[nodiscard]] double total(const Tally& tally) const {
    const auto count = static_cast<double>(tally.count);
    return (static_cast<double>(tally.sum) - (zero_ * count)) / (levels_ - zero_);
  }

 private:
  int levels_;
  double zero_;
};

}  // namespace cairn::crn
