#include "storage/files/row_reader.hpp"

#include "storage/files/grid.hpp"
#include "storage/files/headings.hpp"

#include <fmt/format.h>
#include <lzma.h>

#include <algorithm>
#include <cmath>

namespace cairn::files {

RowReader::RowReader(const Input& input)
    : input_(input),
      format_(input.format),
      table_(input),
      records_(table_.records()),
      file_(table_.summary()),
      values_(input, table_.layout().separator) {
  if (!file_.columns.empty()) find_columns();
  const Sample sample = table_.layout().rows;
  users_ = IdReader(input, records_, sample, user_at_.value_or(0));
  items_ = IdReader(input, records_, sample, item_at_);
  const Scale* scale = input.scale;
  const bool counts_rows =
      format_.adds() || (input.content == Content::test_ratings && scale != nullptr &&
                         scale->kind() == Scale::Kind::counts);
  if (scale != nullptr && !counts_rows && (!sample.empty() || !file_.header.empty()))
    require_ratings(file_, *scale);
}

void RowReader::find_columns() {
  columns_found_ = file_.columns.size();
  user_at_ = position_of(Column::user, file_.columns);
  item_at_ = *position_of(Column::item, file_.columns);
  rating_at_ = position_of(Column::rating, file_.columns);
  event_at_ = position_of(Column::event, file_.columns);
  if (rating_at_) values_.learn(table_.layout().rows, *rating_at_);
  if (time_at_) return;
  time_at_ = position_of(Column::time, file_.columns);
  if (!time_at_) return;
  times_ = TimeReader(format_.date_order, format_.columns.empty() && !file_.header.empty() &&
                                              Heading(file_.header[*time_at_]).names_dates());
  times_.learn(table_.layout().rows, *time_at_);
}

FileSummary RowReader::visit_all(const RowVisitor& visit) {
  if (input_.has_columns()) {
    table_.each_record([&] { visit_row(visit); });
  } else if (input_.has_lists()) {
    table_.each_record([&] { visit_list(visit); });
  } else {
    visit_grid(visit);
  }
  return file_;
}

RowText RowReader::text() const {
  const Fields cells = Fields(cell_text_).first(format_.matrix ? 3 : 2);
  return {.fields = input_.has_columns() ? records_.fields() : cells,
          .finished = records_.finished() || !is_last_cell_,
          .follows_bad = file_.bad > 0};
}

void RowReader::visit_row(const RowVisitor& visit) {
  const Fields fields = table_.cells();
  if (columns_found_ != file_.columns.size()) find_columns();
  if (!format_.missing.empty() && rating_at_ && values_.is_missing(fields[*rating_at_]))
    return skip_row();
  const double weight = event_at_ ? weight_at(*event_at_) : 1;
  // Such an event, a search for one, need not have an item.
  if (weight == 0) return hand_over({.user = {}, .item = {}, .value = 0}, visit);
  if (format_.skip_missing_ids &&
      (items_.is_missing(fields[item_at_]) || (user_at_ && users_.is_missing(fields[*user_at_])))) {
    return skip_row();
  }
  Row row{.user = user_at_ ? id_at(*user_at_, users_) : format_.user,
          .item = id_at(item_at_, items_),
          .value = weight};
  if (rating_at_) row.value *= value_at(*rating_at_);
  if (time_at_ && !fields[*time_at_].empty()) read_time(*time_at_, row);
  hand_over(row, visit);
}

void RowReader::visit_grid(const RowVisitor& visit) {
  Grid grid(table_);
  table_.each_record([&] {
    const Fields cells = grid.row();
    if (format_.skip_missing_ids && users_.is_missing(cells[0])) return skip_row();
    for (std::size_t at = 1; at < cells.size(); ++at) {
      if (Grid::is_gap(cells[at]) || values_.is_missing(cells[at])) continue;
      cell_text_ = {cells[0], grid.item(at), cells[at]};
      is_last_cell_ = at + 1 == records_.fields().size();
      rating_at_ = at;
      table_.attempt([&] {
        hand_over({.user = id_at(0, users_),
                   .item = without_apostrophe(grid.item(at)),
                   .value = value_at(at)},
                  visit);
      });
    }
  });
}

void RowReader::visit_list(const RowVisitor& visit) {
  const Fields cells = records_.fields();
  std::string basket;
  const auto hash = [&](std::string_view text) {
    basket_hash_ =
        lzma_crc32(reinterpret_cast<const std::uint8_t*>(text.data()), text.size(), basket_hash_);
  };
  if (format_.baskets) {
    // A hash of what came before keeps the baskets of two files apart, and is the same on a rerun.
    hash(cells[0]);
    basket = fmt::format("basket-{}-{:08x}", ++baskets_, basket_hash_);
    std::ranges::for_each(cells, hash);
  } else if (format_.skip_missing_ids && users_.is_missing(cells[0])) {
    return skip_row();
  }
  const std::string_view user = format_.baskets ? basket : id_at(0, users_);
  for (std::size_t at = format_.baskets ? 0 : 1; at < cells.size(); ++at) {
    // Short lines are often padded to the length of the longest.
    if (items_.is_missing(cells[at])) continue;
    cell_text_ = {user, cells[at]};
    is_last_cell_ = at + 1 == cells.size();
    table_.attempt([&] { hand_over({.user = user, .item = id_at(at, items_)}, visit); });
  }
}

void RowReader::skip_row() {
  ++file_.rows;
  ++file_.skipped;
}

void RowReader::hand_over(const Row& row, const RowVisitor& visit) {
  try {
    visit(row);
  } catch (const BadInput&) {
    throw;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::invalid_input) throw;
    if (rating_at_ && input_.scale != nullptr && !input_.scale->level_of(row.value)) {
      if (row.value >= 0 || !has_amounts()) throw fault_at(*rating_at_, error);
      throw fault_at(*rating_at_,
                     invalid(error.cause(), {{"if it is a return", {{"add", "true"}}}}));
    }
    throw records_.fault(fmt::format("{}, in {}", error.cause(), excerpt(text().fields)),
                         error.remedies());
  }
  if (adds_nothing(row, format_)) return skip_row();
  ++file_.rows;
  if (!row.time) return;
  file_.first_time = std::min(*row.time, file_.first_time.value_or(latest_time));
  file_.last_time = std::max(*row.time, file_.last_time.value_or(earliest_time));
}

