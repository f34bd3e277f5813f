#include "tests/support/reference/matrix.hpp"

#include <utility>

namespace cairn::test::reference {
namespace {

constexpr double bias_damping = 5;

}  // namespace

double mean(const Row& row) {
  double sum = 0;
  for (const auto& [id, value] : row) sum += value;
  return sum / static_cast<double>(row.size());
}

Matrix::Matrix(Scale scale, std::span<const Rating> ratings) : scale_(std::move(scale)) {
  std::map<std::string, Row> rows;
  double sum = 0;
  for (const Rating& rating : ratings) {
    const double value = rounded(rating.value);
    rows[rating.user][rating.item] = value;
    items_[rating.item][rating.user] = value;
    sum += value;
  }
  global_mean_ = sum / static_cast<double>(ratings.size());

  for (const auto& [item, row] : items_) {
    double excess = 0;
    for (const auto& [user, value] : row) excess += value - global_mean_;
    item_biases_[item] = excess / (static_cast<double>(row.size()) + bias_damping);
  }
  for (const auto& [user, row] : rows) users_[user] = described(user, row);
}

const Row& Matrix::raters(const std::string& item) const {
  static const Row nobody;
  return items_.contains(item) ? items_.at(item) : nobody;
}

Subject Matrix::subject(Target target) const {
  if (target.profile() == nullptr) {
    const std::string id(target.user());
    return users_.contains(id) ? users_.at(id) : described(id, {});
  }
  Row row;
  for (const auto& [item, value] : *target.profile())
    row[item] = rounded(value.value_or(scale_.high()));
  return described("", row);
}

double Matrix::baseline(const Subject& user, const std::string& item) const {
  return global_mean_ + user.bias + item_bias(item);
}

Subject Matrix::described(std::string id, Row row) const {
  double excess = 0;
  for (const auto& [item, value] : row) excess += value - global_mean_ - item_bias(item);
  const double bias = excess / (static_cast<double>(row.size()) + bias_damping);
  const double average = row.empty() ? global_mean_ : mean(row);
  return {std::move(id), std::move(row), average, bias};
}

double Matrix::rounded(double value) const {
  return scale_.value_of(scale_.level_of(value).value());
}

double Matrix::item_bias(const std::string& item) const {
  return item_biases_.contains(item) ? item_biases_.at(item) : 0;
}

}  // namespace cairn::test::reference
