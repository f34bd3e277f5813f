#include "tools/bench/rivals/flat_scan.hpp"

#include <algorithm>
#include <span>

namespace cairn::bench {

FlatScan::FlatScan(const Table& table)
    : scale_(table.scale),
      totals_(totals_of(table)),
      starts_{0},
      target_levels_(table.item_ids.size()) {
  for (const Table::Case& row : table.cases) {
    items_.insert(items_.end(), row.items.begin(), row.items.end());
    levels_.insert(levels_.end(), row.levels.begin(), row.levels.end());
    starts_.push_back(items_.size());
  }
}

std::vector<Match> FlatScan::neighbors(std::uint32_t target, std::size_t k,
                                       std::optional<std::uint32_t> raters_of) {
  std::ranges::fill(target_levels_, 0);
  for (std::size_t i = starts_[target]; i < starts_[target + 1]; ++i) {
    target_levels_[items_[i]] = levels_[i];
  }
  BestMatches best(k, totals_[target]);
  for (std::uint32_t user = 0; user < totals_.size(); ++user) {
    if (user == target || (raters_of && level_of(user, *raters_of) == 0)) continue;
    best.offer(user, compare(user), totals_[user]);
  }
  return std::move(best).sorted();
}

double FlatScan::estimate(std::uint32_t target, std::uint32_t item,
                          const std::vector<Match>& peers) const {
  const auto mean = [&](std::uint32_t user) { return totals_[user].sum / totals_[user].count; };
  double sum = 0;
  double weight = 0;
  for (const Match& peer : peers) {
    sum += peer.similarity * (level_of(peer.user, item) - mean(peer.user));
    weight += peer.similarity;
  }
  const double level = mean(target) + (peers.empty() ? 0 : sum / weight);
  return scale_.low() + (scale_.step() * (level - 1));
}

std::uint8_t FlatScan::level_of(std::uint32_t user, std::uint32_t item) const {
  const auto rated = std::span(items_).subspan(starts_[user], starts_[user + 1] - starts_[user]);
  const auto place = std::ranges::lower_bound(rated, item);
  if (place == rated.end() || *place != item) return 0;
  return levels_[starts_[user] + static_cast<std::size_t>(place - rated.begin())];
}

Sums<std::uint32_t> FlatScan::compare(std::uint32_t user) const {
  Sums<std::uint32_t> sums;
  // No branch: whether an item is shared cannot be predicted.
  for (std::size_t i = starts_[user]; i < starts_[user + 1]; ++i) {
    const std::uint32_t x = target_levels_[items_[i]];
    const std::uint32_t shared = x != 0 ? 1 : 0;
    const std::uint32_t y = levels_[i] * shared;
    sums.n += shared;
    sums.x += x;
    sums.y += y;
    sums.xx += x * x;
    sums.yy += y * y;
    sums.xy += x * y;
  }
  return sums;
}

}  // namespace cairn::bench
