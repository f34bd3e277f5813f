#include "storage/files/columns.hpp"

#include "storage/files/assignment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

namespace cairn::files {
namespace {

class RoleChooser : private Assignment {
 public:
  using Assignment::Assignment;

  Roles choose() {
    const bool in_catalog = input.content == Content::catalog;
    if (!options.columns.empty()) {
      take_given();
    } else if (!layout.header || numbers_its_columns(*layout.header)) {
      choose_by_place();
    } else if (in_catalog) {
      choose_for_catalog();
    } else {
      choose_by_name();
    }
    if (layout.header_in_doubt) {
      throw invalid(
          fmt::format("cannot tell whether {} is a header", excerpt(trimmed(rows[0].text))),
          {name_columns("if it is", roles, true), {"if it is data", {{"header", "false"}}}});
    }
    if (input.content == Content::pairs) {
      for (const Column role : {rating, time, event}) std::ranges::replace(roles, role, skip);
    }
    if (!has(item)) refuse_missing(item);
    if (!in_catalog && has(user) == !options.user.empty()) {
      if (!has(user)) refuse_missing(user);
      throw invalid("the file has a user column", {{"to read the users from it", {{"user", {}}}}});
    }
    if (!in_catalog && input.content != Content::pairs) check_values();
    return {.columns = roles, .has_amounts = has_amounts_};
  }

 private:
  /// A tie is refused later, once the other roles are known and the advice can be complete.
  void assign_only(Column role, const Places& places) {
    assign_first(role, places);
    if (places.size() > 1 && !tie_) tie_.emplace(role, places);
  }

  void take_given() {
    // A header may lack the name of one column.
    if (options.columns.size() > roles.size() + (layout.header ? 1 : 0)) {
      throw invalid(fmt::format("{} columns are named, but the row has {}", options.columns.size(),
                                roles.size()));
    }
    const std::size_t width = std::max(roles.size(), options.columns.size());
    roles = options.columns;
    roles.resize(width, skip);
  }

  /// The roles of unnamed columns, of which the first is at `first`.
  [[nodiscard]] std::vector<Column> usual_order(std::size_t first) const {
    if (input.content == Content::catalog) return {item, title, tags};
    std::vector order = {user, item, options.weights.empty() ? rating : event, time};
    if (!options.user.empty()) order.erase(order.begin());
    const std::size_t third = order.size() - 2;
    if (holds_times(first + third) && !holds_times(first + third + 1))
      std::swap(order[third], order.back());
    return order;
  }

  void choose_by_place() {
    const std::size_t width = (layout.header ? *layout.header : rows.front()).width();
    // Row numbers have an empty heading, or else count the rows and leave no room for a time.
    const bool is_numbered = layout.header ? layout.header->cells[0].empty()
                                           : width == 4 && counts_rows() && !holds_times(3);
    if (width == 1 && options.user.empty()) refuse_single_column();
    std::size_t next = is_numbered ? 1 : 0;
    for (const Column role : usual_order(next)) {
      if (next < roles.size()) roles[next++] = role;
    }
    const bool in_catalog = input.content == Content::catalog;
    if (is_numbered && !layout.header) {
      throw invalid("the first column counts the rows",
                    {remedy("if it holds row numbers", roles),
                     remedy("if it holds users", std::vector{user, item, rating, time})});
    }
    if (width <= next) return;
    if (!in_catalog) guess_values();
    std::vector<Remedy> remedies = {remedy("if this is their order", roles)};
    if (!in_catalog && usual_width(rows).rows < rows.size()) remedies = read_as_lists();
    if (remedies.size() == 1 && may_be_grid()) remedies.push_back(grid_remedy());
    throw invalid(fmt::format("{} columns and no header", width), remedies);
  }

  [[nodiscard]] bool counts_rows() const {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (rows[row][0] != std::to_string(row)) return false;
    }
    return rows.size() >= 3;
  }

