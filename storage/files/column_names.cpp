// Columns as users name them, and the remedies that name them.

#include "storage/files/columns.hpp"
#include "storage/files/headings.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

namespace cairn {
namespace files {

std::optional<std::size_t> position_of(Column column, std::span<const Column> columns) {
  const auto found = std::ranges::find(columns, column);
  if (found == columns.end()) return {};
  return static_cast<std::size_t>(found - columns.begin());
}

Remedy name_columns(std::string purpose, std::span<const Column> columns, bool has_header) {
  std::vector<std::string_view> names;
  for (const Column column : columns) names.push_back(name_of(column));
  Remedy remedy{std::move(purpose), {{"columns", fmt::to_string(fmt::join(names, ","))}}};
  if (has_header) remedy.options.push_back({"header", "true"});
  return remedy;
}

std::vector<Remedy> count_events(const Layout& layout, std::vector<Column> columns,
                                 std::size_t events) {
  constexpr std::size_t most_kinds = 12;
  std::set<std::string> weights;
  for (const SampleRow& row : layout.rows) weights.insert(fmt::format("{}=1", row[events]));
  columns[events] = Column::skip;
  std::vector remedies = {
      name_columns("to count every row as 1", columns, layout.header.has_value())};
  remedies.back().options.push_back({"add", "true"});
  if (weights.empty() || weights.size() > most_kinds) return remedies;
  columns[events] = Column::event;
  remedies.push_back(
      name_columns("to give each kind of event a weight", columns, layout.header.has_value()));
  remedies.back().options.push_back({"weights", fmt::to_string(fmt::join(weights, ","))});
  return remedies;
}

std::vector<Remedy> read_as_lists() {
  return {{"if each line is a user and then items", {{"item-lists", "true"}}},
          {"if each line is a basket of items", {{"baskets", "true"}}}};
}

Error repeated_amounts(std::span<const Column> columns) {
  return invalid("a user has an amount for the same item on several rows",
                 {{"to add them up", {{"add", "true"}}},
                  name_columns("to keep only the latest", columns, false)});
}

}  // namespace files

std::string_view name_of(Column column) {
  constexpr std::array<std::string_view, 8> names = {"-",    "user",  "item",  "rating",
                                                     "time", "event", "title", "tags"};
  return names.at(static_cast<std::size_t>(column));
}

std::vector<Column> parse_columns(std::string_view text) {
  using enum Column;
  // In the order of files::Meaning.
  constexpr std::array roles = {user, item, rating, rating, time, event, title, tags};
  std::vector<Column> columns;
  for (const auto part : absl::StrSplit(std::string(text), ',')) {
    const std::string name(part);
    const files::Heading heading(name);
    Column column = skip;
    for (std::size_t at = 0; at < roles.size(); ++at) {
      if (heading.match(static_cast<files::Meaning>(at)) >= files::Match::usual)
        column = roles.at(at);
    }
    if (column == skip && name != name_of(skip)) {
      throw files::invalid(fmt::format(
          "{} is not user, item, rating, time, event, title, tags or -", files::excerpt(name)));
    }
    if (column != skip && files::position_of(column, columns)) {
      throw files::invalid(
          fmt::format("more than one {} column in {}", name_of(column), files::excerpt(text)));
    }
    columns.push_back(column);
  }
  if (files::position_of(item, columns)) return columns;
  throw files::invalid(fmt::format("no item column in {}", files::excerpt(text)));
}

}  // namespace cairn
