#include "storage/bulk/scale_inference.hpp"

#include <cairn/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

namespace cairn::storage {
namespace {

constexpr std::size_t most_counted = 4096;
constexpr std::size_t many_values = 16;
constexpr std::uint64_t many_ratings = 100;
constexpr double smallest_unit = 1e-8;
constexpr int most_continuous_steps = 40;
// The early 1970s. No play count is typically this large.
constexpr double least_epoch_time = 1e8;

// Round bounds, and the finest step of 1, 2, 2.5 or 5 × 10ⁿ that keeps within 41 levels.
Scale continuous_over(double low, double high) {
  for (int exponent = static_cast<int>(std::floor(std::log10(high - low))) - 3;; ++exponent) {
    const auto scaled = [&](double digits) {
      return exponent < 0 ? digits / std::pow(10, -exponent) : digits * std::pow(10, exponent);
    };
    for (const double digits : {10, 20, 25, 50}) {
      const double first = std::floor((low / scaled(digits)) + 1e-9);
      const double last = std::ceil((high / scaled(digits)) - 1e-9);
      if (last - first <= most_continuous_steps) {
        return Scale::continuous(scaled(first * digits), scaled(last * digits), scaled(digits));
      }
    }
  }
}

}  // namespace

void ValueCensus::add(double value) {
  ++total_;
  fractional_ += value != std::floor(value) ? 1U : 0U;
  low_ = std::min(low_, value);
  high_ = std::max(high_, value);
  if (counts_.size() < most_counted || counts_.contains(value)) ++counts_[value];
}

bool ValueCensus::fits(const Scale& scale) const {
  // −1 and 0 both mean dislike, so a file with both is on some other scale.
  if (scale.kind() == Scale::Kind::binary && counts_.contains(-1) && counts_.contains(0))
    return false;
  return counts_.size() < most_counted &&
         std::ranges::all_of(
             counts_, [&](const auto& entry) { return scale.level_of(entry.first).has_value(); });
}

// Long-tailed: most values lie in the bottom tenth of the range, or the bottom quarter of a short
// one.
bool ValueCensus::looks_like_counts() const {
  const double bottom = high_ / (high_ > 100 ? 10 : 4);
  std::uint64_t counted = 0;
  std::uint64_t small = 0;
  for (const auto& [value, count] : counts_) {
    counted += count;
    if (value <= bottom && value < least_epoch_time) small += count;
  }
  return fractional_ == 0 && low_ >= 1 && Scale::counts().level_of(high_) && 2 * small > counted;
}

// Positive values that spread over many doublings, unlike ratings with one stray large value.
std::optional<Scale> ValueCensus::logarithmic() const {
  const std::map<double, std::uint64_t> ordered(counts_.begin(), counts_.end());
  const auto positive = std::ranges::subrange(ordered.upper_bound(0), ordered.end());
  std::uint64_t counted = 0;
  for (const auto& [value, count] : positive) counted += count;
  const auto decile = [&](std::uint64_t tenths) {
    std::uint64_t passed = 0;
    for (const auto& [value, count] : positive) {
      passed += count;
      if (10 * passed >= tenths * counted) return value;
    }
    return 0.0;
  };
  const double median = decile(5);
  if (low_ < 0 || median >= least_epoch_time || high_ < 10 * median || decile(9) < 3 * median) {
    return {};
  }
  const double unit = std::pow(10, std::floor(std::log10(std::max(decile(1), smallest_unit))));
  const Scale scale = Scale::logarithmic(unit);
  return scale.level_of(high_) ? std::optional(scale) : std::nullopt;
}

// A few values from 1 up are more likely a sample of five stars than a whole scale.
bool ValueCensus::fills_its_range() const {
  return fractional_ == 0 && (low_ == 0 || (low_ == 1 && total_ >= many_ratings)) && high_ >= 2 &&
         high_ <= 10 && static_cast<double>(counts_.size()) == high_ - low_ + 1;
}

std::optional<Scale> ValueCensus::holding_all() const {
  if (std::max(-low_, high_) > 1e12) return {};
  const double low = std::min(low_, 1.0);
  const double high = std::max(high_, low + 1);
  if (fractional_ == 0 && high - low < Scale::max_levels) return Scale::interval(low, high);
  return low_ >= 1 && fractional_ == 0 ? Scale::counts() : continuous_over(low, high);
}

std::string ValueCensus::histogram() const {
  constexpr std::size_t shown_at_each_end = 8;
  const std::map<double, std::uint64_t> ordered(counts_.begin(), counts_.end());
  std::string text;
  for (std::size_t place = 0; const auto& [value, count] : ordered) {
    if (place < shown_at_each_end || place + shown_at_each_end >= ordered.size()) {
      text += fmt::format("\n  {:>12}  × {}", value, count);
    } else if (place == shown_at_each_end) {
      text += fmt::format("\n  {:>12}", "...");
    }
    ++place;
  }
  return text;
}

Scale ValueCensus::infer(bool are_amounts) const {
  if (total_ == 0) {
    throw Error(ErrorKind::invalid_input, "there are no ratings to infer a scale from",
                {{"to name one", {{"scale", "1:5"}}}});
  }
  if (are_amounts && fractional_ == 0 && low_ >= 1 && Scale::counts().level_of(high_))
    return Scale::counts();
  if (are_amounts && low_ >= 0 && high_ > 10 && Scale::logarithmic(1).level_of(high_))
    return Scale::logarithmic(1);
  if (fills_its_range()) return Scale::interval(low_, high_);
  for (const Scale& usual :
       {Scale::unary(), Scale::binary(), Scale::interval(1, 5), Scale::interval(0.5, 5, 0.5),
        Scale::interval(0, 5), Scale::interval(1, 10), Scale::interval(0, 10)}) {
    if (fits(usual)) return usual;
  }
  if (counts_.size() >= many_values) {
    if (looks_like_counts()) return Scale::counts();
    if (const auto scale = logarithmic()) return *scale;
  }
  const auto fractions = std::ranges::count_if(
      counts_, [](const auto& entry) { return entry.first != std::floor(entry.first); });
  if (static_cast<std::size_t>(fractions) >= many_values && std::isfinite(high_ - low_)) {
    return continuous_over(low_, high_);
  }
  std::vector<Remedy> remedies;
  if (const auto scale = holding_all()) {
    remedies.push_back({"if they are right", {{"scale", scale->to_string()}}});
  }
  throw Error(ErrorKind::invalid_input,
              fmt::format("the values, from {} to {}, fit no usual scale. They are:{}", low_, high_,
                          histogram()),
              remedies);
}

std::optional<Scale> widened(const Scale& scale, double value) {
  using enum Scale::Kind;
  if (scale.kind() == ordinal || scale.kind() == counts || scale.kind() == logarithmic ||
      std::abs(value) > 1e12)
    return {};
  if (scale.kind() == unary && Scale::binary().level_of(value)) return Scale::binary();
  const double low = std::min({scale.low(), value, scale.kind() == binary ? -1 : value});
  const double high = std::max(scale.high(), value);
  for (const double parts : {1, 2, 4, 5, 10}) {
    const double step = scale.step() / parts;
    const double steps = (value - scale.low()) / step;
    if (scale.kind() != continuous && std::abs(steps - std::round(steps)) < 1e-9 &&
        (high - low) / step < Scale::max_levels - 1) {
      return Scale::interval(low, high, step);
    }
  }
  return high - low > 1e-6 ? std::optional(continuous_over(low, high)) : std::nullopt;
}

}  // namespace cairn::storage
