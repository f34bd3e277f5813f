#include "crn/search.hpp"

#include <cmath>

namespace cairn::crn {
namespace {

constexpr Damping profile_damping{.offset = 5, .power = 0.5};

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

// Exact when 0 is on the scale's grid, so that a profile of zeros has a norm of exactly zero.
double level_of_zero(const Scale& scale) {
  const double level = 1 - (scale.low() / scale.step());
  return std::abs(level - std::round(level)) < 1e-9 ? std::round(level) : level;
}

}  // namespace

// Stage 3: terms flow along the arcs a block at a time, so that the sums stay in the CPU's cache.
template <class T>
void Search::propagate_relevance(const Net& net, Side side, const Formula& formula) {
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
    } else {
      sum_weighted_rows({rows.data(), active}, has_wide_codes(*scale_), extent, sums);
    }
    for (Listed& list : lists) add_listed(list, first + extent, sums);
    for (std::size_t offset = 0; offset < extent; offset += TallyPage::size) {
      const std::size_t at = first + offset;
      finish(sums, offset, formula,
             {.tallies = &net.tally_page(side, static_cast<Number>(at / TallyPage::size)),
              .extent = std::min<std::size_t>(TallyPage::size, extent - offset),
              .similarities = &similarities_[at],
              .common = &common_[at]});
    }
  }
}

void Search::run(const Net& net, const TargetCase& target, const Measure& measure) {
  scale_ = &net.scale();
  similarities_.resize(padded(net.limit(target.side)));
  common_.resize(similarities_.size());
  common_counted_ = measure.similarity != Similarity::agreement;

  activate(net, target, activations_);
  if (measure.similarity == Similarity::agreement) {
    propagate_agreement(net, target.side, activations_, spread_);
    spread_scores(net, target.side, spread_, profile_damping, sums_, similarities_);
  } else {
    const Formula formula{measure.similarity, target.tally, level_of_zero(*scale_), scale_->step()};
    if (has_wide_codes(*scale_)) {
      propagate_relevance<double>(net, target.side, formula);
    } else {
      propagate_relevance<std::int32_t>(net, target.side, formula);
    }
  }
  if (measure.modifiers != Modifiers{}) modify(measure.modifiers, common().data(), similarities_);
  if (target.self) similarities_[*target.self] = excluded;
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
  spread_.run(sums_);
  std::ranges::copy(sums_, common_.begin());
  common_counted_ = true;
  return common_;
}

}  // namespace cairn::crn
