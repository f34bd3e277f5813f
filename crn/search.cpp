#include "crn/search.hpp"

#include "crn/preference.hpp"

#include <cmath>

namespace cairn::crn {
namespace {

constexpr std::size_t most_exact_terms = INT32_MAX / (15 * 15);
constexpr Damping profile_damping{.by_size = true};

// What is left of one activated item's rows, and of its list, after the blocks so far.
struct Cursor {
  std::span<const Arcs::Row> rows;
  const Activation* activation;
};

struct Listed {
  std::span<const Number> numbers;
  const Level* levels;
  const Activation* activation;
};

template <class T>
void add_listed(Listed& list, std::size_t block_end, Moments<T>& sums) {
  const Activation activation = *list.activation;
  const auto numbers = list.numbers;
  const Level* const levels = list.levels;
  std::size_t i = 0;
  for (; i < numbers.size() && numbers[i] < block_end; ++i) {
    const Terms<T> terms(activation, levels[i]);
    const Number offset = numbers[i] % block_size;
    sums.n[offset] += 1;
    sums.x[offset] += terms.x;
    sums.y[offset] += terms.y;
    sums.xx[offset] += terms.xx;
    sums.yy[offset] += terms.yy;
    sums.xy[offset] += terms.xy;
    if constexpr (!std::is_integral_v<T>) sums.weight[offset] += terms.weight;
  }
  list = {numbers.subspan(i), levels + i, list.activation};
}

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

// Stage 3: terms flow along the arcs a block at a time, so that the sums stay in the CPU's cache.
template <class T>
void Search::propagate_relevance(const Net& net, Side side) {
  thread_local const auto block_sums = std::make_unique<Moments<T>>();
  Moments<T>& sums = *block_sums;
  std::vector<Cursor> cursors;
  std::vector<Listed> lists;
  cursors.reserve(activations_.size());
  lists.reserve(activations_.size());
  for (const Activation& activation : activations_) {
    const Arcs& arcs = *activation.arcs;
    if (!arcs.rows().empty()) cursors.push_back({arcs.rows(), &activation});
    if (arcs.listed_numbers().empty()) continue;
    lists.push_back({arcs.listed_numbers(), arcs.listed_levels().data(), &activation});
    __builtin_prefetch(arcs.listed_numbers().data());
    __builtin_prefetch(arcs.listed_levels().data());
  }
  Buffer<ActiveRow> rows(cursors.size());
  for (std::size_t first = 0; first < similarities_.size(); first += block_size) {
    const std::size_t extent = std::min<std::size_t>(block_size, similarities_.size() - first);
    std::size_t active = 0;
    for (Cursor& cursor : cursors) {
      if (cursor.rows.empty() || cursor.rows.front().block != first / block_size) continue;
      rows[active++] = {cursor.rows.front().codes->bytes(), cursor.activation};
      __builtin_prefetch(cursor.rows.front().codes->bytes());
      cursor.rows = cursor.rows.subspan(1);
    }
    if constexpr (std::is_integral_v<T>) {
      sum_rows({rows.data(), active}, scale_->levels(), extent, sums);
    } else if (weight_unit_ > 0) {
      sum_fixed_rows({rows.data(), active}, scale_->levels(), weight_unit_, extent, sums);
    } else {
      sum_weighted_rows({rows.data(), active}, has_wide_codes(*scale_), extent, sums);
    }
    for (Listed& list : lists) add_listed(list, first + extent, sums);
    for (std::size_t offset = 0; offset < extent; offset += TallyPage::size) {
      const std::size_t at = first + offset;
      const auto page = static_cast<Number>(at / TallyPage::size);
      finish(sums, offset, formula_,
             {.tallies = &net.tally_page(side, page),
              .biases = formula_.similarity == Similarity::residual ? baselines_.of_items(net, page)
                                                                    : nullptr,
              .extent = std::min<std::size_t>(TallyPage::size, extent - offset),
              .similarities = &similarities_[at],
              .common = &common_[at]});
    }
  }
}

void Search::start(const Net& net, const TargetCase& target) {
  scale_ = &net.scale();
  similarities_.resize(padded(net.limit(target.side)));
  common_.resize(similarities_.size());
  common_counted_ = false;
  weight_unit_ = 0;
  activate(net, target, activations_);
}

bool Search::weigh(const Net& net, const TargetCase& target, const Measure& measure) {
  formula_ = {
      .similarity = measure.similarity,
      .target = target.tally,
      .zero = measure.on_preference ? Preference(*scale_).level_of_zero() : level_of_zero(*scale_),
      .step = scale_->step()};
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
  if (measure.idf && scale_->levels() <= 10) weight_unit_ = fix_weights(activations_);
  return measure.idf;
}

void Search::conclude(const TargetCase& target, const Modifiers& modifiers) {
  if (modifiers != Modifiers{}) {
    const bool needs_count = modifiers.shrink > 0 || modifiers.significance > 0;
    modify(modifiers, needs_count ? common().data() : common_.data(), similarities_);
  }
  if (target.self) similarities_[*target.self] = excluded;
}

void Search::run(const Net& net, const TargetCase& target, const Measure& measure) {
  start(net, target);
  const bool weighted = weigh(net, target, measure);
  if (measure.similarity == Similarity::agreement) {
    propagate_agreement(net, target.side, activations_, spread_);
    spread_scores(net, target.side, spread_, profile_damping, sums_, similarities_);
  } else if (weighted || has_wide_codes(*scale_) || activations_.size() > most_exact_terms) {
    propagate_relevance<double>(net, target.side);
  } else {
    propagate_relevance<std::int32_t>(net, target.side);
  }
  common_counted_ = measure.similarity != Similarity::agreement;
  conclude(target, measure.modifiers);
}

void Search::adopt(const Net& net, const TargetCase& target, const Modifiers& modifiers,
                   const std::function<void(std::span<double>)>& compare) {
  start(net, target);
  compare(similarities_);
  conclude(target, modifiers);
}

// Agreement needs no count, so it is only made for those who ask.
std::span<const std::int32_t> Search::common() {
  if (common_counted_) return common_;
  std::array<float, Scale::max_levels + 1> ones{};
  std::fill(ones.begin() + 1, ones.end(), 1);
  spread_.reset(*scale_, activations_.size(), 1);
  for (const Activation& activation : activations_) {
    spread_.add(*activation.arcs, spread_.unit(), ones.data());
  }
  sums_.resize(common_.size());
  spread_.run(sums_);
  std::ranges::copy(sums_, common_.begin());
  common_counted_ = true;
  return common_;
}

}  // namespace cairn::crn
