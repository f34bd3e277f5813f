#include "tools/bench/rivals/list_net.hpp"

#include <span>
#include <utility>

namespace cairn::bench {

ListNet::ListNet(const Table& table)
    : table_(table),
      levels_(static_cast<std::uint32_t>(table.scale.levels())),
      totals_(totals_of(table)),
      arcs_(table.item_ids.size() * levels_),
      narrow_{terms_table<NarrowSums>(levels_), std::vector<NarrowSums>(table.cases.size())},
      wide_{terms_table<WideSums>(levels_), std::vector<WideSums>(table.cases.size())} {
  for (std::uint32_t user = 0; user < table.cases.size(); ++user) {
    const Table::Case& row = table.cases[user];
    for (std::size_t i = 0; i < row.items.size(); ++i) {
      arcs_[(row.items[i] * levels_) + row.levels[i] - 1].push_back(user);
    }
  }
}

std::vector<Match> ListNet::neighbors(std::uint32_t target, std::size_t k) {
  return fits_narrow(table_.cases[target].items.size(), levels_) ? search(target, k, narrow_)
                                                                 : search(target, k, wide_);
}

template <class Sums>
std::vector<Match> ListNet::search(std::uint32_t target, std::size_t k,
                                   Activation<Sums>& activation) {
  const std::span sums(activation.sums);
  const Table::Case& row = table_.cases[target];
  for (std::size_t i = 0; i < row.items.size(); ++i) {
    for (std::uint32_t y = 1; y <= levels_; ++y) {
      const Sums terms = activation.terms[(row.levels[i] * (levels_ + 1)) + y];
#pragma GCC unroll 4
      for (const std::uint32_t user : arcs_[(row.items[i] * levels_) + y - 1]) sums[user] += terms;
    }
  }

  BestMatches best(k, totals_[target]);
  for (std::uint32_t user = 0; user < sums.size(); ++user) {
    if (sums[user][0] != 0 && user != target) best.offer(user, sums[user], totals_[user]);
    sums[user] = Sums{};
  }
  return std::move(best).sorted();
}

}  // namespace cairn::bench
