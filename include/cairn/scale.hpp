#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cairn {

/// The values a store accepts. Each maps to one of at most 255 evenly spaced levels, counted
/// from 1.
class Scale {
 public:
  enum class Kind : std::uint8_t {
    interval,
    continuous,
    ordinal,
    binary,
    unary,
    counts,
    logarithmic
  };
  static constexpr int max_levels = 255;

  /// Values on the grid low, low + step, ... high. Others are refused.
  static Scale interval(double low, double high, double step = 1);
  /// Any value from low to high. It is kept as given; arithmetic rounds it to the step.
  static Scale continuous(double low, double high, double step);
  /// Labels from worst to best, counted 1 to n.
  static Scale ordinal(std::vector<std::string> labels);
  /// Like (1) or dislike (0).
  static Scale binary();
  /// Only positive feedback (1); absence is not dislike.
  static Scale unary();
  /// Plays or clicks. The count is kept; arithmetic uses 1 + floor(log2 count), at most 15.
  static Scale counts();
  /// Amounts from 0 up that need not be whole, such as hours played. The amount is kept; arithmetic
  /// uses 1 + floor(log2(amount / unit)), from 1 to 15. Unlike counts, they do not add up.
  static Scale logarithmic(double unit);
  /// Reads what to_string() writes: "1:5", "0.5:5:0.5", "continuous:-10:10:0.5", "unary", ...
  static Scale parse(std::string_view text);

  [[nodiscard]] std::string to_string() const;
  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] int levels() const { return levels_; }
  [[nodiscard]] double step() const { return step_; }
  [[nodiscard]] double low() const { return low_; }
  [[nodiscard]] double high() const { return value_of(levels_); }

  /// On the scales counts and logarithmic, the amount from which the levels double.
  [[nodiscard]] double unit() const { return unit_; }

  /// The level that holds `value`, or nothing if the scale cannot.
  [[nodiscard]] std::optional<int> level_of(double value) const;
  /// The value that arithmetic uses for a level.
  [[nodiscard]] double value_of(int level) const { return low_ + (step_ * (level - 1)); }
  /// The value that a word stands for: an ordinal label, or like, dislike, true or false.
  [[nodiscard]] std::optional<double> value_of_label(std::string_view label) const;
  /// On an ordinal scale the label nearest to `value`; otherwise empty.
  [[nodiscard]] std::string_view label_of(double value) const;

  bool operator==(const Scale&) const = default;

 private:
  Scale(Kind kind, double low, double high, double step);

  Kind kind_;
  double low_;
  double step_;
  double unit_ = 1;
  int levels_ = 1;
  std::vector<std::string> labels_;
};

}  // namespace cairn
