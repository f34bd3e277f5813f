// Lists from peers on the target's own side, which one live search finds.

#include "query/lists/scorers.hpp"

#include "crn/kernels/support.hpp"

namespace cairn::query {
namespace {

// How many ratings the compared target shares with a case taken at random.
double overlap_of(const crn::Net& net, const Workspace& work) {
  std::size_t shared = 0;
  for (const crn::Activation& activation : work.search.activations())
    shared += activation.arcs->size();
  return static_cast<double>(shared) / net.totals().known[work.target.side];
}

// Finds the peers, their arcs and their weights.
void weigh_peers(const crn::Net& net, Workspace& work, const Plan& plan) {
  work.compare(net, plan);
  // The less overlap, the more peers are needed, and the less their order means.
  const double overlap = overlap_of(net, work);
  const auto more = static_cast<std::size_t>(plan.widens ? 700 / (1 + (overlap * overlap)) : 0);
  work.search.choose(net, plan.peers.k + more, plan.peers.floor, work.neighbors);
  double best = 0;
  work.numbers.clear();
  for (const crn::Scored& peer : work.neighbors) {
    best = std::max(best, peer.score);
    work.numbers.push_back(peer.number);
  }
  net.gather(work.target.side, work.numbers, work.cases);
  const double usual = std::min(1.5 + (0.55 * std::log2(1 + overlap)), 3.5);
  const auto sharpness = static_cast<float>(plan.sharpness.value_or(usual));
  work.weights.resize(work.neighbors.size());
  std::ranges::transform(work.neighbors, work.weights.begin(), [&](const crn::Scored& peer) {
    return std::max(std::pow(static_cast<float>(peer.score / best), sharpness), 1e-12F);
  });
}

class RefittedSupport final : public Scorer {
 public:
  using Scorer::Scorer;

  Scores score() override {
    weigh_peers(net, work, plan);
    work.refit.run(net, work.target, work.cases, work.weights, plan.refit, plan.ridge);
    const auto fitted = work.refit.fitted();
    work.scores.resize(fitted.size());
    for (Number candidate = 0; candidate < fitted.size(); ++candidate) {
      const double score =
          fitted[candidate] > 0 ? crn::rounded_score(fitted[candidate] * lift(candidate)) : 0;
      work.scores[candidate] = score > 0 ? score : crn::excluded;
    }
    return std::span(work.scores);
  }

  void explain(Number candidate, double /*score*/, Contributions& parts) override {
    for (std::size_t place = 0; place < work.neighbors.size(); ++place) {
      const Level level = work.cases[place]->level_of(candidate);
      if (level == 0) continue;
      parts.push_back({work.target.side, work.neighbors[place].number,
                       work.refit.weights()[place] * work.refit.worth(level) * lift(candidate)});
    }
  }

 private:
  [[nodiscard]] double lift(Number candidate) const {
    return std::pow(static_cast<float>(net.tally(candidates(), candidate).count + 1),
                    static_cast<float>(-plan.novelty.value_or(0)));
  }
};

// Each peer passes its weight, times its preference, to what it rated.
class PeerSupport final : public Scorer {
 public:
  using Scorer::Scorer;

  Scores score() override {
    weigh_peers(net, work, plan);
    const auto preferences = crn::Preference(net.scale()).by_level();
    work.spread.reset(net.scale(), work.neighbors.size(), 1);
    for (std::size_t place = 0; place < work.neighbors.size(); ++place) {
      work.spread.add(*work.cases[place], work.weights[place], preferences.data());
    }
    work.support.resize(crn::padded(net.limit(candidates())));
    work.tallies.load(net, candidates());
    formula_ = formula();
    work.spread.run(crn::NumberSpace::of(net, candidates()), work.sums, [this](crn::Range page) {
      crn::score_support(&work.sums[page.first], work.tallies.from(page.first), formula_,
                         {&work.support[page.first], page.size()});
    });
    return std::span(work.support);
  }

  void explain(Number candidate, double /*score*/, Contributions& parts) override {
    const double worth =
        formula_.worth(static_cast<double>(net.tally(candidates(), candidate).count));
    for (std::size_t place = 0; place < work.neighbors.size(); ++place) {
      const double term = work.spread.term(place, work.cases[place]->level_of(candidate));
      if (term > 0) parts.push_back({work.target.side, work.neighbors[place].number, term * worth});
    }
  }

  [[nodiscard]] bool has_peers(Number candidate) const override { return work.sums[candidate] > 0; }

