// Lists from each candidate's own peers, among what the target rated.

#include "crn/preference.hpp"
#include "query/lists/scorers.hpp"
#include "query/models/peer_groups.hpp"
#include "query/peers/recency.hpp"

#include <utility>

namespace cairn::query {
namespace {

// A candidate scores the similarity of each rated peer, times the target's preference for that
// peer.
class GroupSupport final : public Scorer {
 public:
  using Scorer::Scorer;

  Scores score() override {
    std::size_t memberships = 0;
    for (const Number peer : work.target.arcs.numbers) {
      const auto [owners, similarities] = plan.groups->of(peer);
      memberships += owners.size();
      __builtin_prefetch(owners.data());
      __builtin_prefetch(similarities.data());
    }
    are_few_ = crn::ReachedCases::pays(memberships, net.limit(candidates()));
    return are_few_ ? score_few() : score_all();
  }

  [[nodiscard]] std::span<const Number> reached() const override {
    return are_few_ ? work.few.reached : std::span<const Number>();
  }

  void explain(Number candidate, double /*score*/, Contributions& parts) override {
    const crn::Preference preference(net.scale());
    const crn::ArcList& rated = work.target.arcs;
    for (std::size_t i = 0; i < rated.size(); ++i) {
      const auto [owners, similarities] = plan.groups->of(rated.numbers[i]);
      const auto found = std::ranges::lower_bound(owners, candidate);
      if (found == owners.end() || *found != candidate) continue;
      parts.push_back({candidates(), rated.numbers[i],
                       similarities[static_cast<std::size_t>(found - owners.begin())] *
                           preference.of(rated.levels[i]) * work.target.weight(i)});
    }
  }

 private:
  // Fixed point, so that the order of the sum cannot matter. No group outweighs the heaviest.
  [[nodiscard]] double unit() const { return plan.groups->heaviest() / (1U << 30U); }

  void add_support(std::uint32_t* sums) const {
    const crn::Preference preference(net.scale());
    const crn::ArcList& rated = work.target.arcs;
    const double per_unit = 1 / unit();
    for (std::size_t i = 0; i < rated.size(); ++i) {
      const auto [owners, similarities] = plan.groups->of(rated.numbers[i]);
      if (owners.empty()) continue;
      const double worth = preference.of(rated.levels[i]) * work.target.weight(i);
      crn::scatter(owners, similarities.data(), static_cast<float>(worth * per_unit), sums);
    }
  }

  std::span<float> score_all() {
    work.sums.assign(crn::padded(net.limit(candidates())), 0);
    add_support(work.sums.data());
    work.support.resize(work.sums.size());
    work.tallies.load(net, candidates());
    crn::for_each_piece({0, work.sums.size()}, crn::TallyPage::size, [&](crn::Range page) {
      crn::damp(&work.sums[page.first], work.tallies.from(page.first).counts, {.factor = unit()},
                std::span(&work.support[page.first], page.size()));
    });
    return work.support;
  }

  std::span<float> score_few() {
    auto& [sums, scores, reached] = work.few;
    constexpr auto excluded = static_cast<float>(crn::excluded);
    for (const Number candidate : reached) scores[candidate] = excluded;
    reached.clear();
    const std::size_t size = crn::padded(net.limit(candidates()));
    sums.resize(size, 0);
    scores.resize(size, excluded);
    work.tallies.load(net, candidates());
    // Nothing may throw while a sum is not zero.
    reached.reserve(size);

    add_support(sums.data());
    const auto factor = static_cast<float>(unit());
    for (const Number peer : work.target.arcs.numbers) {
      for (const Number owner : plan.groups->of(peer).owners) {
        const std::uint32_t sum = std::exchange(sums[owner], 0);
        if (sum == 0 || *work.tallies.from(owner).counts == 0) continue;
        scores[owner] = static_cast<float>(sum) * factor;
        reached.push_back(owner);
      }
    }
    return scores;
  }

  bool are_few_ = false;
};

// With no stored groups, one search from each rated peer gives every candidate its exact k nearest.
class GroupEstimates final : public Scorer {
 public:
  using Scorer::Scorer;

  Scores score() override {
    hands_.resize(net.limit(candidates()));
    const crn::ArcList& rated = work.target.arcs;
    // In id order, so that a stable cut breaks ties by id.
    for (const std::uint32_t i : crn::id_order_of(net, candidates(), rated.numbers)) {
      plan.groups ? deal_stored(rated.numbers[i], rated.levels[i])
                  : deal_live(rated.numbers[i], rated.levels[i]);
    }
    asker_ = summary_of(net, work, plan, work.target);
    work.scores.resize(hands_.size());
    for (Number candidate = 0; candidate < hands_.size(); ++candidate) {
      cut(hands_[candidate]);
      fade(hands_[candidate]);
      work.scores[candidate] = estimate(candidate, nullptr);
    }
    return std::span(work.scores);
  }

  void explain(Number candidate, double /*score*/, Contributions& parts) override {
    estimate(candidate, &parts);
  }

 private:
  void deal_stored(Number peer, Level level) {
    const auto [owners, similarities] = plan.groups->of(peer);
    for (std::size_t i = 0; i < owners.size(); ++i)
      hands_[owners[i]].push_back({similarities[i], peer, level});
  }

  void deal_live(Number peer, Level level) {
    const Lease searcher;
    searcher->target.load(net, candidates(), peer);
    searcher->compare(net, plan);
    crn::Buffer<double>& similarities = searcher->scores;
    searcher->search.list_similarities(net, similarities);
    for (Number candidate = 0; candidate < hands_.size(); ++candidate) {
      if (similarities[candidate] <= plan.peers.floor) continue;
      hands_[candidate].push_back({similarities[candidate], peer, level});
      if (hands_[candidate].size() / 4 > plan.peers.k) cut(hands_[candidate]);
    }
  }

  void cut(std::vector<Peer>& hand) const {
    if (hand.size() <= plan.peers.k) return;
    std::ranges::stable_sort(hand, std::greater(), &Peer::similarity);
    hand.resize(plan.peers.k);
  }

  // Age changes what a peer counts for, not who the peers are.
  void fade(std::vector<Peer>& hand) const {
    if (work.target.weights.empty()) return;
    const auto& rated = work.target.arcs.numbers;
    for (Peer& peer : hand) {
      const auto arc = std::ranges::lower_bound(rated, peer.number) - rated.begin();
      peer.similarity *= work.target.weight(static_cast<std::size_t>(arc));
    }
  }

  double estimate(Number candidate, Contributions* parts) {
    if (hands_[candidate].empty() || net.tally(candidates(), candidate).count == 0)
      return crn::excluded;
    return combine(net, work, plan, summary_of(net, work, plan, candidates(), candidate), asker_,
                   hands_[candidate], parts)
        .value_or(crn::excluded);
  }

  std::vector<std::vector<Peer>> hands_;
  RatingSummary asker_;
};

}  // namespace

std::unique_ptr<Scorer> make_group_scorer(const crn::Net& net, Workspace& work, const Plan& plan) {
  weigh_by_age(net, plan, work.target);
  if (plan.by_estimate) return std::make_unique<GroupEstimates>(net, work, plan);
  return std::make_unique<GroupSupport>(net, work, plan);
}

}  // namespace cairn::query
