#include "tests/support/reference/matrix.hpp"

#include <utility>

namespace cairn::test::reference {
namespace {

constexpr double bias_damping = 5;

const Row& row_or_empty(const std::map<std::string, Row>& rows, const std::string& id) {
  static const Row empty;
  return rows.contains(id) ? rows.at(id) : empty;
}

}  // namespace

double mean(const Row& row) {
  double sum = 0;
  for (const auto& [id, value] : row) sum += value;
  return sum / static_cast<double>(row.size());
}

Matrix::Matrix(Scale scale, std::span<const Rating> ratings) : scale_(std::move(scale)) {
  double sum = 0;
  for (const Rating& rating : ratings) {
    const double value = rounded(rating.value);
    users_[rating.user][rating.item] = value;
    items_[rating.item][rating.user] = value;
    sum += value;
  }
  global_mean_ = sum / static_cast<double>(ratings.size());

  for (const auto& [item, row] : items_) {
    double excess = 0;
    for (const auto& [user, value] : row) excess += value - global_mean_;
    item_biases_[item] = excess / (static_cast<double>(row.size()) + bias_damping);
  }
}

const Row& Matrix::raters(const std::string& item) const { return row_or_empty(items_, item); }

Subject Matrix::subject(Target target) const {
  Subject subject{std::string(target.user()), {}};
  if (target.profile() == nullptr) {
    subject.row = row_or_empty(users_, subject.id);
    return subject;
  }
  for (const auto& [item, value] : *target.profile()) {
    subject.row[item] = rounded(value.value_or(scale_.high()));
  }
  return subject;
}

double Matrix::baseline(const Row& user, const std::string& item) const {
  double excess = 0;
  for (const auto& [rated, value] : user) excess += value - global_mean_ - item_bias(rated);
  const double user_bias = excess / (static_cast<double>(user.size()) + bias_damping);
  return global_mean_ + user_bias + item_bias(item);
}

double Matrix::rounded(double value) const {
  return scale_.value_of(scale_.level_of(value).value());
}

double Matrix::item_bias(const std::string& item) const {
  return item_biases_.contains(item) ? item_biases_.at(item) : 0;
}

}  // namespace cairn::test::reference
