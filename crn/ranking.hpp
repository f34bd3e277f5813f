#pragma once

#include "crn/kernels/select.hpp"
#include "crn/net.hpp"

#include <span>
#include <vector>

namespace cairn::crn {

/// Cuts `best` to k entries by dropping those with the highest ids among the ties at `last_score`.
void cut_ties(const Net& net, Side side, std::size_t k, double last_score,
              std::vector<Scored>& best);

/// The k highest scores above `floor`, ties going to the lowest id, in no particular order.
/// `scores[i]` belongs to `numbers[i]`, or to i if there are no numbers.
template <class Scores>
void choose_best(const Net& net, Side side, const Scores& scores, std::size_t k, double floor,
                 std::vector<Scored>& best, std::span<const Number> numbers = {}) {
  k = std::min(k, scores.size());
  if (k == 0) return best.clear();
  const double last_score = select_best(scores, k, floor, best);
  if (!numbers.empty()) {
    for (Scored& entry : best) entry.number = numbers[entry.position];
  }
  if (best.size() > k) cut_ties(net, side, k, last_score, best);
}

/// Cuts `best` to its k highest scores, ties going to the lowest id.
void keep_best(const Net& net, Side side, std::size_t k, std::vector<Scored>& best);

/// Highest score first, then lowest id.
void sort_best_first(const Net& net, Side side, std::span<Scored> best);

/// Positions in `numbers`, in order of id.
std::vector<std::uint32_t> id_order_of(const Net& net, Side side, std::span<const Number> numbers);
/// Every user or item that has a rating, in id order.
std::vector<Number> known_in_id_order(const Net& net, Side side);

}  // namespace cairn::crn
