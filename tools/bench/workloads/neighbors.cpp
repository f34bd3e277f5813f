// Complete search for the 40 nearest users by Pearson similarity.

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "tools/bench/rivals/flat_scan.hpp"
#include "tools/bench/rivals/list_net.hpp"
#include "tools/bench/workload.hpp"

namespace cairn::bench {
namespace {

constexpr std::size_t k = 40;

std::vector<Neighbor> ask_cairn(const Dataset& data, std::uint32_t target) {
  return data.store().neighbors(data.table().cases[target].id,
                                {.count = k, .rule = {.similarity = Similarity::pearson}});
}

bool is_close(double a, double b) { return std::abs(a - b) < 1e-6; }

/// Tied users may come in any order, and any of those tied for last place may be taken.
bool agree(const Table& table, const std::vector<Neighbor>& ours,
           const std::vector<Match>& theirs) {
  if (!std::ranges::equal(ours, theirs, is_close, &Neighbor::similarity, &Match::similarity)) {
    return false;
  }
  return std::ranges::all_of(theirs, [&](const Match& match) {
    const auto same = std::ranges::find(ours, table.cases[match.user].id, &Neighbor::id);
    if (same == ours.end()) return is_close(match.similarity, ours.back().similarity);
    return is_close(same->similarity, match.similarity) && same->common == match.common;
  });
}

void time_cairn(benchmark::State& state, const Dataset& data) {
  time_each(state, data.targets(), [&](std::uint32_t target) { return ask_cairn(data, target); });
}

template <class Rival>
void time_rival(benchmark::State& state, const Dataset& data) {
  Rival rival(data.table());
  for (const std::uint32_t target : data.targets()) {
    if (!agree(data.table(), ask_cairn(data, target), rival.neighbors(target, k))) {
      throw std::runtime_error("Cairn and its rival disagree on the neighbours of user " +
                               data.table().cases[target].id);
    }
  }
  time_each(state, data.targets(), [&](std::uint32_t user) { return rival.neighbors(user, k); });
}

const bool added = add_workload("neighbors/cairn", time_cairn) &&
                   add_workload("neighbors/flat", time_rival<FlatScan>) &&
                   add_workload("neighbors/lists", time_rival<ListNet>);

}  // namespace
}  // namespace cairn::bench
