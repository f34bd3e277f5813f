#include "query/models/peer_groups.hpp"

#include "crn/preference.hpp"
#include "query/batches.hpp"
#include "query/peers/similarities.hpp"
#include "query/peers/target.hpp"
#include "query/rules/refusals.hpp"
#include "storage/damage.hpp"

#include <mutex>
#include <numeric>

namespace cairn::query {
namespace {

constexpr std::uint64_t most_memberships = 400'000'000;

struct Member {
  Number peer;
  float similarity;
};

ModelData inverted(std::vector<std::vector<Member>> groups) {
  const std::size_t limit = groups.size();
  ModelData data{std::vector<std::uint32_t>(limit + 2), {}};
  std::vector<std::uint32_t> next(limit + 1);
  for (const auto& group : groups) {
    for (const Member& member : group) ++next[member.peer];
  }
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
  data.integers.front() = static_cast<Number>(limit);
  std::ranges::copy(next, data.integers.begin() + 1);
  data.integers.resize(limit + 2 + next.back());
  data.floats.resize(next.back());
  for (Number owner = 0; owner < limit; ++owner) {
    for (const Member& member : std::exchange(groups[owner], {})) {
      data.integers[limit + 2 + next[member.peer]] = owner;
      data.floats[next[member.peer]++] = member.similarity;
    }
  }
  return data;
}

}  // namespace

PeerGroups PeerGroups::compute(const crn::Net& net, const Plan& plan, const crn::Workers& workers,
                               const Progress& progress) {
  const Side side = plan.peers.side;
  const std::uint64_t known = net.totals().known[side];
  refuse_if(known * std::min<std::uint64_t>(known, plan.peers.k) > most_memberships,
            "peer groups hold at most 400,000,000 peers in all; take a smaller k");
  std::vector<std::vector<Member>> groups(net.limit(side));
  std::mutex reporting;
  std::size_t done = 0;
  for_each_query(net, workers, groups.size(), [&](const crn::Net& view, std::size_t owner) {
    const crn::TargetCase target = load_target(view, side, static_cast<Number>(owner), plan);
    // What has only the lowest rating gets no support, whichever similarity is used.
    if (crn::Preference(view.scale()).total(target.tally) > 0) {
      const auto nearest =
          compare(view, target, plan)->nearest(view, plan.peers.k, plan.peers.floor);
      groups[owner].reserve(nearest.size());
      for (const crn::Scored& peer : nearest)
        groups[owner].push_back({peer.number, static_cast<float>(peer.score)});
    }
    if (!progress) return;
    const std::lock_guard lock(reporting);
    if (++done % 64 == 0) progress(static_cast<double>(done) / static_cast<double>(groups.size()));
  });
  return PeerGroups(inverted(std::move(groups)));
}

PeerGroups PeerGroups::renumbered(const NumberMap& map) const {
  std::vector<std::vector<Member>> groups(map.limit);
  for (Number peer = 0; peer < limit(); ++peer) {
    if (map.numbers[peer] == NumberMap::gone) continue;
    const auto [owners, similarities] = of(peer);
    for (std::size_t i = 0; i < owners.size(); ++i) {
      const Number owner = map.numbers[owners[i]];
      if (owner != NumberMap::gone) groups[owner].push_back({map.numbers[peer], similarities[i]});
    }
  }
  return PeerGroups(inverted(std::move(groups)));
}

PeerGroups::PeerGroups(ModelData data) : data_(std::move(data)) {
  const std::span<const std::uint32_t> integers = data_.integers;
  const bool sound =
      !integers.empty() && integers.size() == limit() + std::size_t{2} + data_.floats.size() &&
      std::ranges::is_sorted(integers.subspan(1, limit() + 1)) &&
      integers[limit() + 1] == data_.floats.size() &&
      std::ranges::all_of(integers.subspan(limit() + 2), [&](Number n) { return n < limit(); });
  if (!sound) storage::throw_damaged("its stored peer groups cannot be read");
  std::vector<double> totals(limit());
  for (std::size_t i = 0; i < data_.floats.size(); ++i) {
    heaviest_ = std::max(heaviest_, totals[integers[limit() + 2 + i]] += std::abs(data_.floats[i]));
  }
}

}  // namespace cairn::query
