#pragma once

#include <cairn/query.hpp>

#include <array>
#include <cstddef>
#include <string_view>

namespace cairn::options {

/// The word that every front end gives for what answered.
inline std::string_view name_of(Source source) {
  constexpr std::array<std::string_view, 3> names = {"neighbors", "popular", "baseline"};
  return names.at(static_cast<std::size_t>(source));
}

}  // namespace cairn::options
