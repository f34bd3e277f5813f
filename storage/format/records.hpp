#pragma once

#include "crn/arcs.hpp"
#include "crn/tallies.hpp"
#include "storage/format/keys.hpp"
#include "storage/format/stored_rating.hpp"

#include <cairn/ratings.hpp>

#include <cmath>
#include <vector>

/// The values of schema.capnp as plain structs.
namespace cairn::storage {

inline constexpr std::uint32_t format_version = 2;

struct Header {
  std::uint32_t format = format_version;
  std::string scale;
};

struct Ledger {
  std::uint64_t commits = 0;
  std::uint64_t writes = 0;
  crn::Totals totals;
  /// Rises with each rating that is removed, from a random start.
  std::uint64_t removals = 0;
  /// A random stamp that changes whenever ids change their numbers, or the limit falls.
  crn::PerSide<std::uint64_t> numbering = {};

  bool operator==(const Ledger&) const = default;
};

struct Counter {
  std::uint64_t value = 0;
};

struct Name {
  Number number;
  std::string id;
};
using Names = std::vector<Name>;

struct Links {
  crn::ArcList arcs;
  std::vector<double> values;  ///< Empty if all are on the grid.
  std::vector<Time> times;     ///< Empty if none has one. An item's arcs keep crn::minute_of().
  std::vector<SharedEvents> events;  ///< Empty if no count has more than one.

  [[nodiscard]] std::size_t size() const { return arcs.size(); }
  [[nodiscard]] StoredRating at(std::size_t i) const {
    return {values.empty() ? StoredRating::on_grid : values[i], times.empty() ? no_time : times[i],
            arcs.levels[i], events.empty() ? nullptr : events[i]};
  }
  /// Level 0 if there is no link to the number.
  [[nodiscard]] StoredRating find(Number number) const {
    const auto found = std::ranges::lower_bound(arcs.numbers, number);
    if (found == arcs.numbers.end() || *found != number) return {};
    return at(static_cast<std::size_t>(found - arcs.numbers.begin()));
  }
  void push_back(Number number, const StoredRating& held) {
    if (!values.empty() || !std::isnan(held.given)) {
      values.resize(size(), StoredRating::on_grid);
      values.push_back(held.given);
    }
    if (!times.empty() || held.time != no_time) {
      times.resize(size(), no_time);
      times.push_back(held.time);
    }
    if (!events.empty() || held.events) {
      events.resize(size());
      events.push_back(held.events);
    }
    arcs.push_back(number, held.level);
  }
  void clear() {
    arcs.resize(0);
    values.clear();
    times.clear();
    events.clear();
  }
};

struct Entity {
  Number item;
  std::int32_t count;
  double value;
  Level y;
  std::uint16_t y_squared;
};
using Entities = std::vector<Entity>;

struct Summary {
  Number user;
  crn::Tally tally;
};
using Summaries = std::vector<Summary>;

std::string encode(const Header& header);
std::string encode(const Ledger& ledger);
std::string encode(const Counter& counter);
std::string encode(const Position& position);
std::string encode(const Names& names);
std::string encode(const Links& links);
std::string encode(std::span<const Number> numbers, std::span<const Level> levels);
std::string encode(const Entities& entities);
std::string encode(const Summaries& summaries);

/// Lists are appended to. Bytes that are not such a record throw ErrorKind::damaged.
void decode(std::string_view bytes, Header& header);
void decode(std::string_view bytes, Ledger& ledger);
void decode(std::string_view bytes, Counter& counter);
void decode(std::string_view bytes, Position& position);
void decode(std::string_view bytes, Names& names);
void decode(std::string_view bytes, Links& links);
void decode(std::string_view bytes, crn::ArcList& arcs);
void decode(std::string_view bytes, Entities& entities);
void decode(std::string_view bytes, Summaries& summaries);

}  // namespace cairn::storage
