#pragma once

#include <cairn/store.hpp>

#include <map>
#include <span>
#include <string>

/// The formulas of docs/methods.md, written slowly and obviously. They share no code with Cairn.
namespace cairn::test::reference {

/// Values by id.
using Row = std::map<std::string, double>;

double mean(const Row& row);

/// A user, or a visitor, who has no id.
struct Subject {
  std::string id;
  Row row;
  double mean = 0;  ///< With no ratings, the global mean.
  double bias = 0;
};

/// Ratings by user and by item, in the values that arithmetic uses.
class Matrix {
 public:
  Matrix(Scale scale, std::span<const Rating> ratings);

  [[nodiscard]] const Scale& scale() const { return scale_; }
  [[nodiscard]] const std::map<std::string, Subject>& users() const { return users_; }
  [[nodiscard]] const std::map<std::string, Row>& items() const { return items_; }
  /// Empty for an unknown item.
  [[nodiscard]] const Row& raters(const std::string& item) const;
  [[nodiscard]] Subject subject(Target target) const;

  [[nodiscard]] double baseline(const Subject& user, const std::string& item) const;

 private:
  [[nodiscard]] Subject described(std::string id, Row row) const;
  [[nodiscard]] double rounded(double value) const;
  [[nodiscard]] double item_bias(const std::string& item) const;

  Scale scale_;
  std::map<std::string, Subject> users_;
  std::map<std::string, Row> items_;
  double global_mean_ = 0;
  Row item_biases_;
};

}  // namespace cairn::test::reference
