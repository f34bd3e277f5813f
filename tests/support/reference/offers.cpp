#include <algorithm>
#include <cmath>

#include "tests/support/reference/formulas.hpp"

namespace cairn::test::reference {
namespace {

double best_of(const Answers& answers) {
  double best = 0;
  for (const auto& [id, answer] : answers) best = std::max(best, answer.value);
  return best;
}

double overlap_of(const Matrix& matrix, const Subject& subject) {
  double shared = 0;
  for (const auto& [id, value] : subject.row)
    shared += static_cast<double>(matrix.item(id).row.size());
  return shared / static_cast<double>(matrix.users().size());
}

}  // namespace

std::size_t peers_wanted(const Matrix& matrix, const Subject& subject, const Method& method) {
  if (!method.widens || !method.hedged || method.similarity != Similarity::agreement ||
      matrix.users().empty())
    return method.k;
  const double overlap = overlap_of(matrix, subject);
  return method.k + static_cast<std::size_t>(700 / (1 + (overlap * overlap)));
}

Answers offers(const Matrix& matrix, const Subject& subject, const Answers& neighbors,
               const Method& method) {
  const double best = best_of(neighbors);
  const auto rated = static_cast<double>(std::ranges::count_if(
      subject.row, [&](const auto& rating) { return matrix.items().contains(rating.first); }));
  const auto users = static_cast<double>(matrix.users().size());
  const double overlap = overlap_of(matrix, subject);
  const double sharpness =
      method.sharpness.value_or(std::min(1.5 + (0.55 * std::log2(1 + overlap)), 3.5));
  Row support;
  double total = 0;
  double squares = 0;
  double offered = 0;
  for (const auto& [user, similarity] : neighbors) {
    const double weight = std::pow(similarity.value / best, sharpness);
    total += weight;
    squares += weight * weight;
    for (const auto& [item, value] : matrix.users().at(user).row) {
      support[item] += weight * matrix.preference(value);
      offered += weight;
    }
  }
  if (neighbors.empty()) return {};

  double ratings = 0;
  for (const auto& [id, item] : matrix.items()) ratings += static_cast<double>(item.row.size());
  const double trust =
      std::clamp((users - 200) / 400, 0.0, 1.0) *
      std::min(std::pow(4000 / static_cast<double>(matrix.items().size()), 2), 1.0);
  const bool hedged = method.hedged && method.similarity == Similarity::agreement;
  const double hedge = hedged ? 140 * trust * squares / total / rated / (1 + (total / 30)) /
                                    (1 + (overlap * overlap))
                              : 0;
  Answers scores;
  for (const auto& [id, item] : matrix.items()) {
    const double expected = offered / ratings * static_cast<double>(item.row.size());
    const double score = ((support[id] / std::pow(1 + expected, 0.22)) +
                          (hedge * 1.4 * std::min(matrix.preference(item.mean), 0.6))) *
                         expected / (expected + hedge);
    if (score > 0 && !subject.row.contains(id))
      scores[id] = {.value = score, .backed = support[id] > 0};
  }
  return scores;
}

Answers item_offers(const Matrix& matrix, const Subject& subject, const Method& method) {
  const Matrix turned = matrix.transposed();
  Answers scores;
  for (const auto& [id, candidate] : matrix.items()) {
    if (subject.row.contains(id)) continue;
    Answers peers = similarities(turned, candidate, method);
    Answer score{.settled = keep_nearest(peers, method)};
    for (const auto& [item, similarity] : peers) {
      if (subject.row.contains(item))
        score.value +=
            similarity.value * subject.weight(item) * matrix.preference(subject.row.at(item));
    }
    if (score.value > 0 || !score.settled) scores[id] = score;
  }
  return scores;
}

Answers blended_offers(const Answers& by_users, const Answers& by_items, double item_share) {
  Answers scores;
  const auto add = [&](const Answers& side, double share) {
    const double best = best_of(side);
    for (const auto& [id, answer] : side) {
      Answer& score = scores.try_emplace(id, Answer{.backed = false}).first->second;
      score.backed = score.backed || answer.backed;
      if (answer.value > 0) score.value += share * answer.value / best;
      score.settled = score.settled && answer.settled;
    }
  };
  add(by_users, 1 - item_share);
  add(by_items, item_share);
  return scores;
}

}  // namespace cairn::test::reference
