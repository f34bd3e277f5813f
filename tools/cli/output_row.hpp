#pragma once

#include "tools/cli/results.hpp"
#include "tools/wire/json_results.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace cairn::cli {

/// Any field of a result as a cell. Whatever is not a single value becomes JSON. The cell may point
/// into `value`.
template <class Value>
Cell cell_of(const Value& value) {
  if constexpr (wire::Optional<Value>) {
    return value ? cell_of(*value) : Cell();
  } else if constexpr (std::same_as<Value, Source>) {
    return options::name_of(value);
  } else if constexpr (std::same_as<Value, std::filesystem::path>) {
    return std::string_view(value.native());
  } else if constexpr (std::unsigned_integral<Value> && !std::same_as<Value, bool>) {
    return std::uint64_t{value};
  } else if constexpr (std::is_constructible_v<Cell, const Value&>) {
    return value;
  } else {
    return JsonText{wire::as_json(value)};
  }
}

/// The keys and cells of one row of output. It borrows its text from the values that it is given.
class OutputRow {
 public:
  explicit OutputRow(Style style) : style_(style) {}

  /// A table leaves out values that are lists or objects.
  template <class Value>
  OutputRow& add(std::string_view key, const Value& value) {
    if (style_ == Style::table && (wire::Vector<Value> || wire::Described<Value>)) return *this;
    keys_.push_back(key);
    cells_.push_back(cell_of(value));
    return *this;
  }
  /// Adds every field of one of the library's results, except one that is named.
  OutputRow& add_fields(const wire::Described auto& result, std::string_view except = {}) {
    wire::for_each_key(result, [&](std::string_view key, const auto& value) {
      if (key != except) add(key, value);
    });
    return *this;
  }

  [[nodiscard]] const std::vector<std::string_view>& keys() const { return keys_; }
  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }
  void clear() {
    keys_.clear();
    cells_.clear();
  }

  /// For output that is this row alone.
  void print() const {
    Results results(style_, keys_);
    results.add(cells_);
    results.flush();
  }

 private:
  Style style_;
  std::vector<std::string_view> keys_;
  std::vector<Cell> cells_;
};

}  // namespace cairn::cli
