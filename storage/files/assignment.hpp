#pragma once

#include "storage/files/columns.hpp"
#include "storage/files/headings.hpp"
#include "storage/files/times.hpp"
#include "storage/files/values.hpp"

#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace cairn::files {

/// The roles that a file's columns have been given so far. columns.cpp chooses the roles, and
/// assignment.cpp guesses those that are missing, to word the advice of a refusal.
class Assignment {
 protected:
  using enum Column;
  using Places = std::vector<std::size_t>;
  using ColumnTest = std::function<bool(std::size_t)>;

  Assignment(const Layout& layout, const Input& input)
      : layout_(layout),
        input_(input),
        format_(input.format),
        rows_(layout.rows),
        columns_(layout.header ? layout.header->cells.size() : rows_.front().cells.size(), skip) {
    if (!layout.header) return;
    for (const std::string& name : layout.header->cells) headings_.emplace_back(name);
  }

  [[nodiscard]] bool has(Column role) const { return position_of(role, columns_).has_value(); }
  [[nodiscard]] std::string name(std::size_t at) const {
    return excerpt(layout_.header->cells[at]);
  }
  [[nodiscard]] bool holds_times(std::size_t at) const { return mostly(rows_, at, is_real_time); }
  [[nodiscard]] bool holds_values(std::size_t at) const {
    return mostly(rows_, at, [&](std::string_view cell) { return is_value(cell, input_.scale); });
  }

  /// The columns that have no role yet and pass a test.
  [[nodiscard]] Places unused(const ColumnTest& test) const {
    Places places;
    for (std::size_t at = 0; at < columns_.size(); ++at) {
      if (columns_[at] == skip && test(at)) places.push_back(at);
    }
    return places;
  }

  /// Those of them whose names have a meaning most clearly. The test applies to partial names.
  [[nodiscard]] Places named(Meaning meaning, const ColumnTest& confirms = {}) const {
    for (const Match match : {Match::usual_id, Match::usual, Match::partial}) {
      Places places = unused([&](std::size_t at) {
        return headings_[at].match(meaning) == match &&
               (match != Match::partial || !confirms || confirms(at));
      });
      if (!places.empty()) return places;
    }
    return {};
  }

  void assign_first(Column role, const Places& places) {
    if (!places.empty() && !has(role)) columns_[places.front()] = role;
  }

  /// Whether a column with no role has a name, and is not the row numbers.
  [[nodiscard]] bool is_unknown(std::size_t at) const {
    if (at >= layout_.header->width()) return false;
    return !(at == 0 && headings_[0].names_row_numbers() && distinct(rows_, 0) == rows_.size());
  }

  [[nodiscard]] Remedy remedy(std::string purpose, std::span<const Column> columns) const {
    return name_columns(std::move(purpose), columns, layout_.header.has_value());
  }

  /// Gives the roles after the user and the item to the likeliest columns.
  void guess_values();
  [[nodiscard]] bool may_be_grid() const;
  static Remedy grid_remedy() { return {"for a grid of users by items", {{"matrix", "true"}}}; }
  [[noreturn]] void refuse_single_column() const;
  [[noreturn]] void refuse_tie(Column role, const Places& places);
  [[noreturn]] void refuse_missing(Column role);

  const Layout& layout_;
  const Input& input_;
  const FileFormat& format_;
  Sample rows_;
  std::vector<Heading> headings_;
  std::vector<Column> columns_;
};

}  // namespace cairn::files
