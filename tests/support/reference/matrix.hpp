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
  Row weights = {};  ///< Under a half-life, of the ratings that have a time.

  [[nodiscard]] double weight(const std::string& partner) const {
    return weights.contains(partner) ? weights.at(partner) : 1;
  }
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
  [[nodiscard]] Subject subject(Target target, std::optional<double> half_life = {}) const;

  [[nodiscard]] double baseline(const Subject& user, const Subject& item) const {
    return unknown_.mean + user.bias + item.bias;
  }
  /// Whether values are counts, or the like, and so none is a dislike.
  [[nodiscard]] bool is_amount() const {
    return scale_.kind() == Scale::Kind::counts || scale_.kind() == Scale::Kind::logarithmic;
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
  std::shared_ptr<std::map<std::string, Row>> days_ =
      std::make_shared<std::map<std::string, Row>>();
};

}  // namespace cairn::test::reference
