#include "tools/bench/rivals/flat_scan.hpp"

#include <algorithm>
#include <span>

namespace cairn::bench {

FlatScan::FlatScan(const Table& table)
    : scale_(table.scale),
      level_count_(static_cast<std::uint32_t>(scale_.levels())),
      totals_(totals_of(table)),
      starts_{0},
      narrow_terms_(terms_table<NarrowSums>(level_count_)),
      wide_terms_(terms_table<WideSums>(level_count_)),
      target_rows_(table.item_ids.size()) {
  for (const Table::Case& row : table.cases) {
    items_.insert(items_.end(), row.items.begin(), row.items.end());
    levels_.insert(levels_.end(), row.levels.begin(), row.levels.end());
    starts_.push_back(items_.size());
  }
}

std::vector<Match> FlatScan::neighbors(std::uint32_t target, std::size_t k,
                                       std::optional<std::uint32_t> raters_of) {
  std::ranges::fill(target_rows_, 0);
  for (std::size_t i = starts_[target]; i < starts_[target + 1]; ++i) {
    target_rows_[items_[i]] = static_cast<std::uint16_t>(levels_[i] * (level_count_ + 1));
  }
  BestMatches best(k, totals_[target]);
  if (fits_narrow(starts_[target + 1] - starts_[target], level_count_)) {
    scan(target, raters_of, narrow_terms_, best);
  } else {
    scan(target, raters_of, wide_terms_, best);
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

std::size_t FlatScan::affordable(std::size_t wanted) const {
  constexpr std::size_t ratings_per_pass = 400'000'000;
  return std::clamp<std::size_t>(ratings_per_pass / items_.size(), 1, wanted);
}

std::uint8_t FlatScan::level_of(std::uint32_t user, std::uint32_t item) const {
  const auto rated = std::span(items_).subspan(starts_[user], starts_[user + 1] - starts_[user]);
  const auto place = std::ranges::lower_bound(rated, item);
  if (place == rated.end() || *place != item) return 0;
  return levels_[starts_[user] + static_cast<std::size_t>(place - rated.begin())];
}

template <class Sums>
void FlatScan::scan(std::uint32_t target, std::optional<std::uint32_t> raters_of,
                    const std::vector<Sums>& terms, BestMatches& best) const {
  const auto terms_at = [&](std::size_t i) -> const Sums& {
    return terms[std::size_t{target_rows_[items_[i]]} + levels_[i]];
  };
  for (std::uint32_t user = 0; user < totals_.size(); ++user) {
    if (user == target || (raters_of && level_of(user, *raters_of) == 0)) continue;
    // No branch on whether an item is shared, and two sums so that the additions overlap.
    Sums even{};
    Sums odd{};
    std::size_t i = starts_[user];
    for (; i + 1 < starts_[user + 1]; i += 2) {
      even += terms_at(i);
      odd += terms_at(i + 1);
    }
    if (i < starts_[user + 1]) even += terms_at(i);
    best.offer(user, even + odd, totals_[user]);
  }
}

}  // namespace cairn::bench
