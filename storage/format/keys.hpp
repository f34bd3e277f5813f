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

constexpr bool holds_ratings(Family family) {
  return family == Family::cases || family == Family::arcs;
}

/// Numbers in keys are big-endian, so that keys sort as numbers do.
namespace keys {

inline constexpr std::string_view header = "header";
inline constexpr std::string_view ledger = "ledger";
inline constexpr std::string_view commits_seen = "commits-seen";
inline constexpr std::string_view settings = "settings";
inline constexpr std::string_view retention = "retention";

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

inline constexpr std::string_view positions = "position/";
/// It holds a hash of the source's name, which may be the id of a user who is later forgotten.
std::string position(std::string_view source);

/// RocksDB's manifest can keep a key long after its deletion, so keys hold an id's FNV-1a hash.
inline Number hash_of(std::string_view id) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : id) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return static_cast<Number>(hash ^ (hash >> 32U));
}
inline std::string hashed(std::string prefix, std::string_view id) {
  return prefix.append(number(hash_of(id)));
}

inline std::string id_buckets(Side side) { return side == Side::users ? "u" : "i"; }
inline std::string id_bucket(Side side, std::string_view id) {
  return hashed(id_buckets(side), id);
}
inline std::string name_pages(Side side) { return side == Side::users ? "U" : "I"; }
inline std::string name_page(Side side, Number page) { return name_pages(side) + number(page); }
inline std::string arcs(Number item, Number block) { return number(item) + number(block); }

}  // namespace keys
}  // namespace cairn::storage
