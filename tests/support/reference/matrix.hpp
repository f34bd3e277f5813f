#pragma once

#include <cairn/store.hpp>

#include <map>
#include <memory>
#include <span>
#include <string>

/// The formulas of docs/methods.md, written slowly and obviously. They share no code with Cairn.
namespace cairn::test::reference {

/// Values by id.
using Row = std::map<std::string, double>;

/// A user, an item, or a visitor, who has no id.
struct Subject {
  std::string id;
  Row row;
  double mean = 0;  ///< With no ratings, the global mean.
  double deviation = 0;
  double bias = 0;
};
using Subjects = std::map<std::string, Subject>;

/// Ratings by user and by item, in the values that arithmetic uses.
class Matrix {
 public:
  Matrix(Scale scale, std::span<const Rating> ratings);

  /// Users and items change places, and keep their biases. A formula written for users then
  /// serves for items.
  [[nodiscard]] Matrix transposed() const;
  [[nodiscard]] bool is_transposed() const { return transposed_; }

  [[nodiscard]] const Scale& scale() const { return scale_; }
  [[nodiscard]] const Subjects& users() const { return *users_; }
  [[nodiscard]] const Subjects& items() const { return *items_; }
  /// An unknown one has no ratings.
  [[nodiscard]] const Subject& item(const std::string& id) const;
  [[nodiscard]] Subject subject(Target target) const;

  [[nodiscard]] double baseline(const Subject& user, const Subject& item) const {
    return unknown_.mean + user.bias + item.bias;
  }
  [[nodiscard]] double preference(double value) const;

 private:
  /// Its bias is what the biases of `partners` leave over.
  [[nodiscard]] Subject described(std::string id, Row row, const Subjects& partners) const;
  [[nodiscard]] double rounded(double value) const;

  Scale scale_;
  bool transposed_ = false;
  Subject unknown_;
  std::shared_ptr<const Subjects> users_, items_;
};

}  // namespace cairn::test::reference
