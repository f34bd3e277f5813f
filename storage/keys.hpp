#pragma once

#include "crn/numbers.hpp"

#include <boost/endian/conversion.hpp>

#include <string>
#include <string_view>

namespace cairn::storage {

using crn::Level;
using crn::Number;
using crn::Side;

enum class Family : std::uint8_t { meta, ids, cases, entities, arcs, summaries, items, models };
inline constexpr std::array<std::string_view, 8> family_names{
    "meta", "ids", "cases", "entities", "arcs", "summaries", "items", "models"};

/// Numbers in keys are big-endian, so that keys sort as numbers do.
namespace keys {

inline constexpr std::string_view header = "header";
inline constexpr std::string_view ledger = "ledger";
inline constexpr std::string_view commits_seen = "commits-seen";

inline std::string number(Number value) {
  std::array<unsigned char, sizeof(Number)> bytes{};
  boost::endian::store_big_u32(bytes.data(), value);
  return {bytes.begin(), bytes.end()};
}

inline Number number_in(std::string_view key, std::size_t position = 0) {
  std::array<unsigned char, sizeof(Number)> bytes{};
  key.substr(position).copy(reinterpret_cast<char*>(bytes.data()), bytes.size());
  return boost::endian::load_big_u32(bytes.data());
}

inline std::string id(Side side, std::string_view id) {
  return std::string(side == Side::users ? "u" : "i").append(id);
}

inline std::string name_pages(Side side) { return side == Side::users ? "U" : "I"; }
inline std::string name_page(Side side, Number page) { return name_pages(side) + number(page); }
inline std::string arcs(Number item, Number block) { return number(item) + number(block); }

}  // namespace keys
}  // namespace cairn::storage
