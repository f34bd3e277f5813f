#include "storage/files/assignment.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace cairn::files {

bool Assignment::may_be_grid() const {
  return input_.content != Content::catalog && columns_.size() > 2 && holds_values(1) &&
         holds_values(2) && !holds_times(2) && distinct(rows_, 0) == rows_.size();
}

void Assignment::refuse_single_column() const {
  const std::string_view cell = (layout_.header ? *layout_.header : rows_.front())[0];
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
  if (!layout_.header) {
    for (const Column role : {rating, event, time}) std::ranges::replace(columns_, role, skip);
  }
  assign_first(time, unused([&](std::size_t at) { return holds_times(at); }));
  if (!format_.weights.empty())
    return assign_first(event, unused([&](std::size_t at) { return !holds_values(at); }));
  std::ranges::replace(columns_, event, skip);
  assign_first(rating, unused([&](std::size_t at) {
                 const auto is_large = [](std::string_view cell) {
                   return std::abs(read_number(cell)) > 100;
                 };
                 return holds_values(at) && !any(rows_, at, is_large) &&
                        (!layout_.header || (is_unknown(at) && !headings_[at].names_ids()));
               }));
}

void Assignment::refuse_tie(Column role, const Places& places) {
  if (format_.weights.empty()) std::ranges::replace(columns_, event, skip);
  std::vector<Remedy> remedies;
  for (const std::size_t at : places) {
    std::ranges::replace(columns_, role, skip);
    columns_[at] = role;
    remedies.push_back(remedy("to take " + name(at), columns_));
  }
  throw invalid(fmt::format("more than one {} column", name_of(role)), remedies);
}

void Assignment::refuse_missing(Column role) {
  const std::string cause = fmt::format("no {} column", name_of(role));
  if (!layout_.header || !format_.columns.empty()) {
    throw invalid(cause, {{"if every row is one person's", {{"user", "me"}}}});
  }
  const bool in_catalog = input_.content == Content::catalog;
  const bool is_grid = !has(item) && !has(rating) && may_be_grid();
  const auto guess = [&](Column missing) {
    const auto is_free = [&](std::size_t at) {
      return is_unknown(at) && !any(rows_, at, is_fraction);
    };
    assign_first(missing,
                 unused([&](std::size_t at) { return is_free(at) && headings_[at].names_ids(); }));
    assign_first(missing, unused(is_free));
  };
  std::vector<Remedy> remedies;
  if (in_catalog) {
    if (has(title)) std::ranges::replace(columns_, title, item);
    guess(item);
    if (!has(tags)) guess(title);
    throw invalid(cause, {remedy("if this is their order", columns_)});
  }
  const std::vector<Column> known = columns_;
  const bool lacks_user = !has(user) && format_.user.empty();
  if (lacks_user) guess(user);
  guess(item);
  guess_values();
  if (has(item) && (has(user) || !lacks_user))
    remedies.push_back(remedy("if this is their order", columns_));
  if (columns_ = known; lacks_user && (has(item) || has(rating))) {
    assign_first(item, named(Meaning::title));
    guess(item);
    std::ranges::replace(columns_, event, skip);
    remedies.push_back(remedy("if every row is one person's", columns_));
    remedies.back().options.push_back({"user", "me"});
  }
  if (is_grid) remedies.push_back(grid_remedy());
  throw invalid(fmt::format("{} in {}", cause,
                            excerpt(fmt::to_string(fmt::join(layout_.header->cells, ",")))),
                remedies);
}

}  // namespace cairn::files
