#pragma once

#include "tools/python/arguments.hpp"

#include <array>
#include <charconv>
#include <span>

// Columns that are made under the GIL and read without it. cairn._columns first turns whatever was
// given into a list, or a contiguous array of 64-bit numbers.

namespace cairn::python {

inline py::object prepared(const char* preparation, py::handle column, std::string_view name) {
  return py::module_::import("cairn._columns").attr(preparation)(column, name);
}

template <class Number>
std::span<const Number> numbers_in(const py::buffer_info& array) {
  return {static_cast<const Number*>(array.ptr), static_cast<std::size_t>(array.size)};
}

class IdColumn {
 public:
  /// `side` is "user" or "item".
  IdColumn(py::handle column, const std::string& side) {
    const py::object ids = prepared("ids", column, side);
    if (!py::isinstance<py::list>(ids)) {
      integers_ = py::buffer(ids).request();
      is_signed_ = std::string(py::str(ids.attr("dtype").attr("kind"))) == "i";
      size_ = static_cast<std::size_t>(integers_.size);
      return;
    }
    const std::string what = "the " + side + " id";
    for (const py::handle id : ids) {
      in_row(size_++, [&] { text_ += id_of(id, what); });
      bounds_.push_back(text_.size());
    }
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  /// The view is valid until the next call.
  std::string_view operator[](std::size_t row) {
    if (integers_.ptr == nullptr) {
      return std::string_view(text_).substr(bounds_[row], bounds_[row + 1] - bounds_[row]);
    }
    return is_signed_ ? decimal<std::int64_t>(row) : decimal<std::uint64_t>(row);
  }

 private:
  template <class Integer>
  std::string_view decimal(std::size_t row) {
    const Integer id = numbers_in<Integer>(integers_)[row];
    return {digits_.data(), std::to_chars(digits_.begin(), digits_.end(), id).ptr};
  }

  std::size_t size_ = 0;
  py::buffer_info integers_;
  bool is_signed_ = false;
  std::array<char, 20> digits_{};
  std::string text_;
  std::vector<std::size_t> bounds_ = {0};
};

class NumberColumn {
 public:
  /// `read` makes a number of each element of a list.
  template <class Read>
  NumberColumn(const py::object& column, Read read) {
    if (!py::isinstance<py::list>(column)) {
      array_ = py::buffer(column).request();
      numbers_ = numbers_in<double>(array_);
      return;
    }
    for (const py::handle element : column) {
      read_.push_back(in_row(read_.size(), [&] { return read(element); }));
    }
    numbers_ = read_;
  }

  [[nodiscard]] std::size_t size() const { return numbers_.size(); }
  double operator[](std::size_t row) const { return numbers_[row]; }

 private:
  py::buffer_info array_;
  std::vector<double> read_;
  std::span<const double> numbers_;
};

inline void require_rows(const IdColumn& users, std::size_t rows, std::string_view name) {
  if (rows == users.size()) return;
  refuse("users has " + std::to_string(users.size()) + " rows, but " + std::string(name) + " has " +
         std::to_string(rows));
}

}  // namespace cairn::python