  void choose_for_catalog() {
    const auto is_key = [&](std::size_t at) { return 10 * distinct(rows, at) > 9 * rows.size(); };
    const auto is_id = [&](std::size_t at) {
      return headings[at].match(Meaning::user) == Match::none &&
             (headings[at].names_ids() || headings[at].match(Meaning::item) >= Match::usual);
    };
    assign_first(item, unused([&](std::size_t at) { return is_id(at) && is_key(at); }));
    assign_first(item, unused(is_id));
    assign_first(title, named(Meaning::title));
    assign_first(tags, named(Meaning::tags));
    // Other columns become fields, which would let a rating file pass for a catalogue.
    if (has(title) || has(tags) || !has(item) || named(Meaning::user).empty()) return;
    throw invalid("this looks like a rating file, with a user column and no title or tags");
  }

  void choose_by_name() {
    assign_only(user, named(Meaning::user, [&](std::size_t) { return options.user.empty(); }));
    assign_only(item, named(Meaning::item));
    // A release date or an average rating describes the item, and not what the user did.
    const auto describes_item = [&](std::size_t at) {
      const auto items = position_of(item, roles);
      return items && distinct(rows, *items) + 20 <= rows.size() && distinct(rows, at) > 1 &&
             distinct(rows, *items, at) == distinct(rows, *items);
    };
    const auto is_time = [&](std::size_t at) { return holds_times(at) && !describes_item(at); };
    const auto is_rating = [&](std::size_t at) { return holds_values(at) && !describes_item(at); };
    // A spreadsheet's day numbers are not read, but they must be refused and not ignored.
    Places times = named(Meaning::time, [&](std::size_t at) {
      return is_time(at) || mostly(rows, at, is_day_number);
    });
    std::ranges::stable_partition(times, is_time);
    assign_first(time, times);

    Places ratings = named(Meaning::rating, is_rating);
    if (ratings.empty() || options.adds()) {
      const Places amounts = named(Meaning::amount, is_rating);
      has_amounts_ = ratings.empty() && !amounts.empty() && !any(rows, amounts[0], is_fraction);
      ratings.insert(ratings.end(), amounts.begin(), amounts.end());
    }
    if (input.content == Content::pairs) ratings.resize(std::min<std::size_t>(ratings.size(), 1));
    assign_only(rating, ratings);
    const Places events = named(Meaning::event);
    assign_first(event, events);

    if (!has(item) && (has(user) || !options.user.empty())) choose_leftover(item, user);
    if (!has(user) && has(item) && options.user.empty()) choose_leftover(user, item);
    if (!has(item) || (!has(user) && options.user.empty())) return;
    assign_first(time, unused([&](std::size_t at) {
                   return is_unknown(at) && !headings[at].names_ids() && is_time(at);
                 }));
    if (tie_) refuse_tie(tie_->first, tie_->second);
    const std::size_t items = *position_of(item, roles);
    if (headings[items].match(Meaning::item) == Match::none && holds_lists(items)) {
      throw invalid("the item column seems to hold lists such as A|B; give each item a row",
                    {remedy("if each cell is one id", roles)});
    }
    if (input.content != Content::pairs) account_for_unknown();
  }

  /// Whether several cells join, with "|", ids that other cells hold alone.
  [[nodiscard]] bool holds_lists(std::size_t at) const {
    return std::ranges::count_if(rows, [&](const SampleRow& row) {
             const std::string_view first = row[at].substr(0, row[at].find('|'));
             return first != row[at] &&
                    any(rows, at, [&](std::string_view cell) { return cell == first; });
           }) > 1;
  }

