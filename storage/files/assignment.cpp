#include "storage/files/assignment.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace cairn::files {

bool Assignment::may_be_grid() const {
  return input.content != Content::catalog && roles.size() > 2 && holds_values(1) &&
         holds_values(2) && !holds_times(2) && distinct(rows, 0) == rows.size();
}

void Assignment::refuse_single_column() const {
  const std::string_view cell = (layout.header ? *layout.header : rows.front())[0];
  const std::size_t sign = cell.find_first_of(":~^#/\x01\x1f");
  std::vector<Remedy> remedies;
  if (sign != std::string_view::npos) {
    remedies.push_back(
        {"if that sign separates the columns", {{"separator", std::string(1, cell[sign])}}});
  }
  throw invalid(
      fmt::format("{} is a single column; remove the first row if it is a title", excerpt(cell)),
      remedies);
}

void Assignment::guess_values() {
  if (!layout.header) {
    for (const Column role : {rating, event, time}) std::ranges::replace(roles, role, skip);
  }
  assign_first(time, unused([&](std::size_t at) { return holds_times(at); }));
  if (!options.weights.empty())
    return assign_first(event, unused([&](std::size_t at) { return !holds_values(at); }));
  std::ranges::replace(roles, event, skip);
  assign_first(rating, unused([&](std::size_t at) {
                 const auto is_large = [](std::string_view cell) {
                   return std::abs(read_number(cell)) > 100;
                 };
                 return holds_values(at) && !any(rows, at, is_large) &&
                        (!layout.header || (is_unknown(at) && !headings[at].names_ids()));
               }));
}

void Assignment::refuse_tie(Column role, const Places& places) {
  if (options.weights.empty()) std::ranges::replace(roles, event, skip);
  std::vector<Remedy> remedies;
  for (const std::size_t at : places) {
    std::ranges::replace(roles, role, skip);
    roles[at] = role;
    remedies.push_back(remedy("to take " + name(at), roles));
  }
  throw invalid(fmt::format("more than one {} column", name_of(role)), remedies);
}

void Assignment::refuse_missing(Column role) {
  const std::string cause = fmt::format("no {} column", name_of(role));
  if (!layout.header || !options.columns.empty()) {
    throw invalid(cause, {{"if every row is one person's", {{"user", "me"}}}});
  }
  const bool in_catalog = input.content == Content::catalog;
  const bool is_grid = !has(item) && !has(rating) && may_be_grid();
  const auto guess = [&](Column missing) {
    const auto is_free = [&](std::size_t at) {
      return is_unknown(at) && !any(rows, at, is_fraction);
    };
    assign_first(missing,
                 unused([&](std::size_t at) { return is_free(at) && headings[at].names_ids(); }));
    assign_first(missing, unused(is_free));
  };
  std::vector<Remedy> remedies;
  if (in_catalog) {
    if (has(title)) std::ranges::replace(roles, title, item);
    guess(item);
    if (!has(tags)) guess(title);
    throw invalid(cause, {remedy("if this is their order", roles)});
  }
  const std::vector<Column> known = roles;
  const bool lacks_user = !has(user) && options.user.empty();
  if (lacks_user) guess(user);
  guess(item);
  guess_values();
  if (has(item) && (has(user) || !lacks_user))
    remedies.push_back(remedy("if this is their order", roles));
  if (roles = known; lacks_user && (has(item) || has(rating))) {
    assign_first(item, named(Meaning::title));
    guess(item);
    std::ranges::replace(roles, event, skip);
    remedies.push_back(remedy("if every row is one person's", roles));
    remedies.back().options.push_back({"user", "me"});
  }
  if (is_grid) remedies.push_back(grid_remedy());
  throw invalid(
      fmt::format("{} in {}", cause, excerpt(fmt::to_string(fmt::join(layout.header->cells, ",")))),
      remedies);
}

}  // namespace cairn::files
