#pragma once

#include "crn/numbers.hpp"
#include "storage/damage.hpp"

#include <cairn/query.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

/// In format 1, saved settings and stored models kept each option as a double.
namespace cairn::storage {

// The last value of each enum that format 1 knew. It stored their order, so new values go last.
constexpr Preset last_of(Preset /*any*/) { return Preset::untuned; }
constexpr Method last_of(Method /*any*/) { return Method::mf; }
constexpr Similarity last_of(Similarity /*any*/) { return Similarity::residual; }
constexpr Center last_of(Center /*any*/) { return Center::zscore; }
constexpr Fill last_of(Fill /*any*/) { return Fill::column; }
constexpr Reduce last_of(Reduce /*any*/) { return Reduce::users; }
constexpr Entries last_of(Entries /*any*/) { return Entries::observed; }
constexpr crn::Side last_of(crn::Side /*any*/) { return crn::Side::items; }

/// A larger count was stored as this, the last that a double holds exactly.
inline constexpr double largest_stored_count = 0x1p53;

/// Throws ErrorKind::damaged unless the number can stand for a T.
template <class T>
T read_option(double number) {
  const auto is_whole_up_to = [&](auto last) {
    return number >= 0 && number <= std::min(static_cast<double>(last), largest_stored_count) &&
           number == std::floor(number);
  };
  bool sound = !std::isnan(number);
  if constexpr (std::is_enum_v<T>) sound = is_whole_up_to(last_of(T()));
  if constexpr (std::is_integral_v<T>) sound = is_whole_up_to(std::numeric_limits<T>::max());
  if (!sound) throw_damaged("an option of its saved settings or of a stored model is out of range");
  return static_cast<T>(number);
}

}  // namespace cairn::storage
