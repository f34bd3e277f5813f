#include <cairn/error.hpp>
#include <cairn/scale.hpp>

#include <fmt/format.h>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ranges>
#include <set>

namespace cairn {
namespace {

constexpr int count_levels = 15;
constexpr double largest_count = 0x1p53;
// Sums of squares of values must stay finite and far from underflow.
constexpr double largest_bound = 1e15;
constexpr double smallest_step = 1e-9;
// In steps: 0.1 + 0.2, and values that went through a float, are still on the grid.
constexpr double grid_tolerance = 1e-5;
constexpr double half_step_tolerance = 1e-9;

[[noreturn]] void refuse(const std::string& message) {
  throw Error(ErrorKind::invalid_input, message);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(text, separator)) {
    parts.emplace_back(part.begin(), part.end());
  }
  return parts;
}

}  // namespace

Scale::Scale(Kind kind, double low, double high, double step)
    : kind_(kind), low_(low), step_(step) {
  if (kind == Kind::unary) return;
  if (!(low < high && step >= smallest_step && std::max(-low, high) <= largest_bound)) {
    refuse(
        fmt::format("a scale needs low < high, both within ±{}, and a step of at least {}; "
                    "got {} to {} in steps of {}",
                    largest_bound, smallest_step, low, high, step));
  }
  const double steps = (high - low) / step;
  if (steps > max_levels - 1 + grid_tolerance) {
    refuse(
        fmt::format("{} to {} in steps of {} is more than {} levels; take a larger step, as in "
                    "continuous:{}:{}:{}",
                    low, high, step, max_levels, low, high, (high - low) / 40));
  }
  if (std::abs(steps - std::round(steps)) > grid_tolerance || std::round(steps) < 1) {
    refuse(fmt::format("steps of {} from {} do not end at {}", step, low, high));
  }
  levels_ = static_cast<int>(std::lround(steps)) + 1;
}

Scale Scale::interval(double low, double high, double step) {
  return {Kind::interval, low, high, step};
}

Scale Scale::continuous(double low, double high, double step) {
  return {Kind::continuous, low, high, step};
}

Scale Scale::ordinal(std::vector<std::string> labels) {
  const auto unusable = [](const std::string& label) {
    return label.empty() || label.find(',') != std::string::npos;
  };
  if (labels.size() < 2 || labels.size() > max_levels || std::ranges::any_of(labels, unusable) ||
      std::set(labels.begin(), labels.end()).size() != labels.size()) {
    refuse(fmt::format("an ordinal scale needs 2 to {} distinct, non-empty labels without commas",
                       max_levels));
  }
  Scale scale(Kind::ordinal, 1, static_cast<double>(labels.size()), 1);
  scale.labels_ = std::move(labels);
  return scale;
}

Scale Scale::binary() { return {Kind::binary, 0, 1, 1}; }
Scale Scale::unary() { return {Kind::unary, 1, 1, 1}; }
Scale Scale::counts() { return {Kind::counts, 1, count_levels, 1}; }

Scale Scale::logarithmic(double unit) {
  if (!(unit >= smallest_step && unit <= largest_bound)) {
    refuse(fmt::format("a logarithmic scale needs a unit from {} to {}; got {}", smallest_step,
                       largest_bound, unit));
  }
  Scale scale(Kind::logarithmic, 1, count_levels, 1);
  scale.unit_ = unit;
  return scale;
}

Scale Scale::parse(std::string_view text) {
  if (text == "binary") return binary();
  if (text == "unary") return unary();
  if (text == "counts") return counts();
  const auto after = [&](std::string_view prefix) {
    return text.starts_with(prefix) ? text.substr(prefix.size()) : text;
  };
  if (text.starts_with("ordinal:")) return ordinal(split(after("ordinal:"), ','));

  const bool is_continuous = text.starts_with("continuous:");
  const bool is_logarithmic = text.starts_with("logarithmic:");
  const auto parts = split(after(is_logarithmic ? "logarithmic:" : "continuous:"), ':');
  std::array<double, 3> numbers{0, 0, 1};
  bool readable = is_logarithmic ? parts.size() == 1
                                 : parts.size() == 3 || (parts.size() == 2 && !is_continuous);
  for (std::size_t i = 0; readable && i < parts.size(); ++i) {
    const char* const end = parts[i].data() + parts[i].size();
    const auto read = std::from_chars(parts[i].data(), end, numbers[i]);
    readable = read.ec == std::errc{} && read.ptr == end;
  }
  if (!readable) {
    refuse(
        fmt::format("'{}' is not a scale; write one like 1:5, 0.5:5:0.5, continuous:-10:10:0.5, "
                    "ordinal:poor,fair,good, binary, unary, counts or logarithmic:0.1",
                    text));
  }
  if (is_logarithmic) return logarithmic(numbers[0]);
  return {is_continuous ? Kind::continuous : Kind::interval, numbers[0], numbers[1], numbers[2]};
}

std::string Scale::to_string() const {
  switch (kind_) {
    case Kind::interval:
      if (step_ == 1) return fmt::format("{}:{:.15g}", low_, high());
      return fmt::format("{}:{:.15g}:{}", low_, high(), step_);
    case Kind::continuous:
      return fmt::format("continuous:{}:{:.15g}:{}", low_, high(), step_);
    case Kind::ordinal:
      return fmt::format("ordinal:{}", fmt::join(labels_, ","));
    case Kind::binary:
      return "binary";
    case Kind::unary:
      return "unary";
    case Kind::logarithmic:
      return fmt::format("logarithmic:{}", unit_);
    case Kind::counts:
      break;
  }
  return "counts";
}

std::optional<int> Scale::level_of(double value) const {
  if (kind_ == Kind::counts) {
    if (!(value >= 1 && value <= largest_count) || value != std::floor(value)) return {};
    return std::min(1 + std::ilogb(value), count_levels);
  }
  if (kind_ == Kind::logarithmic) {
    if (!(value >= 0 && value <= largest_count)) return {};
    return std::min(1 + std::ilogb(std::max(value / unit_, 1.0)), count_levels);
  }
  if (kind_ == Kind::binary && value == -1) return 1;
  const double steps = (value - low_) / step_;
  if (!(steps >= -grid_tolerance && steps <= levels_ - 1 + grid_tolerance)) return {};
  const int nearest = static_cast<int>(std::floor(steps + 0.5 + half_step_tolerance));
  if (kind_ != Kind::continuous && std::abs(steps - nearest) > grid_tolerance) return {};
  return nearest + 1;
}

std::optional<double> Scale::value_of_label(std::string_view label) const {
  if (const auto exact = std::ranges::find(labels_, label); exact != labels_.end()) {
    return static_cast<double>(exact - labels_.begin() + 1);
  }
  const auto is = [&](std::string_view word) {
    return boost::iequals(label, word, std::locale::classic());
  };
  if (const auto alike = std::ranges::find_if(labels_, is); alike != labels_.end()) {
    return static_cast<double>(alike - labels_.begin() + 1);
  }
  if (kind_ != Kind::binary && kind_ != Kind::unary) return {};
  if (is("like") || is("true")) return 1;
  if (is("dislike") || is("false")) return 0;
  return {};
}

std::string_view Scale::label_of(double value) const {
  if (labels_.empty() || std::isnan(value)) return {};
  return labels_[static_cast<std::size_t>(std::lround(std::clamp(value, low_, high()))) - 1];
}

}  // namespace cairn
