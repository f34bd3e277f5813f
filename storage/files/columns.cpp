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
  RoleChooser(const Layout& layout, const Input& input) : Assignment(layout, input) {}

  Roles choose() {
    const bool in_catalog = input_.content == Content::catalog;
    if (!format_.columns.empty()) {
      take_given();
    } else if (!layout_.header || numbers_its_columns(*layout_.header)) {
      choose_by_place();
    } else if (in_catalog) {
      choose_for_catalog();
    } else {
      choose_by_name();
    }
    if (layout_.header_in_doubt) {
      throw invalid(
          fmt::format("cannot tell whether {} is a header", excerpt(trimmed(rows_[0].text))),
          {name_columns("if it is", columns_, true), {"if it is data", {{"header", "false"}}}});
    }
    if (input_.content == Content::pairs) {
      for (const Column role : {rating, time, event}) std::ranges::replace(columns_, role, skip);
    }
    if (!has(item)) refuse_missing(item);
    if (!in_catalog && has(user) == !format_.user.empty()) {
      if (!has(user)) refuse_missing(user);
      throw invalid("the file has a user column", {{"to read the users from it", {{"user", {}}}}});
    }
    if (!in_catalog && input_.content != Content::pairs) check_values();
    return {.columns = columns_, .has_amounts = has_amounts_};
  }

 private:
  /// A tie is refused later, once the other roles are known and the advice can be complete.
  void assign_only(Column role, const Places& places) {
    assign_first(role, places);
    if (places.size() > 1 && !tie_) tie_.emplace(role, places);
  }

  void take_given() {
    // A header may lack the name of one column.
    if (format_.columns.size() > columns_.size() + (layout_.header ? 1 : 0)) {
      throw invalid(fmt::format("{} columns are named, but the row has {}", format_.columns.size(),
                                columns_.size()));
    }
    const std::size_t width = std::max(columns_.size(), format_.columns.size());
    columns_ = format_.columns;
    columns_.resize(width, skip);
  }

  void choose_by_place() {
    const std::size_t width = (layout_.header ? *layout_.header : rows_.front()).width();
    // Row numbers have an empty heading, or else count the rows and leave no room for a time.
    const bool is_numbered = layout_.header ? layout_.header->cells[0].empty()
                                            : width == 4 && counts_rows() && !holds_times(3);
    if (width == 1 && format_.user.empty()) refuse_single_column();
    std::size_t next = is_numbered ? 1 : 0;
    const auto place = [&](Column role) {
      if (next < columns_.size()) columns_[next++] = role;
    };
    const bool in_catalog = input_.content == Content::catalog;
    if (in_catalog) {
      for (const Column role : {item, title, tags}) place(role);
    } else {
      if (format_.user.empty()) place(user);
      place(item);
      const Column value = format_.weights.empty() ? rating : event;
      const bool time_first = holds_times(next) && !holds_times(next + 1);
      place(time_first ? time : value);
      place(time_first ? value : time);
    }
    if (is_numbered && !layout_.header) {
      throw invalid("the first column counts the rows",
                    {remedy("if it holds row numbers", columns_),
                     remedy("if it holds users", std::vector{user, item, rating, time})});
    }
    if (width <= next) return;
    if (!in_catalog) guess_values();
    std::vector<Remedy> remedies = {remedy("if this is their order", columns_)};
    if (!in_catalog && usual_width(rows_).rows < rows_.size()) remedies = read_as_lists();
    if (remedies.size() == 1 && may_be_grid()) remedies.push_back(grid_remedy());
    throw invalid(fmt::format("{} columns and no header", width), remedies);
  }

  [[nodiscard]] bool counts_rows() const {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (rows_[row][0] != std::to_string(row)) return false;
    }
    return rows_.size() >= 3;
  }

  void choose_for_catalog() {
    const auto is_key = [&](std::size_t at) { return 10 * distinct(rows_, at) > 9 * rows_.size(); };
    const auto is_id = [&](std::size_t at) {
      return headings_[at].match(Meaning::user) == Match::none &&
             (headings_[at].names_ids() || headings_[at].match(Meaning::item) >= Match::usual);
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
    assign_only(user, named(Meaning::user, [&](std::size_t) { return format_.user.empty(); }));
    assign_only(item, named(Meaning::item));
    // A release date or an average rating describes the item, and not what the user did.
    const auto describes_item = [&](std::size_t at) {
      const auto items = position_of(item, columns_);
      return items && distinct(rows_, *items) + 20 <= rows_.size() && distinct(rows_, at) > 1 &&
             distinct(rows_, *items, at) == distinct(rows_, *items);
    };
    const auto is_time = [&](std::size_t at) { return holds_times(at) && !describes_item(at); };
    const auto is_rating = [&](std::size_t at) { return holds_values(at) && !describes_item(at); };
    Places times = named(Meaning::time, is_time);
    std::ranges::stable_partition(times, is_time);
    assign_first(time, times);

    Places ratings = named(Meaning::rating, is_rating);
    if (ratings.empty() || format_.adds()) {
      const Places amounts = named(Meaning::amount, is_rating);
      has_amounts_ = ratings.empty() && !amounts.empty() && !any(rows_, amounts[0], is_fraction);
      ratings.insert(ratings.end(), amounts.begin(), amounts.end());
    }
    if (input_.content == Content::pairs) ratings.resize(std::min<std::size_t>(ratings.size(), 1));
    assign_only(rating, ratings);
    const Places events = named(Meaning::event);
    assign_first(event, events);

    if (!has(item) && (has(user) || !format_.user.empty())) choose_leftover(item, user);
    if (!has(user) && has(item) && format_.user.empty()) choose_leftover(user, item);
    if (!has(item) || (!has(user) && format_.user.empty())) return;
    assign_first(time, unused([&](std::size_t at) {
                   return is_unknown(at) && !headings_[at].names_ids() && is_time(at);
                 }));
    if (tie_) refuse_tie(tie_->first, tie_->second);
    const std::size_t items = *position_of(item, columns_);
    if (headings_[items].match(Meaning::item) == Match::none && holds_lists(items)) {
      throw invalid("the item column seems to hold lists such as A|B; give each item a row",
                    {remedy("if each cell is one id", columns_)});
    }
    if (input_.content != Content::pairs) account_for_unknown();
  }

  /// Whether several cells join, with "|", ids that other cells hold alone.
  [[nodiscard]] bool holds_lists(std::size_t at) const {
    return std::ranges::count_if(rows_, [&](const SampleRow& row) {
             const std::string_view first = row[at].substr(0, row[at].find('|'));
             return first != row[at] &&
                    any(rows_, at, [&](std::string_view cell) { return cell == first; });
           }) > 1;
  }

  /// Gives the one missing id role to the one column that could hold it, if there is just one.
  void choose_leftover(Column role, Column known) {
    const auto other = position_of(known, columns_);
    const Places fitting = unused([&](std::size_t at) {
      const bool is_title = headings_[at].match(Meaning::title) >= Match::usual;
      const bool repeats_role =
          other &&
          headings_[at].match(known == user ? Meaning::user : Meaning::item) != Match::none;
      return is_unknown(at) && !repeats_role && !(role == user && is_title) &&
             !any(rows_, at, is_fraction) && (headings_[at].names_ids() || !holds_times(at));
    });
    // Users and items cross: an item has several users. An order or a review has only one.
    const auto crosses = [&](std::size_t at) {
      return other && distinct(rows_, at, *other) > distinct(rows_, at);
    };
    Places ids = fitting;
    std::erase_if(ids, [&](std::size_t at) { return !headings_[at].names_ids(); });
    if (std::ranges::any_of(fitting, crosses)) std::erase_if(ids, std::not_fn(crosses));
    // A column whose name does not promise ids must at least stand in the usual order.
    if (fitting.size() == 1 && (!other || (fitting[0] < *other) == (role == user))) ids = fitting;
    // Two columns that never repeat are two names for one thing, as in one person's export.
    const bool never_repeat = role == user && ids.size() == 1 && rows_.size() >= 20 &&
                              distinct(rows_, ids[0]) == rows_.size() &&
                              distinct(rows_, *other) == rows_.size();
    if (ids.size() == 1 && !never_repeat) assign_first(role, ids);
  }

  /// An unknown column is never taken for the rating, but dropping one could lose the ratings.
  void account_for_unknown() {
    const bool needs_event = !format_.weights.empty();
    const Places unknown = unused([&](std::size_t at) { return is_unknown(at); });
    if (needs_event && unknown.size() == 1) assign_first(event, unknown);
    const bool is_unary = input_.scale != nullptr && input_.scale->kind() == Scale::Kind::unary;
    const auto events = position_of(event, columns_);
    if (events && !needs_event) columns_[*events] = skip;
    if (has(rating) || is_unary || needs_event) return;
    if (events) {
      if (format_.add || input_.content != Content::ratings) return;
      throw invalid(fmt::format("{} holds events, and no column holds ratings", name(*events)),
                    count_events(layout_, columns_, *events));
    }
    for (const std::size_t at : unknown) {
      if (headings_[at].names_ids()) continue;
      if (!holds_values(at)) {
        // A few words that recur may be grades, such as good and poor, or kinds of event.
        const std::size_t words = distinct(rows_, at);
        if (format_.add || words < 2 || words > 7 || 2 * words > rows_.size()) continue;
        throw invalid(
            fmt::format("{} may hold ratings, which would need an ordinal scale", name(at)),
            {remedy("if it does not", columns_)});
      }
      std::vector<Column> rated = columns_;
      rated[at] = rating;
      throw invalid(fmt::format("cannot tell whether {} is {}", name(at),
                                format_.add ? "an amount to add" : "the rating"),
                    {remedy("if it is not", columns_), remedy("if it is", rated)});
    }
  }

  void check_values() {
    const bool weighs = !format_.weights.empty();
    if (has(event) && !weighs) {
      throw invalid("an event column needs weights",
                    count_events(layout_, columns_, *position_of(event, columns_)));
    }
    if (weighs && !has(event)) {
      assign_first(event, unused([&](std::size_t at) { return !holds_values(at); }));
      throw invalid(
          "weighing events needs an event column, and there is none",
          {has(event) ? remedy("if this is their order", columns_)
                      : Remedy{"to count each row once", {{"weights", {}}, {"add", "true"}}}});
    }
    const bool may_count = input_.scale == nullptr || input_.scale->kind() == Scale::Kind::counts;
    has_amounts_ =
        has_amounts_ && may_count && !format_.adds() && input_.content == Content::ratings;
    if (!has_amounts_) return;
    const std::size_t items = *position_of(item, columns_);
    std::vector<SampleRow> identified;
    std::ranges::copy_if(rows_, std::back_inserter(identified), [&](const SampleRow& row) {
      return !is_null(row[items]) && !is_null(row[position_of(user, columns_).value_or(items)]);
    });
    if (distinct(identified, position_of(user, columns_).value_or(items), items) <
        identified.size()) {
      throw repeated_amounts(columns_);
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
