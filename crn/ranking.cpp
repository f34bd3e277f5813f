#include "crn/ranking.hpp"

#include <algorithm>

namespace cairn::crn {
namespace {

struct Keyed {
  std::uint64_t prefix;
  Number number;
  std::uint32_t position;
};

Keyed keyed(const Net& net, Side side, Number number, std::uint32_t position) {
  return {net.name_page(side, number / NamePage::size).prefix(number), number, position};
}

auto id_order(const Net& net, Side side) {
  return [&net, side](const Keyed& a, const Keyed& b) {
    if (a.prefix != b.prefix) return a.prefix < b.prefix;
    return net.name(side, a.number) < net.name(side, b.number);
  };
}

}  // namespace

void cut_ties(const Net& net, Side side, std::size_t k, double last_score,
              std::vector<Scored>& best) {
  thread_local std::vector<Keyed> buffer;
  std::vector<Keyed>& tied = buffer;
  tied.clear();
  std::erase_if(best, [&](const Scored& entry) {
    if (entry.score != last_score) return false;
    tied.push_back(keyed(net, side, entry.number, entry.position));
    return true;
  });
  const auto end = tied.begin() + static_cast<std::ptrdiff_t>(k - best.size());
  std::ranges::nth_element(tied, end, id_order(net, side));
  for (auto entry = tied.begin(); entry != end; ++entry) {
    best.push_back({last_score, entry->number, entry->position});
  }
}

void sort_best_first(const Net& net, Side side, std::span<Scored> best) {
  std::ranges::sort(best, [&](const Scored& a, const Scored& b) {
    if (a.score != b.score) return a.score > b.score;
    return id_order(net, side)(keyed(net, side, a.number, 0), keyed(net, side, b.number, 0));
  });
}

std::vector<std::uint32_t> id_order_of(const Net& net, Side side, std::span<const Number> numbers) {
  std::vector<Keyed> entries(numbers.size());
  for (std::uint32_t i = 0; i < numbers.size(); ++i) entries[i] = keyed(net, side, numbers[i], i);
  std::ranges::sort(entries, id_order(net, side));
  std::vector<std::uint32_t> positions(entries.size());
  std::ranges::transform(entries, positions.begin(), &Keyed::position);
  return positions;
}

std::vector<Number> known_in_id_order(const Net& net, Side side) {
  std::vector<Number> known;
  for (Number number = 0; number < net.limit(side); ++number) {
    if (net.tally(side, number).count > 0) known.push_back(number);
  }
  std::vector<Number> ordered = id_order_of(net, side, known);
  for (Number& entry : ordered) entry = known[entry];
  return ordered;
}

}  // namespace cairn::crn