  /// Gives the one missing id role to the one column that could hold it, if there is just one.
  void choose_leftover(Column role, Column known) {
    const auto other = position_of(known, roles);
    const Places fitting = unused([&](std::size_t at) {
      const bool is_title = headings[at].match(Meaning::title) >= Match::usual;
      const bool repeats_role =
          other && headings[at].match(known == user ? Meaning::user : Meaning::item) != Match::none;
      return is_unknown(at) && !repeats_role && !(role == user && is_title) &&
             !any(rows, at, is_fraction) && (headings[at].names_ids() || !holds_times(at));
    });
    // Users and items cross: an item has several users. An order or a review has only one.
    const auto crosses = [&](std::size_t at) {
      return other && distinct(rows, at, *other) > distinct(rows, at);
    };
    Places ids = fitting;
    std::erase_if(ids, [&](std::size_t at) { return !headings[at].names_ids(); });
    if (std::ranges::any_of(fitting, crosses)) std::erase_if(ids, std::not_fn(crosses));
    // A column whose name does not promise ids must at least stand in the usual order.
    if (fitting.size() == 1 && (!other || (fitting[0] < *other) == (role == user))) ids = fitting;
    // Two columns that never repeat are two names for one thing, as in one person's export.
    const bool never_repeat = role == user && ids.size() == 1 && rows.size() >= 20 &&
                              distinct(rows, ids[0]) == rows.size() &&
                              distinct(rows, *other) == rows.size();
    if (ids.size() == 1 && !never_repeat) assign_first(role, ids);
  }

  /// An unknown column is never taken for the rating, but dropping one could lose the ratings.
  void account_for_unknown() {
    const bool needs_event = !options.weights.empty();
    const Places unknown = unused([&](std::size_t at) { return is_unknown(at); });
    if (needs_event && unknown.size() == 1) assign_first(event, unknown);
    const bool is_unary = input.scale != nullptr && input.scale->kind() == Scale::Kind::unary;
    const auto events = position_of(event, roles);
    if (events && !needs_event) roles[*events] = skip;
    if (has(rating) || is_unary || needs_event) return;
    if (events) {
      if (options.add || input.content != Content::ratings) return;
      throw invalid(fmt::format("{} holds events, and no column holds ratings", name(*events)),
                    count_events(layout, roles, *events));
    }
    for (const std::size_t at : unknown) {
      if (headings[at].names_ids()) continue;
      if (!holds_values(at)) {
        // A few words that recur may be grades, such as good and poor, or kinds of event.
        const std::size_t words = distinct(rows, at);
        if (options.add || words < 2 || words > 7 || 2 * words > rows.size()) continue;
        throw invalid(
            fmt::format("{} may hold ratings, which would need an ordinal scale", name(at)),
            {remedy("if it does not", roles)});
      }
      std::vector<Column> rated = roles;
      rated[at] = rating;
      throw invalid(fmt::format("cannot tell whether {} is {}", name(at),
                                options.add ? "an amount to add" : "the rating"),
                    {remedy("if it is not", roles), remedy("if it is", rated)});
    }
  }

  void check_values() {
    const bool weighs = !options.weights.empty();
    if (has(event) && !weighs) {
      throw invalid("an event column needs weights",
                    count_events(layout, roles, *position_of(event, roles)));
    }
    if (weighs && !has(event)) {
      assign_first(event, unused([&](std::size_t at) { return !holds_values(at); }));
      throw invalid(
          "weighing events needs an event column, and there is none",
          {has(event) ? remedy("if this is their order", roles)
                      : Remedy{"to count each row once", {{"weights", {}}, {"add", "true"}}}});
    }
    const bool may_count = input.scale == nullptr || input.scale->kind() == Scale::Kind::counts;
    has_amounts_ =
        has_amounts_ && may_count && !options.adds() && input.content == Content::ratings;
    if (!has_amounts_) return;
    const std::size_t items = *position_of(item, roles);
    std::vector<SampleRow> identified;
    std::ranges::copy_if(rows, std::back_inserter(identified), [&](const SampleRow& row) {
      return !is_null(row[items]) && !is_null(row[position_of(user, roles).value_or(items)]);
    });
    if (distinct(identified, position_of(user, roles).value_or(items), items) < identified.size()) {
      throw repeated_amounts(roles);
    }
  }

  std::optional<std::pair<Column, Places>> tie_;
  bool has_amounts_ = false;
};

}  // namespace

Roles choose_roles(const Layout& layout, const Input& input) {
  return RoleChooser(layout, input).choose();
}

}  // namespace cairn::files
