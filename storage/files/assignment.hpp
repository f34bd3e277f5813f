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
struct Assignment {
  using enum Column;
  using Places = std::vector<std::size_t>;
  using ColumnTest = std::function<bool(std::size_t)>;

  Assignment(const Layout& found, const Input& source)
      : layout(found),
        input(source),
        options(source.format),
        rows(found.rows),
        roles(found.header ? found.header->cells.size() : rows.front().cells.size(), skip) {
    if (!found.header) return;
    for (const std::string& name : found.header->cells) headings.emplace_back(name);
  }

  [[nodiscard]] bool has(Column role) const { return position_of(role, roles).has_value(); }
  [[nodiscard]] std::string name(std::size_t at) const { return excerpt(layout.header->cells[at]); }
  [[nodiscard]] bool holds_times(std::size_t at) const { return mostly(rows, at, is_real_time); }
  [[nodiscard]] bool holds_values(std::size_t at) const {
    return mostly(rows, at, [&](std::string_view cell) { return is_value(cell, input.scale); });
  }

  /// The columns that have no role yet and pass a test.
  [[nodiscard]] Places unused(const ColumnTest& test) const {
    Places places;
    for (std::size_t at = 0; at < roles.size(); ++at) {
      if (roles[at] == skip && test(at)) places.push_back(at);
    }
    return places;
  }

  /// Those of them whose names have a meaning most clearly. The test applies to partial names.
  [[nodiscard]] Places named(Meaning meaning, const ColumnTest& confirms = {}) const {
    for (const Match match : {Match::usual_id, Match::usual, Match::partial}) {
      Places places = unused([&](std::size_t at) {
        return headings[at].match(meaning) == match &&
               (match != Match::partial || !confirms || confirms(at));
      });
      if (!places.empty()) return places;
    }
    return {};
  }

  void assign_first(Column role, const Places& places) {
    if (!places.empty() && !has(role)) roles[places.front()] = role;
  }

  /// Whether a column with no role has a name, and is not the row numbers.
  [[nodiscard]] bool is_unknown(std::size_t at) const {
    if (at >= layout.header->width()) return false;
    return !(at == 0 && headings[0].names_row_numbers() && distinct(rows, 0) == rows.size());
  }

  [[nodiscard]] Remedy remedy(std::string purpose, std::span<const Column> columns) const {
    return name_columns(std::move(purpose), columns, layout.header.has_value());
  }

  /// Gives the roles after the user and the item to the likeliest columns.
  void guess_values();
  [[nodiscard]] bool may_be_grid() const;
  static Remedy grid_remedy() { return {"for a grid of users by items", {{"matrix", "true"}}}; }
  [[noreturn]] void refuse_single_column() const;
  [[noreturn]] void refuse_tie(Column role, const Places& places);
  [[noreturn]] void refuse_missing(Column role);

  const Layout& layout;
  const Input& input;
  const FileFormat& options;
  Sample rows;
  std::vector<Heading> headings;
  std::vector<Column> roles;
};

}  // namespace cairn::files
