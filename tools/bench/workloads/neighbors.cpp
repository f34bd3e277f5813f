// Complete search for the 40 nearest users by Pearson similarity.

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "tools/bench/ratio_reporter.hpp"
#include "tools/bench/rivals/flat_scan.hpp"
#include "tools/bench/rivals/list_net.hpp"
#include "tools/bench/rules.hpp"
#include "tools/bench/workload.hpp"

namespace cairn::bench {
namespace {

constexpr std::size_t turns = 5;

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
  const ListOptions search = pearson_search();
  time_each(state, data.questions().users,
            [&](const std::string& user) { return data.store().neighbors(user, search); });
}

std::size_t pass_length(const FlatScan& flat, std::size_t users) { return flat.affordable(users); }
std::size_t pass_length(const ListNet& /*lists*/, std::size_t users) { return users; }

/// The rival and Cairn take turns, so that both meet the same load. A turn is a pass and not a
/// query, or each would always find the CPU's caches full of the other's data.
template <class Rival>
void time_rival(benchmark::State& state, const Dataset& data) {
  const ListOptions search = pearson_search();
  const Table& table = data.table();
  const auto& users = data.questions().users;
  Rival rival(table);
  const std::size_t length = pass_length(rival, users.size());
  for (std::size_t i = 0; i < users.size(); ++i) {
    const auto ours = data.store().neighbors(users[i], search);
    if (i < length &&
        !agree(table, ours, rival.neighbors(table.number_of(users[i]), search.count))) {
      throw std::runtime_error("Cairn and its rival disagree on the neighbours of user " +
                               users[i]);
    }
  }

  Timings theirs;
  std::size_t next = 0;
  const auto mean_of_rival = [&] {
    double sum = 0;
    for (std::size_t i = 0; i < length; ++i) {
      const std::uint32_t user = table.number_of(users[next++ % users.size()]);
      sum += theirs.time([&] { keep(rival.neighbors(user, search.count)); });
    }
    return sum / static_cast<double>(length);
  };
  const auto mean_of_cairn = [&] {
    Timings ours;
    for (const auto& user : users) ours.time([&] { keep(data.store().neighbors(user, search)); });
    return ours.mean();
  };
  std::vector<double> ratios;
  while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(turns * length))) {
    for (std::size_t turn = 0; turn < turns; ++turn) {
      const double mean = mean_of_rival();
      untimed(state, [&] { ratios.push_back(mean / mean_of_cairn()); });
    }
  }
  theirs.report(state);
  state.counters[RatioReporter::ratio_counter] = median(ratios);
}

const bool added = add_workload("neighbors/cairn", time_cairn) &&
                   add_workload("neighbors/flat", time_rival<FlatScan>) &&
                   add_workload("neighbors/lists", time_rival<ListNet>);

}  // namespace
}  // namespace cairn::bench
