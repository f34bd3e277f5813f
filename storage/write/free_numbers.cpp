#include "storage/write/free_numbers.hpp"

namespace cairn::storage {

using crn::Number;

bool has_many_free_numbers(const crn::Totals& totals, crn::Side side) {
  // Fewer than this cost a query nothing that can be measured.
  constexpr Number few = 256;
  const Number free = totals.limit[side] - totals.known[side];
  return free > few && free > totals.limit[side] / 8;
}

NumberMoves plan_moves(const crn::Net& net, crn::Side side) {
  const auto ratings_of = [&](Number number) {
    if (number % crn::TallyPage::size == 0) net.release();
    return static_cast<std::uint64_t>(net.tally(side, number).count);
  };
  // Below `known` there are as many free numbers as there are used ones from there on.
  const Number known = net.totals().known[side];
  NumberMoves plan{side, {}, net.limit(side)};
  std::uint64_t moved = 0;
  for (Number to = 0; to < known; ++to) {
    if (ratings_of(to) > 0) continue;
    while (plan.limit > known && ratings_of(plan.limit - 1) == 0) --plan.limit;
    if (plan.limit == known || moved >= ratings_moved_per_commit) return plan;
    moved += ratings_of(--plan.limit);
    plan.moves.push_back({plan.limit, to});
  }
  plan.limit = known;
  return plan;
}

}  // namespace cairn::storage
