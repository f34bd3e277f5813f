#include <algorithm>
#include <cmath>

#include "tests/support/reference/formulas.hpp"

namespace cairn::test::reference {
namespace {

double preference(const Scale& scale, double value) {
  if (scale.kind() == Scale::Kind::unary) return 1;
  return 0.2 + (0.8 * (value - scale.low()) / (scale.high() - scale.low()));
}

}  // namespace

Answers offers(const Matrix& matrix, const Subject& subject, const Answers& neighbors,
               const Method& method) {
  double best = 0;
  for (const auto& [user, similarity] : neighbors) best = std::max(best, similarity.value);

  Answers scores;
  for (const auto& [user, similarity] : neighbors) {
    const double weight = std::pow(similarity.value / best, method.sharpness);
    for (const auto& [item, value] : matrix.users().at(user).row) {
      if (subject.row.contains(item)) continue;
      const auto raters = static_cast<double>(matrix.raters(item).size());
      scores[item].value += weight * preference(matrix.scale(), value) / std::pow(raters + 1, 0.15);
    }
  }
  return scores;
}

}  // namespace cairn::test::reference
