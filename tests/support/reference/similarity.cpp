#include <cmath>
#include <stdexcept>

#include "tests/support/reference/formulas.hpp"

namespace cairn::test::reference {
namespace {

/// What is left of zero after rounding.
constexpr double dust = 1e-9;

Row shared_with(const Row& row, const Row& other) {
  Row shared;
  for (const auto& entry : row) {
    if (other.contains(entry.first)) shared.insert(entry);
  }
  return shared;
}

Row centred(Row row, double center) {
  for (auto& [item, value] : row) value -= center;
  return row;
}

double dot(const Row& x, const Row& y) {
  double sum = 0;
  for (const auto& [item, value] : x) sum += y.contains(item) ? value * y.at(item) : 0;
  return sum;
}

double cosine(const Row& x, const Row& y) {
  const double product = dot(x, y);
  return std::abs(product) < dust ? 0 : product / std::sqrt(dot(x, x) * dot(y, y));
}

double arc_weight(const Scale& scale, double x, double y) {
  if (x == y) return 1;
  const double distance = std::abs(x - y) / (scale.high() - scale.low());
  return distance > 0.5 ? 0 : 1 - distance;
}

double agreement(const Matrix& matrix, const Row& target, const Row& other) {
  const auto users = static_cast<double>(matrix.users().size());
  double sum = 0;
  for (const auto& [item, x] : shared_with(target, other)) {
    const auto raters = static_cast<double>(matrix.raters(item).size());
    sum +=
        std::sqrt(std::log(1 + (users / raters))) * arc_weight(matrix.scale(), x, other.at(item));
  }
  return sum / std::sqrt(static_cast<double>(other.size()) + 5);
}

double similarity(const Matrix& matrix, const Row& target, const Row& other, Similarity kind) {
  const Row x = shared_with(target, other);
  const Row y = shared_with(other, target);
  switch (kind) {
    case Similarity::agreement:
      return agreement(matrix, target, other);
    case Similarity::pearson:
      return cosine(centred(x, mean(target)), centred(y, mean(other)));
    case Similarity::pearson_pairwise:
      return cosine(centred(x, mean(x)), centred(y, mean(y)));
    case Similarity::cosine:
      return cosine(x, y);
    case Similarity::cosine_full:
      return cosine(target, other);
  }
  throw std::logic_error("no reference for this similarity");
}

}  // namespace

Answers similarities(const Matrix& matrix, const Subject& subject, const Method& method) {
  Answers similar;
  for (const auto& [user, other] : matrix.users()) {
    const auto common = static_cast<std::uint32_t>(shared_with(other.row, subject.row).size());
    if (user == subject.id || common == 0) continue;
    const double value = similarity(matrix, subject.row, other.row, method.similarity) * common /
                         (common + method.shrink);
    if (value > 0 || method.negative) similar[user] = {value, common};
  }
  return similar;
}

}  // namespace cairn::test::reference
