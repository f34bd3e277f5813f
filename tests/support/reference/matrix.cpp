#include "tests/support/reference/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace cairn::test::reference {
namespace {

constexpr double bias_damping = 5;

}  // namespace

Matrix::Matrix(Scale scale, std::span<const Rating> ratings) : scale_(std::move(scale)) {
  std::map<std::string, Row> rows;
  std::map<std::string, Row> columns;
  double sum = 0;
  for (const Rating& rating : ratings) {
    const double value = rounded(rating.value);
    rows[rating.user][rating.item] = value;
    columns[rating.item][rating.user] = value;
    if (rating.time) (*days_)[rating.user][rating.item] = static_cast<double>(*rating.time) / 86400;
    sum += value;
  }
  unknown_.mean = sum / static_cast<double>(ratings.size());

  const auto describe_all = [&](std::map<std::string, Row>& all, const Subjects& partners) {
    auto subjects = std::make_shared<Subjects>();
    for (auto& [id, row] : all)
      subjects->emplace_hint(subjects->end(), id, described(id, std::move(row), partners));
    return subjects;
  };
  items_ = describe_all(columns, {});
  users_ = describe_all(rows, items());
}

Matrix Matrix::transposed() const {
  Matrix other = *this;
  std::swap(other.users_, other.items_);
  other.transposed_ = !transposed_;
  return other;
}

const Subject& Matrix::item(const std::string& id) const {
  const auto found = items().find(id);
  return found == items().end() ? unknown_ : found->second;
}

Subject Matrix::subject(Target target, std::optional<double> half_life) const {
  if (target.profile() == nullptr) {
    Subject user = transposed().item(std::string(target.user()));
    if (!half_life || !days_->contains(user.id)) return user;
    const Row& days = days_->at(user.id);
    const double newest = std::ranges::max(days | std::views::values);
    for (const auto& [item, day] : days)
      user.weights[item] = std::pow(0.5, (newest - day) / *half_life);
    return user;
  }
  Row row;
  for (const auto& [item, value, time] : *target.profile())
    row[item] = value ? rounded(*value) : scale_.high();
  return described("", row, items());
}

double Matrix::preference(double value) const {
  if (scale_.kind() == Scale::Kind::unary) return 1;
  const double place = (value - scale_.low()) / (scale_.high() - scale_.low());
  return is_amount() ? 0.2 + (0.8 * place) : place;
}

Subject Matrix::described(std::string id, Row row, const Subjects& partners) const {
  if (row.empty()) return unknown_;
  const auto count = static_cast<double>(row.size());
  double sum = 0;
  double excess = 0;
  for (const auto& [partner, value] : row) {
    const auto known = partners.find(partner);
    sum += value;
    excess += value - unknown_.mean - (known == partners.end() ? 0 : known->second.bias);
  }
  const double mean = sum / count;
  double squares = 0;
  for (const auto& [partner, value] : row) squares += (value - mean) * (value - mean);
  const double deviation = count > 1 ? std::sqrt(squares / (count - 1)) : 0;
  return {std::move(id), std::move(row), mean, deviation, excess / (count + bias_damping)};
}

double Matrix::rounded(double value) const {
  return scale_.value_of(scale_.level_of(value).value());
}

}  // namespace cairn::test::reference
