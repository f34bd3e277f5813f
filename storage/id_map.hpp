#pragma once

#include "crn/numbers.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <string>
#include <string_view>

namespace cairn::storage {

struct IdHash {
  using is_transparent = void;  // NOLINT(*-identifier-naming)
  std::size_t operator()(std::string_view id) const { return std::hash<std::string_view>()(id); }
};

/// Looked up by string_view, without making a string.
using IdMap = boost::unordered_flat_map<std::string, crn::Number, IdHash, std::equal_to<>>;

}  // namespace cairn::storage
