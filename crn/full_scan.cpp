#include "crn/full_scan.hpp"

#include "crn/cancellation.hpp"

#include <algorithm>

namespace cairn::crn {

// A scan reads every rating in the net, so the target must also reach a fair share of them.
bool FullScan::pays(const Net& net, const TargetCase& target) {
  return target.arcs.size() >= least_arcs &&
         target.arcs.size() >= net.totals().known[opposite(target.side)] / 32;
}

FullScan::FullScan(const Net& net, const TargetCase& target, std::vector<Activation>& activations)
    : net_(&net), side_(target.side), indices_(net.limit(opposite(target.side))) {
  activations.resize(target.arcs.size());
  for (std::uint32_t i = 0; i < activations.size(); ++i) {
    activations[i] = {nullptr, target.arcs.numbers[i], target.arcs.levels[i], target.weight(i)};
    indices_[target.arcs.numbers[i]] = i + 1;
  }
  activations_ = activations;
}

void FullScan::for_each_common(Range cases, const auto& visit) {
  const auto end = static_cast<Number>(std::min<std::size_t>(cases.end, net_->limit(side_)));
  for (auto number = static_cast<Number>(cases.first); number < end; ++number) {
    if (net_->tally(side_, number).count == 0) continue;
    check_cancelled();
    net_->list_arcs(side_, number, arcs_);
    for (std::size_t arc = 0; arc < arcs_.size(); ++arc) {
      if (const std::uint32_t index = indices_[arcs_.numbers[arc]]) {
        visit(number, index - 1, arcs_.levels[arc]);
      }
    }
  }
}

void FullScan::centre_on_baselines(Baselines& baselines) {
  const double* const item_biases = baselines.of_items(*net_);
  for_each_common({0, net_->limit(side_)}, [&](Number item, std::size_t user, Level /*level*/) {
    activations_[user].centre += item_biases[item];
  });
  for (Activation& user : activations_) {
    user.centre = net_->totals().mean_level() +
                  Baselines::of_case(*net_, net_->tally(Side::users, user.number), user.centre);
  }
}

void FullScan::sum_moments(Range page, Moments<double>& sums) {
  for (auto* each : {&sums.n, &sums.weight, &sums.x, &sums.y, &sums.xx, &sums.yy, &sums.xy}) {
    each->fill(0);
  }
  for_each_common(page, [&](Number number, std::size_t index, Level level) {
    Terms(activations_[index], level).add_to(sums, number - page.first);
  });
}

void FullScan::sum_agreements(std::span<double> sums, std::span<std::int32_t> common) {
  const auto width = static_cast<std::size_t>(net_->scale().levels()) + 1;
  std::vector<float> agreements(width * width);
  for (std::size_t x = 1; x < width; ++x) {
    for (std::size_t y = 1; y < width; ++y) {
      agreements[(x * width) + y] =
          agreement(net_->scale(), static_cast<int>(x), static_cast<int>(y));
    }
  }
  std::ranges::fill(sums, 0);
  std::ranges::fill(common, 0);
  for_each_common({0, sums.size()}, [&](Number number, std::size_t index, Level level) {
    const Activation& activation = activations_[index];
    sums[number] += activation.weight * agreements[(activation.x * width) + level];
    ++common[number];
  });
}

}  // namespace cairn::crn
