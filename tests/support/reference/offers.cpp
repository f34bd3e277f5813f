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

}  // namespace

Answers offers(const Matrix& matrix, const Subject& subject, const Answers& neighbors,
               const Method& method) {
  const double best = best_of(neighbors);
  Answers scores;
  for (const auto& [user, similarity] : neighbors) {
    const double weight = std::pow(similarity.value / best, method.sharpness);
    for (const auto& [item, value] : matrix.users().at(user).row) {
      if (subject.row.contains(item) || matrix.preference(value) == 0) continue;
      const auto raters = static_cast<double>(matrix.item(item).row.size());
      scores[item].value += weight * matrix.preference(value) / std::pow(raters + 1, 0.15);
    }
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
      Answer& score = scores[id];
      if (answer.value > 0) score.value += share * answer.value / best;
      score.settled = score.settled && answer.settled;
    }
  };
  add(by_users, 1 - item_share);
  add(by_items, item_share);
  return scores;
}

}  // namespace cairn::test::reference
