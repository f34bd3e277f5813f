#include "storage/format/merging.hpp"

#include "storage/damage.hpp"
#include "storage/format/day_records.hpp"
#include "storage/format/records.hpp"

#include <algorithm>

namespace cairn::storage {
namespace {

struct Link {
  Number number;
  StoredRating held;
};

/// `Stored` is the type that the record has for the total.
template <class Stored>
Stored total_of(std::int64_t earlier, std::int64_t later) {
  Stored total = 0;
  if (__builtin_add_overflow(earlier, later, &total)) throw_damaged("a record's total overflows");
  return total;
}

std::uint64_t key(const Name& name) { return name.number; }
void absorb(Name& name, Name& later) { name.id = std::move(later.id); }
bool is_void(const Name& name) { return name.id.empty(); }

std::uint64_t key(const Link& link) { return link.number; }
void absorb(Link& link, const Link& later) { link.held = later.held; }
bool is_void(const Link& link) { return link.held.level == 0; }

std::uint64_t key(const Entity& entity) { return (std::uint64_t{entity.item} << 8U) | entity.y; }
void absorb(Entity& entity, const Entity& later) {
  entity.count = total_of<std::int32_t>(entity.count, later.count);
  entity.value = later.value;
}
bool is_void(const Entity& entity) { return entity.count == 0; }

std::uint64_t key(const Summary& summary) { return summary.user; }
void absorb(Summary& summary, const Summary& later) {
  summary.tally = {total_of<std::int32_t>(summary.tally.count, later.tally.count),
                   total_of<std::int64_t>(summary.tally.sum, later.tally.sum),
                   total_of<std::int64_t>(summary.tally.squares, later.tally.squares)};
}
bool is_void(const Summary& summary) { return summary.tally == crn::Tally{}; }

std::uint64_t key(const DaySum& sum) { return sum.number; }
void absorb(DaySum& sum, const DaySum& later) {
  sum.count = total_of<std::int64_t>(sum.count, later.count);
  sum.sum = total_of<std::int64_t>(sum.sum, later.sum);
}
bool is_void(const DaySum& sum) { return sum.count == 0 && sum.sum == 0; }

template <class Entry>
void fold(std::vector<Entry>& entries, bool whole) {
  const auto by_key = [](const Entry& a, const Entry& b) { return key(a) < key(b); };
  // The oldest part is usually far the largest, and is already in order.
  const auto later = std::is_sorted_until(entries.begin(), entries.end(), by_key);
  std::stable_sort(later, entries.end(), by_key);
  std::inplace_merge(entries.begin(), later, entries.end(), by_key);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (kept > 0 && key(entries[kept - 1]) == key(entries[i])) {
      absorb(entries[kept - 1], entries[i]);
    } else if (kept++ != i) {
      entries[kept - 1] = std::move(entries[i]);
    }
  }
  entries.resize(kept);
  if (whole) std::erase_if(entries, [](const Entry& entry) { return is_void(entry); });
}

template <class List>
std::string merge_lists(std::span<const std::string_view> parts, bool whole) {
  List entries;
  for (const std::string_view part : parts) decode(part, entries);
  fold(entries, whole);
  return encode(entries);
}

std::string merge_links(std::span<const std::string_view> parts, bool whole) {
  Links links;
  for (const std::string_view part : parts) decode(part, links);
  std::vector<Link> entries(links.size());
  for (std::size_t i = 0; i < links.size(); ++i) entries[i] = {links.arcs.numbers[i], links.at(i)};
  fold(entries, whole);
  links.clear();
  for (const Link& link : entries) links.push_back(link.number, link.held);
  return encode(links);
}

std::string merge_counters(std::span<const std::string_view> parts) {
  Counter total;
  for (const std::string_view part : parts) {
    Counter counter;
    decode(part, counter);
    total.value += counter.value;
  }
  return encode(total);
}

}  // namespace

std::string merge_records(Family family, std::string_view key,
                          std::span<const std::string_view> parts, bool whole) {
  switch (family) {
    case Family::meta:
      return merge_counters(parts);
    case Family::ids:
      return merge_lists<Names>(parts, whole);
    case Family::cases:
    case Family::arcs:
      return merge_links(parts, whole);
    case Family::entities:
      if (key.starts_with(keys::days)) return merge_lists<DaySums>(parts, whole);
      return merge_lists<Entities>(parts, whole);
    case Family::summaries:
      return merge_lists<Summaries>(parts, whole);
    case Family::items:
    case Family::models:
      break;
  }
  throw_damaged("a merge operand stands where none belongs");
}

bool is_empty_record(Family family, std::string_view key, std::string_view value) {
  static const std::array empty{encode(Names()), encode(Links()), encode(Entities()),
                                encode(Summaries()), encode(DaySums())};
  return family != Family::meta && family != Family::models && key != keys::header &&
         std::ranges::find(empty, value) != empty.end();
}

}  // namespace cairn::storage