 private:
  [[nodiscard]] crn::SupportFormula formula() const {
    double total = 0;
    double squares = 0;
    double ratings = 0;
    for (std::size_t place = 0; place < work.weights.size(); ++place) {
      total += work.weights[place];
      squares += work.weights[place] * work.weights[place];
      ratings += work.weights[place] * static_cast<double>(work.cases[place]->size());
    }
    // A short profile, few peers and little overlap call for more hedging. But among few users
    // popularity is itself noise, and in a large catalogue it is a poor guess.
    const auto [users, items] = net.totals().known;
    const double trust =
        std::clamp((users - 200.0) / 400, 0.0, 1.0) * std::min(std::pow(4000.0 / items, 2), 1.0);
    const double hedge = !plan.hedged || total == 0
                             ? 0
                             : 140 * trust * (squares / total) /
                                   static_cast<double>(work.target.arcs.size()) /
                                   (1 + (total / 30)) / (1 + std::pow(overlap_of(net, work), 2));
    return {.unit = work.spread.unit(),
            .chance = ratings / static_cast<double>(net.totals().ratings),
            .novelty = plan.novelty.value_or(0.22),
            .hedge = hedge,
            .preference = crn::Preference(net.scale())};
  }

  crn::SupportFormula formula_{.preference = crn::Preference(net.scale())};
};

// One walk down the ranked peers deals each candidate its first k.
class PeerEstimates final : public Scorer {
 public:
  using Scorer::Scorer;

  Scores score() override {
    work.find_neighbors(net, plan, SIZE_MAX);
    crn::sort_best_first(net, work.target.side, work.neighbors);
    hands_.resize(net.limit(candidates()));
    std::size_t room = 0;
    for (Number candidate = 0; candidate < hands_.size(); ++candidate) {
      const auto raters = static_cast<std::size_t>(net.tally(candidates(), candidate).count);
      hands_[candidate] = {room, room, room + std::min(plan.peers.k, raters)};
      room = hands_[candidate].end;
    }
    work.peers.resize(room);
    for (const crn::Scored& peer : work.neighbors) {
      net.arcs(work.target.side, peer.number).list(work.listed);
      for (std::size_t i = 0; i < work.listed.size(); ++i) {
        Hand& hand = hands_[work.listed.numbers[i]];
        if (hand.next != hand.end)
          work.peers[hand.next++] = {peer.score, peer.number, work.listed.levels[i]};
      }
    }
    own_ = summary_of(net, work, plan, work.target);
    work.scores.resize(hands_.size());
    for (Number candidate = 0; candidate < hands_.size(); ++candidate)
      work.scores[candidate] = estimate(candidate, nullptr);
    return std::span(work.scores);
  }

  void explain(Number candidate, double /*score*/, Contributions& parts) override {
    estimate(candidate, &parts);
  }

 private:
  struct Hand {
    std::size_t first, next, end;
  };

  double estimate(Number candidate, Contributions* parts) {
    const Hand& hand = hands_[candidate];
    if (hand.next == hand.first) return crn::excluded;
    return combine(net, work, plan, own_, summary_of(net, work, plan, candidates(), candidate),
                   {&work.peers[hand.first], hand.next - hand.first}, parts)
        .value_or(crn::excluded);
  }

  std::vector<Hand> hands_;
  RatingSummary own_;
};

class FactorEstimates final : public Scorer {
 public:
  using Scorer::Scorer;

  Scores score() override {
    work.scores.assign(crn::padded(net.limit(candidates())), crn::excluded);
    const LatentModel::Folded folded(*plan.model, net, work.target);
    if (folded.support() > 0) folded.levels(net, work.scores);
    for (double& score : work.scores) {
      if (score != crn::excluded) score = to_value(net.scale(), plan, score);
    }
    return std::span(work.scores);
  }

  void explain(Number candidate, double /*score*/, Contributions& parts) override {
    work.partner.load(net, candidates(), candidate);
    if (!estimator_) estimator_.emplace(net, work, plan);
    estimator_->estimate(work.partner, &parts);
  }

 private:
  std::optional<Estimator> estimator_;
};

}  // namespace

std::unique_ptr<Scorer> make_scorer(const crn::Net& net, Workspace& work, const Plan& plan) {
  if (plan.factorises()) return std::make_unique<FactorEstimates>(net, work, plan);
  if (plan.peers.side != work.target.side) return make_group_scorer(net, work, plan);
  if (plan.by_estimate) return std::make_unique<PeerEstimates>(net, work, plan);
  if (plan.refit > 0) return std::make_unique<RefittedSupport>(net, work, plan);
  return std::make_unique<PeerSupport>(net, work, plan);
}

}  // namespace cairn::query
