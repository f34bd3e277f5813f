#pragma once

#include "storage/files/input.hpp"
#include "storage/files/layout.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cairn::files {

/// What each column of a file holds.
struct Roles {
  std::vector<Column> columns = {};
  /// The ratings are whole amounts such as quantities, so a repeated pair needs a rule.
  bool has_amounts = false;
};

/// Decides from the format or else from the header and the sample's values. Where it would have to
/// guess, it throws an Error whose remedies are the likely readings.
Roles choose_roles(const Layout& layout, const Input& input);

/// The remedy of naming these columns, and of saying that the file has a header if it has one.
Remedy name_columns(std::string purpose, std::span<const Column> columns, bool has_header);
/// The remedies for a column of events, such as "view" and "buy", in a file read as ratings.
std::vector<Remedy> count_events(const Layout& layout, std::vector<Column> columns,
                                 std::size_t events);
/// The remedies for a file whose lines differ in length.
std::vector<Remedy> read_as_lists();
/// The refusal of amounts that have a pair on several rows.
Error repeated_amounts(std::span<const Column> columns);

std::optional<std::size_t> position_of(Column column, std::span<const Column> columns);

}  // namespace cairn::files
