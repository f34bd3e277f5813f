#include "storage/format/records.hpp"

#include "storage/format/message.hpp"
#include "storage/format/packed_links.hpp"

#include <schema.capnp.h>

namespace cairn::storage {
namespace {

constexpr std::size_t entry_bytes = 24;

void write_arcs(schema::Links::Builder root, std::span<const Number> numbers,
                std::span<const Level> levels) {
  auto gaps = root.initGaps(list_size(numbers.size()));
  Number last = 0;
  for (unsigned i = 0; i < numbers.size(); ++i) {
    gaps.set(i, numbers[i] - last);
    last = numbers[i];
  }
  root.setLevels({levels.data(), levels.size()});
}

void read_arcs(schema::Links::Reader root, crn::ArcList& arcs) {
  const auto gaps = root.getGaps();
  const auto levels = root.getLevels();
  if (gaps.size() != levels.size()) throw_damaged("a record's lists differ in length");
  const std::size_t first = arcs.size();
  arcs.resize(first + gaps.size());
  Number* out = arcs.numbers.data() + first;
  Number number = 0;
  for (const Number gap : gaps) *out++ = number += gap;
  std::copy(levels.begin(), levels.end(), arcs.levels.data() + first);
}

template <class List, class T>
void read_optional(List list, std::size_t first, std::size_t total, T absent, std::vector<T>& out) {
  if (list.size() != 0) {
    if (first + list.size() != total) throw_damaged("a record's lists differ in length");
    out.resize(first, absent);
    for (const T entry : list) out.push_back(entry);
  } else if (!out.empty()) {
    out.resize(total, absent);
  }
}

}  // namespace

std::string encode(const Header& header) {
  return build_message<schema::Header>(header.scale.size(), [&](auto root) {
    root.setFormat(header.format);
    root.setScale(header.scale);
  });
}

void decode(std::string_view bytes, Header& header) {
  read_message<schema::Header>(bytes,
                               [&](auto root) { header = {root.getFormat(), root.getScale()}; });
}

std::string encode(const Ledger& ledger) {
  return build_message<schema::Ledger>(0, [&](auto root) {
    root.setCommits(ledger.commits);
    root.setWrites(ledger.writes);
    root.setUserLimit(ledger.totals.limit.users);
    root.setItemLimit(ledger.totals.limit.items);
    root.setUsers(ledger.totals.known.users);
    root.setItems(ledger.totals.known.items);
    root.setRatings(ledger.totals.ratings);
    root.setLevelSum(ledger.totals.level_sum);
    root.setRemovals(ledger.removals);
    root.setUserNumbering(ledger.numbering.users);
    root.setItemNumbering(ledger.numbering.items);
  });
}

void decode(std::string_view bytes, Ledger& ledger) {
  read_message<schema::Ledger>(bytes, [&](auto root) {
    ledger = {.commits = root.getCommits(),
              .writes = root.getWrites(),
              .totals = {.limit = {root.getUserLimit(), root.getItemLimit()},
                         .known = {root.getUsers(), root.getItems()},
                         .ratings = root.getRatings(),
                         .level_sum = root.getLevelSum()},
              .removals = root.getRemovals(),
              .numbering = {root.getUserNumbering(), root.getItemNumbering()}};
  });
}

std::string encode(const Counter& counter) {
  return build_message<schema::Counter>(0, [&](auto root) { root.setValue(counter.value); });
}

void decode(std::string_view bytes, Counter& counter) {
  read_message<schema::Counter>(bytes, [&](auto root) { counter.value = root.getValue(); });
}

std::string encode(const Position& position) {
  return build_message<schema::Position>(position.fingerprint.size(), [&](auto root) {
    root.setOffset(position.offset);
    root.setFingerprint(as_data(position.fingerprint));
  });
}

void decode(std::string_view bytes, Position& position) {
  read_message<schema::Position>(
      bytes, [&](auto root) { position = {root.getOffset(), as_string(root.getFingerprint())}; });
}

std::string encode(const Names& names) {
  std::size_t bytes = 0;
  for (const Name& name : names) bytes += entry_bytes + name.id.size();
  return build_message<schema::Names>(bytes, [&](auto root) {
    auto list = root.initNames(list_size(names.size()));
    for (unsigned i = 0; i < names.size(); ++i) {
      list[i].setNumber(names[i].number);
      list[i].setId(as_data(names[i].id));
    }
  });
}

void decode(std::string_view bytes, Names& names) {
  read_message<schema::Names>(bytes, [&](auto root) {
    for (const auto name : root.getNames()) {
      names.push_back({name.getNumber(), as_string(name.getId())});
    }
  });
}

std::string encode(std::span<const Number> numbers, std::span<const Level> levels) {
  return build_message<schema::Links>(numbers.size_bytes() + levels.size_bytes(),
                                      [&](auto root) { write_arcs(root, numbers, levels); });
}

std::string encode(const Links& links) {
  const std::string packed = links.times.empty() ? std::string() : pack_links(links);
  const std::size_t arc_bytes =
      packed.empty() ? links.size() * (sizeof(Number) + sizeof(Level)) : packed.size();
  return build_message<schema::Links>(
      arc_bytes + (links.values.size() * sizeof(double)), [&](auto root) {
        if (packed.empty()) {
          write_arcs(root, links.arcs.numbers, links.arcs.levels);
        } else {
          root.setPacked(as_data(packed));
        }
        if (!links.values.empty()) root.setValues(kj::arrayPtr(links.values.data(), links.size()));
      });
}

void decode(std::string_view bytes, crn::ArcList& arcs) {
  read_message<schema::Links>(bytes, [&](auto root) {
    root.hasPacked() ? unpack_links(as_view(root.getPacked()), arcs) : read_arcs(root, arcs);
  });
}

void decode(std::string_view bytes, Links& links) {
  read_message<schema::Links>(bytes, [&](auto root) {
    const std::size_t first = links.size();
    if (root.hasPacked()) {
      unpack_links(as_view(root.getPacked()), links);
    } else {
      read_arcs(root, links.arcs);
      read_optional(root.getTimes(), first, links.size(), no_time, links.times);
      for (const Time time : root.getTimes()) {
        if (time != no_time && (time < earliest_time || time > latest_time)) {
          throw_damaged("a record holds a time that cannot be");
        }
      }
    }
    read_optional(root.getValues(), first, links.size(), StoredRating::on_grid, links.values);
    if (!links.events.empty()) links.events.resize(links.size());
  });
}

std::string encode(const Entities& entities) {
  return build_message<schema::Entities>(entities.size() * entry_bytes, [&](auto root) {
    auto list = root.initEntities(list_size(entities.size()));
    for (unsigned i = 0; i < entities.size(); ++i) {
      auto entity = list[i];
      entity.setItem(entities[i].item);
      entity.setCount(entities[i].count);
      entity.setValue(entities[i].value);
      entity.setY(entities[i].y);
      entity.setYSquared(entities[i].y_squared);
    }
  });
}

void decode(std::string_view bytes, Entities& entities) {
  read_message<schema::Entities>(bytes, [&](auto root) {
    for (const auto entity : root.getEntities()) {
      entities.push_back({entity.getItem(), entity.getCount(), entity.getValue(), entity.getY(),
                          entity.getYSquared()});
    }
  });
}

std::string encode(const Summaries& summaries) {
  return build_message<schema::Summaries>(summaries.size() * entry_bytes, [&](auto root) {
    auto list = root.initSummaries(list_size(summaries.size()));
    for (unsigned i = 0; i < summaries.size(); ++i) {
      auto summary = list[i];
      summary.setUser(summaries[i].user);
      summary.setCount(static_cast<std::int32_t>(summaries[i].tally.count));
      summary.setSum(summaries[i].tally.sum);
      summary.setSquares(summaries[i].tally.squares);
    }
  });
}

void decode(std::string_view bytes, Summaries& summaries) {
  read_message<schema::Summaries>(bytes, [&](auto root) {
    for (const auto summary : root.getSummaries()) {
      summaries.push_back(
          {summary.getUser(), {summary.getCount(), summary.getSum(), summary.getSquares()}});
    }
  });
}

}  // namespace cairn::storage
