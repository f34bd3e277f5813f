#include "tools/bench/rivals/list_net.hpp"

#include <limits>
#include <utility>

namespace cairn::bench {

ListNet::ListNet(const Table& table)
    : table_(table),
      levels_(static_cast<std::uint32_t>(table.scale.levels())),
      totals_(totals_of(table)),
      arcs_(table.item_ids.size() * levels_),
      narrow_(table.cases.size()),
      wide_(table.cases.size()) {
  for (std::uint32_t user = 0; user < table.cases.size(); ++user) {
    const Table::Case& row = table.cases[user];
    for (std::size_t i = 0; i < row.items.size(); ++i) {
      arcs_[(row.items[i] * levels_) + row.levels[i] - 1].push_back(user);
    }
  }
}

std::vector<Match> ListNet::neighbors(std::uint32_t target, std::size_t k) {
  const std::size_t largest_sum = table_.cases[target].items.size() * levels_ * levels_;
  return largest_sum <= std::numeric_limits<std::uint16_t>::max() ? search(target, k, narrow_)
                                                                  : search(target, k, wide_);
}

template <class Number>
std::vector<Match> ListNet::search(std::uint32_t target, std::size_t k,
                                   std::vector<Activation<Number>>& activations) const {
  const auto term = [](std::uint32_t value) { return static_cast<Number>(value); };
  const Table::Case& row = table_.cases[target];
  for (std::size_t i = 0; i < row.items.size(); ++i) {
    const std::uint32_t x = row.levels[i];
    for (std::uint32_t y = 1; y <= levels_; ++y) {
      const std::array<Number, 8> terms{1, term(x), term(y), term(x * x), term(y * y), term(x * y)};
      for (const std::uint32_t user : arcs_[(row.items[i] * levels_) + y - 1]) {
        auto& sums = activations[user].terms;
        for (std::size_t lane = 0; lane < terms.size(); ++lane) sums[lane] += terms[lane];
      }
    }
  }

  BestMatches best(k, totals_[target]);
  for (std::uint32_t user = 0; user < activations.size(); ++user) {
    const auto sums = std::exchange(activations[user], {}).terms;
    if (sums[0] == 0 || user == target) continue;
    best.offer(user, Sums<Number>{sums[0], sums[1], sums[2], sums[3], sums[4], sums[5]},
               totals_[user]);
  }
  return std::move(best).sorted();
}

}  // namespace cairn::bench
