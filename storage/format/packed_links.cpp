#include "storage/format/packed_links.hpp"

#include "storage/damage.hpp"
#include "storage/format/packing.hpp"

namespace cairn::storage {
namespace {

using Column = std::vector<std::uint64_t>;

std::uint64_t code_of(Time time) {
  return time == no_time ? 0 : static_cast<std::uint64_t>(time - earliest_time) + 1;
}

Time time_of(std::uint64_t code) {
  if (code > code_of(latest_time)) throw_damaged("a record holds a time that cannot be");
  return code == 0 ? no_time : earliest_time + static_cast<Time>(code - 1);
}

void unpack_sized(std::string_view& bytes, std::size_t size, Column& column) {
  unpack_column(bytes, column);
  if (column.size() != size) throw_damaged("a record's lists differ in length");
}

void take_arcs(std::string_view& bytes, crn::ArcList& arcs) {
  thread_local Column column;
  const std::size_t first = arcs.size();
  unpack_rising(bytes, column);
  arcs.resize(first + column.size());
  std::ranges::transform(column, arcs.numbers.data() + first,
                         [](std::uint64_t number) { return static_cast<Number>(number); });
  unpack_sized(bytes, column.size(), column);
  std::ranges::transform(column, arcs.levels.data() + first,
                         [](std::uint64_t level) { return static_cast<Level>(level); });
}

void pack_events(std::span<const SharedEvents> all, std::string& bytes) {
  Column sizes;
  Column times;
  Column amounts;
  for (const SharedEvents& events : all) {
    sizes.push_back(events ? events->list.size() : 0);
    if (!events) continue;
    for (const Event& event : events->list) {
      times.push_back(code_of(event.time));
      amounts.push_back(event.amount);
    }
  }
  for (const Column* column : {&sizes, &times, &amounts}) pack_column(*column, bytes);
}

void unpack_events(std::string_view bytes, std::span<SharedEvents> all) {
  Column sizes;
  Column times;
  Column amounts;
  unpack_sized(bytes, all.size(), sizes);
  unpack_column(bytes, times);
  unpack_sized(bytes, times.size(), amounts);
  std::size_t next = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (sizes[i] == 0) continue;
    if (sizes[i] > times.size() - next) throw_damaged("a record's lists differ in length");
    std::vector<Event> events(sizes[i]);
    for (Event& event : events) {
      event = {time_of(times[next]), amounts[next]};
      ++next;
    }
    all[i] = share_events(std::move(events));
  }
}

}  // namespace

std::string pack_links(const Links& links) {
  thread_local Column column;
  std::string bytes;
  pack_rising(links.arcs.numbers, bytes);
  column.assign(links.arcs.levels.begin(), links.arcs.levels.end());
  pack_column(column, bytes);
  std::ranges::transform(links.times, column.begin(), code_of);
  pack_column(column, bytes);
  if (!links.events.empty()) pack_events(links.events, bytes);
  return bytes;
}

void unpack_links(std::string_view bytes, crn::ArcList& arcs) { take_arcs(bytes, arcs); }

void unpack_links(std::string_view bytes, Links& links) {
  thread_local Column column;
  const std::size_t first = links.size();
  take_arcs(bytes, links.arcs);
  unpack_sized(bytes, links.size() - first, column);
  links.times.resize(first, no_time);
  for (const std::uint64_t code : column) links.times.push_back(time_of(code));
  if (bytes.empty()) return;
  links.events.resize(links.size());
  unpack_events(bytes, std::span(links.events).subspan(first));
}

}  // namespace cairn::storage
