#include "crn/search.hpp"

#include "crn/preference.hpp"
#include "crn/relevance.hpp"

#include <cmath>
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

// Exact when 0 is on the scale's grid, so that a profile of zeros has a norm of exactly zero.
double level_of_zero(const Scale& scale) {
  const double level = 1 - (scale.low() / scale.step());
  return std::abs(level - std::round(level)) < 1e-9 ? std::round(level) : level;
}

}  // namespace

void Search::start(const Net& net, const TargetCase& target) {
  side_ = target.side;
  similarities_.resize(padded(net.limit(target.side)));
  common_.resize(similarities_.size());
  common_counted_ = false;
  weight_unit_ = 0;
  activate(net, target, activations_);
}

bool Search::weigh(const Net& net, const TargetCase& target, const Measure& measure) {
  const Scale& scale = net.scale();
  formula_ = {
      .similarity = measure.similarity,
      .target = target.tally,
      .zero = measure.on_preference ? Preference(scale).level_of_zero() : level_of_zero(scale),
      .step = scale.step()};
  if (measure.idf) {
    const double cases = net.totals().known[target.side];
    for (Activation& activation : activations_) {
      activation.weight *= std::log(cases / static_cast<double>(activation.arcs->size()));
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
      activation.centre = net.totals().mean_level() + baselines_.of_user(net, activation.number);
    }
    return true;
  }
  if (!target.weights.empty()) return true;
  if (measure.idf && scale.levels() <= 10) weight_unit_ = fix_weights(activations_);
  return measure.idf;
}

void Search::modify_all(const Net& net, const Modifiers& modifiers) {
  const bool needs_count = modifiers.shrink > 0 || modifiers.significance > 0;
  modify(modifiers, needs_count ? common(net).data() : common_.data(), similarities_);
}

// Agreement is one weighted sum, damped by the size of the case that it reached.
void Search::agree(const Net& net) {
  propagate_agreement(net, side_, activations_, spread_);
  spread_.run(net, side_, sums_, [this](Stretch page) {
    damp(&sums_[page.first], tallies_.from(page.first).counts,
         {.factor = spread_.unit(), .by_size = true},
         std::span(&similarities_[page.first], page.size()));
  });
}

void Search::run(const Net& net, const TargetCase& target, const Measure& measure) {
  start(net, target);
  const bool weighted = weigh(net, target, measure);
  tallies_.load(net, side_);
  if (measure.similarity == Similarity::agreement) {
    agree(net);
    modify_all(net, measure.modifiers);
  } else {
    const bool has_biases = measure.similarity == Similarity::residual;
    const Relevance relevance{.activations = activations_,
                              .scale = &net.scale(),
                              .weighted = weighted,
                              .weight_unit = weight_unit_,
                              .distance = net.distance(),
                              .formula = formula_,
                              .modifiers = measure.modifiers,
                              .tallies = &tallies_,
                              .biases = has_biases ? baselines_.of_items(net) : nullptr,
                              .similarities = similarities_.data(),
                              .common = common_.data()};
    Effort effort;
    for (const Activation& activation : activations_) effort.add(*activation.arcs);
    for_each_stretch(net, side_, effort, [&](Stretch stretch) { relevance.propagate(stretch); });
    common_counted_ = true;
  }
  if (target.self) similarities_[*target.self] = excluded;
}

void Search::adopt(const Net& net, const TargetCase& target, const Modifiers& modifiers,
                   const std::function<void(std::span<double>)>& compare) {
  start(net, target);
  compare(similarities_);
  modify_all(net, modifiers);
  if (target.self) similarities_[*target.self] = excluded;
}

// Agreement needs no count, so it is only made for those who ask.
std::span<const std::int32_t> Search::common(const Net& net) {
  if (std::exchange(common_counted_, true)) return common_;
  std::array<float, Scale::max_levels + 1> ones{};
  std::fill(ones.begin() + 1, ones.end(), 1);
  spread_.reset(net.scale(), activations_.size(), 1);
  for (const Activation& activation : activations_) {
    spread_.add(*activation.arcs, spread_.unit(), ones.data());
  }
  spread_.run(net, side_, sums_, [this](Stretch page) {
    std::copy_n(&sums_[page.first], page.size(), &common_[page.first]);
  });
  return common_;
}

}  // namespace cairn::crn
