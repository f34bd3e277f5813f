#pragma once

#include <cairn/scale.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <limits>

namespace cairn::storage {

/// What is known of a file's values, in bounded memory, to choose a scale from.
class ValueCensus {
 public:
  /// `value` is finite.
  void add(double value);
  /// The first usual scale that holds every value. Throws, with a histogram, if there is none.
  /// Amounts, such as quantities, take `counts` if that holds them.
  [[nodiscard]] Scale infer(bool are_amounts) const;

 private:
  [[nodiscard]] bool fits(const Scale& scale) const;
  [[nodiscard]] bool looks_like_counts() const;
  [[nodiscard]] std::optional<Scale> logarithmic() const;
  /// Whether the values are every whole number from 0 or 1 up to the highest.
  [[nodiscard]] bool fills_its_range() const;
  /// An unusual scale to suggest.
  [[nodiscard]] std::optional<Scale> holding_all() const;
  [[nodiscard]] std::string histogram() const;

  boost::unordered_flat_map<double, std::uint64_t> counts_;  // Of the first distinct values.
  std::uint64_t total_ = 0;
  std::uint64_t fractional_ = 0;
  double low_ = std::numeric_limits<double>::max();
  double high_ = std::numeric_limits<double>::lowest();
};

/// A scale that holds `value` and all that `scale` holds, if there is a natural one.
std::optional<Scale> widened(const Scale& scale, double value);

}  // namespace cairn::storage
