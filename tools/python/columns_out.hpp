#pragma once

#include "tools/python/records.hpp"

#include <cairn/options.hpp>

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <limits>
#include <tuple>

// Results that are gathered without the GIL, and then become a dict of NumPy arrays. They pass as
// bytes, so the module is tied to no version of NumPy.

namespace cairn::python {

inline py::module_ numpy() { return py::module_::import("cairn._columns").attr("numpy")(); }

template <class Number>
py::object array_of(const std::vector<Number>& numbers, const char* dtype) {
  const py::bytearray bytes(reinterpret_cast<const char*>(numbers.data()),
                            numbers.size() * sizeof(Number));
  return numpy().attr("frombuffer")(bytes, dtype);
}

template <class Value>
py::object object_array_of(const std::vector<Value>& values) {
  return numpy().attr("fromiter")(to_python(values), "object", values.size());
}

/// Equal texts share one Python string.
class TextColumn {
 public:
  void add(std::string_view text) {
    if (rows_.empty() || distinct_[rows_.back()] != text) {
      const auto [place, is_new] =
          numbers_.try_emplace(absl::string_view(text.data(), text.size()), distinct_.size());
      if (is_new) distinct_.emplace_back(text);
      rows_.push_back(place->second);
    } else {
      rows_.push_back(rows_.back());
    }
  }

  [[nodiscard]] py::object array() const {
    return object_array_of(distinct_).attr("take")(array_of(rows_, "int64"));
  }

 private:
  absl::flat_hash_map<std::string, std::size_t> numbers_;
  std::vector<std::string> distinct_;
  std::vector<std::size_t> rows_;
};

/// One field of many answers. A field that is neither a number nor text becomes Python objects.
template <class Value>
class FieldColumn {
 public:
  void add(const Value& value) { values_.push_back(value); }

  /// None if the field is optional and no answer has it.
  [[nodiscard]] py::object array() const {
    if constexpr (std::floating_point<Value>) {
      return array_of(values_, "float64");
    } else if constexpr (is_whole) {
      return array_of(values_, "int64");
    } else {
      if constexpr (wire::Optional<Value>) {
        if (std::ranges::none_of(values_, &Value::has_value)) return py::none();
      }
      return object_array_of(values_);
    }
  }

 private:
  static constexpr bool is_whole = std::integral<Value> && !std::same_as<Value, bool>;
  std::vector<std::conditional_t<is_whole, std::int64_t, Value>> values_;
};

template <>
class FieldColumn<std::string> : public TextColumn {};

template <>
class FieldColumn<Source> : public TextColumn {
 public:
  void add(Source source) { TextColumn::add(options::name_of(source)); }
};

class RatingTable {
 public:
  /// Fails before the work, not after it, if NumPy is missing.
  RatingTable() { numpy(); }

  void add(const auto& rating) {
    constexpr Time not_a_time = std::numeric_limits<Time>::min();
    users_.add(rating.user);
    items_.add(rating.item);
    values_.push_back(rating.value);
    times_.push_back(rating.time.value_or(not_a_time));
  }

  [[nodiscard]] py::dict columns() const {
    return py::dict(py::arg("user") = users_.array(), py::arg("item") = items_.array(),
                    py::arg("value") = array_of(values_, "float64"),
                    py::arg("time") = array_of(times_, "datetime64[s]"));
  }

 private:
  TextColumn users_, items_;
  std::vector<double> values_;
  std::vector<Time> times_;
};

/// The ids that were asked about, and then a column for each field of the answers.
template <class Answer>
class AnswerTable {
 public:
  /// Fails before the work, not after it, if NumPy is missing.
  AnswerTable(std::vector<const char*> asked, const Rule& rule)
      : asked_names_(std::move(asked)), asked_(asked_names_.size()), explained_(rule.explains()) {
    numpy();
  }

  void add(std::initializer_list<std::string_view> asked, const Answer& answer) {
    for (auto column = asked_.begin(); const std::string_view id : asked) (column++)->add(id);
    for_each_column(fields_, [&](auto field, auto& column) { column.add(answer.*field.pointer); });
  }

  [[nodiscard]] py::dict columns() const {
    py::dict columns;
    for (std::size_t at = 0; at < asked_.size(); ++at)
      columns[asked_names_[at]] = asked_[at].array();
    for_each_column(fields_, [&](auto field, const auto& column) {
      const char* const name = std::string_view(field.name) == "id" ? "neighbor" : field.name;
      if (const py::object array = column.array(); !array.is_none()) columns[name] = array;
    });
    return columns;
  }

 private:
  using Fields = wire::Fields<Answer>;
  template <class Field>
  using ColumnFor = FieldColumn<wire::TypeOf<Answer, Field>>;

  void for_each_column(auto& columns, const auto& visit) const {
    boost::mp11::mp_for_each<Fields>([&]<class Field>(Field field) {
      if (std::same_as<wire::TypeOf<Answer, Field>, Explanation> && !explained_) return;
      visit(field, std::get<boost::mp11::mp_find<Fields, Field>::value>(columns));
    });
  }

  std::vector<const char*> asked_names_;
  std::vector<TextColumn> asked_;
  boost::mp11::mp_rename<boost::mp11::mp_transform<ColumnFor, Fields>, std::tuple> fields_;
  bool explained_;
};

}  // namespace cairn::python
