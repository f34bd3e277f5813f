#pragma once

#include "tools/python/records.hpp"

#include <cairn/options.hpp>

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <limits>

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

/// The columns that every table begins with: two ids and a number.
class Table {
 public:
  Table(const char* first, const char* second, const char* number) : names_{first, second, number} {
    // If NumPy is missing, say so before the work.
    numpy();
  }

 protected:
  void add_row(std::string_view first, std::string_view second, double number) {
    first_.add(first);
    second_.add(second);
    numbers_.push_back(number);
  }

  [[nodiscard]] py::dict leading_columns() const {
    py::dict columns;
    columns[names_[0]] = first_.array();
    columns[names_[1]] = second_.array();
    columns[names_[2]] = array_of(numbers_, "float64");
    return columns;
  }

 private:
  std::array<const char*, 3> names_;
  TextColumn first_, second_;
  std::vector<double> numbers_;
};

class RatingTable : public Table {
 public:
  RatingTable() : Table("user", "item", "value") {}

  void add(std::string_view user, const auto& rating) {
    constexpr Time not_a_time = std::numeric_limits<Time>::min();
    add_row(user, rating.item, rating.value);
    times_.push_back(rating.time.value_or(not_a_time));
  }

  [[nodiscard]] py::dict columns() const {
    py::dict columns = leading_columns();
    columns["time"] = array_of(times_, "datetime64[s]");
    return columns;
  }

 private:
  std::vector<Time> times_;
};

/// For one kind of answer.
class AnswerTable : public Table {
 public:
  struct Layout {
    const char *first, *second, *number;
    const char* count;  ///< Null if the answers have none.
    bool has_source;
  };

  AnswerTable(const Layout& layout, bool explained)
      : Table(layout.first, layout.second, layout.number), layout_(layout), explained_(explained) {}

  void add(std::string_view user, const Pick& pick) {
    add_answer(user, pick.item, pick.score, pick);
    sources_.add(options::name_of(pick.source));
  }

  void add(std::string_view id, const Neighbor& neighbor) {
    add_answer(id, neighbor.id, neighbor.similarity, neighbor);
    counts_.push_back(neighbor.common);
  }

  void add(const Pair& pair, const Estimate& estimate) {
    add_answer(pair.user, pair.item, estimate.value, estimate);
    counts_.push_back(estimate.neighbors);
    sources_.add(options::name_of(estimate.source));
  }

  [[nodiscard]] py::dict columns() const {
    py::dict columns = leading_columns();
    if (layout_.count != nullptr) columns[layout_.count] = array_of(counts_, "int64");
    if (layout_.has_source) columns["source"] = sources_.array();
    if (std::ranges::any_of(lags_, &Lag::has_value)) columns["lag"] = object_array_of(lags_);
    if (explained_) columns["because"] = object_array_of(explanations_);
    return columns;
  }

 private:
  void add_answer(std::string_view first, std::string_view second, double number,
                  const auto& answer) {
    add_row(first, second, number);
    lags_.push_back(answer.lag);
    if (explained_) explanations_.push_back(answer.because);
  }

  Layout layout_;
  bool explained_;
  std::vector<std::int64_t> counts_;
  TextColumn sources_;
  std::vector<Lag> lags_;
  std::vector<Explanation> explanations_;
};

}  // namespace cairn::python