inline std::string_view RowReader::id_at(std::size_t at, const IdReader& ids) const {
  const std::string_view id = ids.read(records_.fields()[at]);
  if (id.empty()) throw fault_at(at, ids.why_not(records_.fields()[at]));
  return id;
}

inline double RowReader::value_at(std::size_t at) {
  const double value = values_.read(records_.fields()[at]);
  if (std::isnan(value)) refuse_value(at);
  return value;
}

void RowReader::refuse_value(std::size_t at) const {
  const std::string_view text = records_.fields()[at];
  const Error error = values_.why_not(text);
  if (values_.in_doubt(text)) throw records_.at_line(in_column(at, error));
  const bool may_count = input_.scale == nullptr || input_.scale->kind() == Scale::Kind::counts;
  const auto is_word = [&](std::string_view cell) { return !is_value(cell, input_.scale); };
  if (may_count && input_.has_columns() && file_.bad == 0 &&
      mostly(table_.layout().rows, at, is_word)) {
    throw fault_at(at, invalid(error.cause(), count_events(table_.layout(), file_.columns, at)));
  }
  throw fault_at(at, error);
}

double RowReader::weight_at(std::size_t at) const {
  const std::string_view event = records_.fields()[at];
  const auto found = format_.weights.find(event);
  if (found != format_.weights.end()) return found->second;
  std::string weights;
  for (const auto& [known, weight] : format_.weights)
    weights += fmt::format("{}={},", known, weight);
  throw fault_at(at, invalid(fmt::format("the event {} has no weight", excerpt(event)),
                             {{"to skip it, or with another weight to count it",
                               {{"weights", fmt::format("{}{}=0", weights, event)}}}}));
}

void RowReader::read_time(std::size_t at, Row& row) {
  const std::string_view text = records_.fields()[at];
  if (times_.read(text, row)) return;
  row.time.reset();
  if (is_null(text) || values_.is_missing(text)) return;
  if (times_.in_doubt()) {
    throw records_.at_line(in_column(
        at, invalid(fmt::format("{} is not a time until its order is known", excerpt(text)),
                    {{"if the day comes first", {{"dates", "day-first"}}},
                     {"if the month does", {{"dates", "month-first"}}}})));
  }
  const auto is_unreadable = [&](std::string_view cell) {
    return !TimeReader(times_).read(cell, row);
  };
  if (file_.bad == 0 && mostly(table_.layout().rows, at, is_unreadable))
    table_.expect_many_bad_rows();
  std::vector<Column> untimed = file_.columns;
  untimed[at] = Column::skip;
  throw fault_at(at,
                 invalid(fmt::format("{} is not a time: an epoch time, or a date such as "
                                     "2024-01-31 or in this file's order of day and month",
                                     excerpt(text)),
                         {name_columns("to ignore that column", untimed, !file_.header.empty())}));
}

Error RowReader::in_column(std::size_t at, const Error& error) const {
  if (input_.has_lists()) return error.at(fmt::format("column {}", at + 1));
  const Column in_grid = at == 0 ? Column::user : Column::rating;
  return error.at(
      fmt::format("column {} ({})", at + 1, name_of(format_.matrix ? in_grid : file_.columns[at])));
}

BadRow RowReader::fault_at(std::size_t at, const Error& error) const {
  return records_.fault(in_column(at, error).cause(), error.remedies());
}

void require_ratings(const FileSummary& file, const Scale& scale) {
  if (scale.kind() == Scale::Kind::unary || file.matrix ||
      position_of(Column::rating, file.columns))
    return;
  std::vector<Remedy> remedies;
  if (scale.kind() == Scale::Kind::counts)
    remedies.push_back({"to count its rows", {{"add", "true"}}});
  throw invalid(fmt::format("{} has no rating column, which the scale {} needs", file.name,
                            scale.to_string()),
                remedies);
}

}  // namespace cairn::files
