#include "query/lists/lists.hpp"

#include "query/lists/scorers.hpp"
#include "query/peers/explanations.hpp"

namespace cairn::query {
namespace {

// One plan's scores, and what a unit of them is worth in the list.
struct Ingredient {
  std::unique_ptr<Scorer> scorer;
  Scores scores;
  double worth = 1;

  Ingredient(const crn::Net& net, Workspace& work, const Plan& plan, const Filter& filter)
      : scorer(make_scorer(net, work, plan)), scores(scorer->score()) {
    if (filter.includes_rated()) return;
    std::visit(
        [&]<class T>(std::span<T> all) {
          for (const Number rated : work.target.arcs.numbers)
            all[rated] = static_cast<T>(crn::excluded);
        },
        scores);
  }

  [[nodiscard]] double at(Number candidate) const {
    return std::visit([&](auto all) -> double { return all[candidate]; }, scores);
  }
};

class Listing {
 public:
  Listing(const crn::Net& net, Workspace& work, const Plans& plans, const Filter& filter)
      : net_(&net),
        work_(&work),
        plans_(&plans),
        filter_(&filter),
        side_(opposite(work.target.side)) {}

  std::vector<Pick> make(std::size_t count) {
    const std::size_t depth = filter_->depth(count);
    work_->best.clear();
    if (work_->target.arcs.size() > 0) {
      const Scores scores = score();
      const auto among = ingredients_.size() == 1 ? ingredients_.front().scorer->reached()
                                                  : std::span<const Number>();
      std::visit(
          [&](auto all) {
            filter_->choose(*net_, side_, all, depth, crn::excluded, work_->best, among);
          },
          scores);
    }
    Lag lag;
    for (const Plan& plan : *plans_) lag = std::max(lag, plan.lag);
    std::vector<Pick> picks;
    picks.reserve(work_->best.size());
    for (const auto& [score, number, position] : work_->best) {
      picks.push_back({std::string(net_->name(side_, number)), score, source_of(number), lag});
      if (plans_->front().explain && picks.size() > filter_->offset())
        picks.back().because = explain(number, score);
    }
    if (picks.size() < depth) fill_from_popularity(depth, lag, picks);
    filter_->skip_offset(picks);
    return picks;
  }

 private:
  Scores score() {
    ingredients_.emplace_back(*net_, *work_, plans_->front(), *filter_);
    if (plans_->size() == 1) return ingredients_.front().scores;
    Workspace& second = *second_work_.emplace();
    second.target = work_->target;
    ingredients_.emplace_back(*net_, second, plans_->back(), *filter_);
    return plans_->front().by_estimate ? blend_estimates() : blend_support();
  }

  // Support has no unit of its own, so each is measured against its best.
  Scores blend_support() {
    crn::Buffer<double>& blended = work_->blended;
    blended.assign(net_->limit(side_), 0);
    for (Ingredient& ingredient : ingredients_) {
      std::visit(
          [&](auto all) {
            const double best = *std::ranges::max_element(all);
            ingredient.worth = best > 0 ? ingredient.scorer->plan.share / best : 0;
            for (std::size_t i = 0; i < blended.size(); ++i)
              blended[i] += ingredient.worth * std::max<double>(all[i], 0);
          },
          ingredient.scores);
    }
    for (double& score : blended) score = score > 0 ? score : crn::excluded;
    return std::span(blended);
  }

  // As in a single estimate, a plan that has no peers for a candidate gives its fallback.
  Scores blend_estimates() {
    crn::Buffer<double>& blended = work_->blended;
    blended.assign(net_->limit(side_), crn::excluded);
    const Plan& first = plans_->front();
    const RatingSummary asker = summary_of(*net_, *work_, first, work_->target);
    for (Ingredient& ingredient : ingredients_) ingredient.worth = ingredient.scorer->plan.share;
    for (Number candidate = 0; candidate < blended.size(); ++candidate) {
      const auto is_mute = [&](const Ingredient& one) {
        return one.at(candidate) == crn::excluded;
      };
      if (std::ranges::all_of(ingredients_, is_mute)) continue;
      const RatingSummary other = summary_of(*net_, *work_, first, side_, candidate);
      const double otherwise = side_ == Side::items ? fallback(*net_, first, asker, other)
                                                    : fallback(*net_, first, other, asker);
      blended[candidate] = 0;
      for (const Ingredient& one : ingredients_)
        blended[candidate] += one.worth * (is_mute(one) ? otherwise : one.at(candidate));
    }
    return std::span(blended);
  }

  [[nodiscard]] Source source_of(Number candidate) const {
    const auto backs = [&](const Ingredient& one) {
      return one.at(candidate) != crn::excluded && one.scorer->has_peers(candidate);
    };
    return std::ranges::any_of(ingredients_, backs) ? Source::neighbors : Source::popular;
  }

  Explanation explain(Number candidate, double score) {
    Contributions reasons;
    for (Ingredient& ingredient : ingredients_) {
      if (ingredient.at(candidate) == crn::excluded) continue;
      Scorer& scorer = *ingredient.scorer;
      Contributions parts;
      scorer.explain(candidate, ingredient.at(candidate), parts);
      add_reasons(*net_, scorer.work, scorer.plan, parts, ingredient.worth, reasons);
    }
    filter_->conceal(reasons);
    return explanation(*net_, std::move(reasons), score);
  }

  [[nodiscard]] bool may_fill(Number number) const {
    return (filter_->includes_rated() ||
            !std::ranges::binary_search(work_->target.arcs.numbers, number)) &&
           !std::ranges::binary_search(work_->best, number, {}, &crn::Scored::number) &&
           filter_->admits(*net_, side_, number);
  }

  // Scores go on falling, so that sorting by score keeps the fallback last.
  void fill_from_popularity(std::size_t count, Lag lag, std::vector<Pick>& picks) {
    const double last = picks.empty() ? 1 : picks.back().score;
    std::ranges::sort(work_->best, {}, &crn::Scored::number);
    for (std::size_t rank = 0; picks.size() < count; ++rank) {
      const crn::Scored* popular = work_->popularity[side_].at(*net_, side_, rank);
      if (popular == nullptr) return;
      if (!may_fill(popular->number)) continue;
      const double score = last > 0 ? last * popular->score : last - 1 + popular->score;
      picks.push_back(
          {std::string(net_->name(side_, popular->number)), score, Source::popular, lag});
      if (plans_->front().explain) picks.back().because.remainder = score;
    }
  }

  const crn::Net* net_;
  Workspace* work_;
  const Plans* plans_;
  const Filter* filter_;
  Side side_;
  std::optional<Lease> second_work_;
  std::vector<Ingredient> ingredients_;
};

}  // namespace

std::vector<Pick> best_for(const crn::Net& net, Workspace& work, const Plans& plans,
                           std::size_t count, const Filter& filter) {
  return Listing(net, work, plans, filter).make(count);
}

}  // namespace cairn::query
