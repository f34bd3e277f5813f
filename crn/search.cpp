#include "crn/search.hpp"

#include "crn/full_scan.hpp"
#include "crn/preference.hpp"
#include "crn/relevance.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

namespace cairn::crn {
namespace {

// Rounds the weights to whole units and returns the unit, unless that would move the lightest by
// more than two parts in a million.
double fix_weights(std::span<Activation> activations) {
  if (activations.empty()) return 0;
  const auto [lightest, heaviest] = std::ranges::minmax(activations, {}, &Activation::weight);
  if (lightest.weight * 16 <= heaviest.weight) return 0;
  const double unit = std::exp2(std::ceil(std::log2(heaviest.weight / most_weight_units)));
  for (Activation& activation : activations)
    activation.weight = std::round(activation.weight / unit) * unit;
  return unit;
}

}  // namespace

double level_of_zero(const Scale& scale) {
  const double level = 1 - (scale.low() / scale.step());
  return std::abs(level - std::round(level)) < 1e-9 ? std::round(level) : level;
}

void Search::start(const Net& net, const TargetCase& target) {
  scale_ = &net.scale();
  side_ = target.side;
  common_counted_ = false;
  weight_unit_ = 0;
  // A thread keeps its Search, and so would keep the room of its largest target for good.
  if (activations_.capacity() > FullScan::least_arcs + (8 * target.arcs.size())) {
    activations_ = std::vector<Activation>();
  }
}

bool Search::weigh(const Net& net, const TargetCase& target, const Measure& measure) {
  const Scale& scale = net.scale();
  formula_ = {
      .similarity = measure.similarity,
      .target = target.tally,
      .zero = measure.on_preference ? Preference(scale).level_of_zero() : level_of_zero(scale),
      .step = scale.step()};
  if (measure.similarity == Similarity::agreement)
    weigh_by_rarity(net, opposite(side_), activations_);
  if (measure.idf) {
    const double cases = net.totals().known[target.side];
    for (Activation& activation : activations_) {
      activation.weight *=
          std::log(cases / static_cast<double>(arc_count(net, opposite(side_), activation)));
    }
  }
  if (measure.similarity == Similarity::adjusted_cosine) {
    formula_.zero = 0;
    for (Activation& activation : activations_) {
      activation.centre = net.tally(opposite(target.side), activation.number).mean();
    }
    return true;
  }
  if (measure.similarity == Similarity::residual) {
    formula_.target_bias = target.self ? baselines_.of_item(net, *target.self) : 0;
    for (Activation& activation : activations_) {
      // A FullScan finds these without reading each user's arcs.
      if (activation.arcs == nullptr) break;
      activation.centre = net.totals().mean_level() + baselines_.of_user(net, activation.number);
    }
    return true;
  }
  if (!target.weights.empty()) return true;
  if (measure.idf && scale.levels() <= 10) weight_unit_ = fix_weights(activations_);
  return measure.idf;
}

void Search::lay_out(const Net& net) {
  std::size_t arcs = 0;
  for (const Activation& activation : activations_) arcs += activation.arcs->size();
  renumbered_ = ReachedCases::pays(arcs, net.limit(side_));
  if (renumbered_) {
    reach_.find(net, side_, activations_, tallies_);
    make_room({.size = padded(reach_.numbers().size())});
  } else {
    tallies_.load(net, side_);
    make_room(NumberSpace::of(net, side_));
  }
}

void Search::make_room(NumberSpace space) {
  space_ = space;
  similarities_.resize(space_.size);
  common_.resize(space_.size);
}

const double* Search::biases(const Net& net) {
  if (formula_.similarity != Similarity::residual) return nullptr;
  if (!renumbered_) return baselines_.of_items(net);
  biases_.assign(space_.size, 0);
  std::ranges::transform(reach_.numbers(), biases_.begin(),
                         [&](Number item) { return baselines_.of_item(net, item); });
  return biases_.data();
}

void Search::modify_all(const Modifiers& modifiers) {
  if (modifiers.shrink > 0 || modifiers.significance > 0) count_common();
  modify(modifiers, common_.data(), similarities_);
}

void Search::exclude_self(const TargetCase& target) {
  if (const auto place = target.self ? place_of(*target.self) : std::nullopt) {
    similarities_[*place] = excluded;
  }
}

// Agreement is one weighted sum, damped by the size of the case that it reached.
void Search::sum_agreement() {
  propagate_agreement(*scale_, activations_, spread_);
  spread_.run(space_, sums_, [this](Range page) {
    damp(&sums_[page.first], tallies_.from(page.first).counts,
         {.factor = spread_.unit(), .by_size = true},
         std::span(&similarities_[page.first], page.size()));
  });
}

void Search::run(const Net& net, const TargetCase& target, const Measure& measure) {
  if (FullScan::pays(net, target)) return scan(net, target, measure);
  start(net, target);
  activate(net, target, activations_);
  const bool weighted = weigh(net, target, measure);
  lay_out(net);
  if (measure.similarity == Similarity::agreement) {
    sum_agreement();
    modify_all(measure.modifiers);
  } else {
    const Relevance relevance{.activations = activations_,
                              .scale = scale_,
                              .weighted = weighted,
                              .weight_unit = weight_unit_,
                              .formula = formula_,
                              .modifiers = measure.modifiers,
                              .tallies = &tallies_,
                              .biases = biases(net),
                              .similarities = similarities_.data(),
                              .common = common_.data()};
    Effort effort;
    for (const Activation& activation : activations_) effort.add(*activation.arcs);
    for_each_range(space_, effort, [&](Range range) { relevance.propagate(range); });
    common_counted_ = true;
  }
  exclude_self(target);
}

void Search::agree(FullScan& scan) {
  scan.sum_agreements(similarities_, common_);
  const double unit = std::max(std::ranges::max(similarities_), 1e-30) / (1U << 30U);
  sums_.resize(space_.size);
  std::ranges::transform(similarities_, sums_.begin(), [&](double sum) {
    return static_cast<std::int32_t>(std::ceil(sum / unit));
  });
  for_each_piece({0, space_.size}, TallyPage::size, [&](Range page) {
    damp(&sums_[page.first], tallies_.from(page.first).counts, {.factor = unit, .by_size = true},
         std::span(&similarities_[page.first], page.size()));
  });
}

void Search::scan(const Net& net, const TargetCase& target, const Measure& measure) {
  start(net, target);
  FullScan scan(net, target, activations_);
  weigh(net, target, measure);
  if (measure.similarity == Similarity::residual) scan.centre_on_baselines(baselines_);
  renumbered_ = false;
  tallies_.load(net, side_);
  make_room(NumberSpace::of(net, side_));
  if (measure.similarity == Similarity::agreement) {
    agree(scan);
  } else {
    const double* const case_biases = biases(net);
    const auto sums = std::make_unique<Moments<double>>();
    for_each_piece({0, space_.size}, TallyPage::size, [&](Range page) {
      scan.sum_moments(page, *sums);
      finish(
          *sums, formula_,
          {tallies_.from(page.first), case_biases != nullptr ? case_biases + page.first : nullptr,
           page.size(), &similarities_[page.first], &common_[page.first]});
    });
  }
  common_counted_ = true;
  modify_all(measure.modifiers);
  exclude_self(target);
}

void Search::adopt(const Net& net, const TargetCase& target, const Modifiers& modifiers,
                   const std::function<void(std::span<double>)>& compare) {
  start(net, target);
  renumbered_ = false;
  make_room(NumberSpace::of(net, side_));
  if (FullScan::pays(net, target)) {
    FullScan(net, target, activations_).sum_agreements(similarities_, common_);
    common_counted_ = true;
  } else {
    activate(net, target, activations_);
  }
  compare(similarities_);
  modify_all(modifiers);
  exclude_self(target);
}

std::vector<Scored> Search::nearest(const Net& net, std::size_t k, double floor) const {
  std::vector<Scored> best;
  choose_best(net, side_, similarities(), k, floor, best,
              reached().value_or(std::span<const Number>()));
  return best;
}

// Agreement needs no count, so it is only made for those who ask.
void Search::count_common() {
  if (std::exchange(common_counted_, true)) return;
  std::array<float, Scale::max_levels + 1> ones{};
  std::fill(ones.begin() + 1, ones.end(), 1);
  spread_.reset(*scale_, activations_.size(), 1);
  for (const Activation& activation : activations_) {
    spread_.add(*activation.arcs, spread_.unit(), ones.data());
  }
  spread_.run(space_, sums_, [this](Range page) {
    std::copy_n(&sums_[page.first], page.size(), &common_[page.first]);
  });
}

std::uint32_t Search::common(Number number) {
  const auto place = place_of(number);
  if (!place) return 0;
  count_common();
  return static_cast<std::uint32_t>(common_[*place]);
}

}  // namespace cairn::crn
