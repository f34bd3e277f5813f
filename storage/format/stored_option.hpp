#pragma once

#include "crn/numbers.hpp"
#include "storage/damage.hpp"

#include <cairn/query.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

/// Saved settings and stored models keep each option as a double.
namespace cairn::storage {

// The order of each of these enums is part of the disk format, so new values go last, and here.
constexpr Preset last_of(Preset /*any*/) { return Preset::untuned; }
constexpr Method last_of(Method /*any*/) { return Method::mf; }
constexpr Similarity last_of(Similarity /*any*/) { return Similarity::residual; }
constexpr Center last_of(Center /*any*/) { return Center::zscore; }
constexpr Fill last_of(Fill /*any*/) { return Fill::column; }
constexpr Reduce last_of(Reduce /*any*/) { return Reduce::users; }
constexpr Entries last_of(Entries /*any*/) { return Entries::observed; }
constexpr crn::Side last_of(crn::Side /*any*/) { return crn::Side::items; }

/// A larger count is stored as this, the last that a double holds exactly.
inline constexpr double largest_stored_count = 0x1p53;

template <class T>
double stored_option(T option) {
  const auto number = static_cast<double>(option);
  return std::is_integral_v<T> ? std::min(number, largest_stored_count) : number;
}

/// Throws ErrorKind::damaged unless stored_option() could have given the number.
template <class T>
T read_option(double number) {
  const auto is_whole_up_to = [&](auto last) {
    return number >= 0 && number <= stored_option(last) && number == std::floor(number);
  };
  bool sound = !std::isnan(number);
  if constexpr (std::is_enum_v<T>) sound = is_whole_up_to(last_of(T()));
  if constexpr (std::is_integral_v<T>) sound = is_whole_up_to(std::numeric_limits<T>::max());
  if (!sound) throw_damaged("an option of its saved settings or of a stored model is out of range");
  return static_cast<T>(number);
}

}  // namespace cairn::storage
