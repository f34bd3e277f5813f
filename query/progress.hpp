#pragma once

#include <cairn/query.hpp>

namespace cairn::query {

/// Reports a step's progress as a range of the whole. `whole` must outlive the result.
inline Progress part_of(const Progress& whole, double from, double to) {
  if (!whole) return {};
  return [&whole, from, to](double done) { whole(from + ((to - from) * done)); };
}

}  // namespace cairn::query
