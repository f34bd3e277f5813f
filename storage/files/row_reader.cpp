// Turns records into rows: the public read_ calls.

#include <cairn/files.hpp>

#include "storage/files/cells.hpp"
#include "storage/files/dates.hpp"
#include "storage/files/grid.hpp"
#include "storage/files/headings.hpp"
#include "storage/files/row_stream.hpp"
#include "storage/files/table.hpp"
#include "storage/files/values.hpp"
#include "storage/write/checks.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace cairn {
namespace files {
namespace {

class RowReader {
 public:
  explicit RowReader(const Input& input)
      : table_(input),
        records_(table_.records()),
        file_(table_.summary()),
        scale_(input.scale),
        format_(input.format),
        values_(scale_, format_, records_.separator()),
        dates_(format_.date_order) {
    if (scale_ != nullptr && !format_.adds()) require_ratings(file_, *scale_);
  }

  FileSummary visit_all(const RowVisitor& visit) {
    if (!file_.matrix) {
      table_.each_record([&] { visit_row(visit); });
      return file_;
    }
    Grid grid(table_);
    table_.each_record([&] {
      const Fields cells = grid.row();
      for (std::size_t at = 1; at < cells.size(); ++at) {
        if (Grid::is_gap(cells[at]) || values_.is_missing(cells[at])) continue;
        grid_text_ = {cells[0], grid.item(at), cells[at]};
        rating_at_ = at;
        table_.attempt([&] {
          hand_over({.user = id_at(0), .item = read_id(grid.item(at)), .value = value_at(at)},
                    visit);
        });
      }
    });
    grid.finish();
    return file_;
  }

  [[nodiscard]] RowText text() const {
    return {.fields = file_.matrix ? Fields(grid_text_) : records_.fields(),
            .finished = records_.finished()};
  }

 private:
  void place_columns() {
    placed_ = file_.columns.size();
    user_at_ = *position_of(Column::user, file_.columns);
    item_at_ = *position_of(Column::item, file_.columns);
    rating_at_ = position_of(Column::rating, file_.columns);
    time_at_ = position_of(Column::time, file_.columns);
    event_at_ = position_of(Column::event, file_.columns);
    has_dates_ = time_at_ && format_.columns.empty() && !file_.header.empty() &&
                 names_dates(file_.header[*time_at_]);
  }

  void visit_row(const RowVisitor& visit) {
    const Fields fields = table_.cells();
    if (placed_ != file_.columns.size()) place_columns();
    if (!format_.missing.empty() && rating_at_ && values_.is_missing(fields[*rating_at_])) {
      ++file_.rows;
      ++file_.skipped;
      return;
    }
    const double weight = event_at_ ? weight_at(*event_at_) : 1;
    // Such an event, a search for one, need not have an item.
    if (weight == 0) return hand_over({.user = {}, .item = {}, .value = 0}, visit);
    Row row{.user = id_at(user_at_), .item = id_at(item_at_), .value = weight};
    if (rating_at_) row.value *= value_at(*rating_at_);
    if (time_at_ && !fields[*time_at_].empty()) row.time = time_at(*time_at_);
    if (file_.rows < 2) refuse_unknown_header(row);
    hand_over(row, visit);
  }

  void hand_over(const Row& row, const RowVisitor& visit) {
    try {
      visit(row);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::invalid_input) throw;
      throw BadRow(Error(error.kind(), blame(row, error.cause()).cause(), error.remedies()));
    }
    ++file_.rows;
    if (adds_nothing(row, format_)) ++file_.skipped;
  }

  // With no rating to fail as a number, unusual names would pass for a user and an item.
  void refuse_unknown_header(const Row& row) {
    if (rating_at_ || time_at_ || format_.header || !file_.header.empty()) return;
    const auto is_word = [](std::string_view id) {
      return id.find_first_of("0123456789") == std::string_view::npos;
    };
    if (file_.rows == 0) {
      began_with_words_ = is_word(row.user) && is_word(row.item);
    } else if (began_with_words_ && !std::isnan(read_number(row.user) + read_number(row.item))) {
      throw records_.refusal(
          "this row has numbers where the first has words; give --header and --columns if that is "
          "a header, or else --no-header");
    }
  }

  [[nodiscard]] std::string_view id_at(std::size_t at) const {
    const std::string_view text = records_.fields()[at];
    if (text.empty()) throw fault_at(at, "the id is empty (\"\")");
    if (!records_.is_json()) return read_id(text);
    if (text == nested_json) throw fault_at(at, "the id is not a string or a number");
    return text;
  }

  double value_at(std::size_t at) {
    const double value = values_.read(records_.fields()[at]);
    if (std::isnan(value)) refuse_value(at);
    return value;
  }

  [[noreturn]] void refuse_value(std::size_t at) const {
    const std::string_view text = records_.fields()[at];
    if (values_.in_doubt(text)) throw records_.refusal(in_column(at, values_.why_not(text)));
    throw fault_at(
        at,
        values_.why_not(text) +
            (may_be_header() ? "; if this row is a header, give --columns, or --matrix for a grid"
                             : ""));
  }

  [[nodiscard]] double weight_at(std::size_t at) const {
    const std::string_view event = records_.fields()[at];
    const auto found = format_.weights.find(event);
    if (found != format_.weights.end()) return found->second;
    throw fault_at(at,
                   fmt::format("the event {} has no weight; give it one in --weights, or 0 to "
                               "skip it{}",
                               excerpt(event),
                               may_be_header() ? "; if this row is a header, give --header" : ""));
  }

  [[nodiscard]] bool may_be_header() const { return file_.rows == 0 && file_.header.empty(); }

  std::optional<Time> time_at(std::size_t at) {
    const std::string_view text = records_.fields()[at];
    // Under "date", a small number is 20240131 or a spreadsheet's day, and no moment of the 1970s.
    const auto epoch = read_time(text);
    if (epoch && (!has_dates_ || *epoch >= least_epoch_time)) return epoch;
    if (is_null(text) || values_.is_missing(text)) return {};
    if (const auto time = dates_.read(text)) return time;
    if (dates_.in_doubt()) {
      throw records_.refusal(
          in_column(at, fmt::format("{} is not a time until its order is known; give --dates "
                                    "day-first or --dates month-first",
                                    excerpt(text))));
    }
    throw fault_at(at, fmt::format("{} is not a time in epoch seconds or milliseconds, or a date "
                                   "such as 2024-01-31 or in this file's order of day and month; "
                                   "a - in --columns skips a column",
                                   excerpt(text)));
  }

  /// Finds the column to blame for a row that the visitor refused.
  [[nodiscard]] BadRow blame(const Row& row, std::string_view reason) const {
    if (rating_at_ && scale_ != nullptr && !scale_->level_of(row.value)) {
      return fault_at(*rating_at_, reason);
    }
    return records_.fault(fmt::format("{}, in {}", reason, excerpt(text().fields)));
  }

  [[nodiscard]] std::string in_column(std::size_t at, std::string_view message) const {
    return fmt::format("column {} ({}): {}", at + 1,
                       name_of(file_.matrix ? Column::rating : file_.columns[at]), message);
  }

  [[nodiscard]] BadRow fault_at(std::size_t at, std::string_view message) const {
    return records_.fault(in_column(at, message));
  }

  Table table_;
  const RecordReader& records_;
  FileSummary& file_;
  const Scale* scale_;
  const FileFormat& format_;
  ValueReader values_;
  DateReader dates_;
  std::size_t placed_ = 0;  ///< How many columns there were when these were found.
  std::size_t user_at_ = 0;
  std::size_t item_at_ = 0;
  std::optional<std::size_t> rating_at_;
  std::optional<std::size_t> time_at_;
  std::optional<std::size_t> event_at_;
  bool has_dates_ = false;
  bool began_with_words_ = false;
  std::array<std::string_view, 3> grid_text_;
};

void check_ids(const Row& row) {
  storage::check_id(storage::Side::users, row.user);
  storage::check_id(storage::Side::items, row.item);
}

FileSummary visit_ratings(const std::filesystem::path& file, const RowVisitor& visit,
                          const std::optional<Scale>& scale, const FileFormat& format) {
  const Input input{.file = file, .format = format, .scale = scale ? &*scale : nullptr};
  RowReader reader(input);
  if (!format.adds()) return reader.visit_all(visit);
  return reader.visit_all([&](const Row& row) {
    if (!adds_nothing(row, format)) visit(row);
  });
}

}  // namespace

FileSummary stream_ratings(const std::filesystem::path& file, const Scale& scale,
                           const FileFormat& format, Unfinished unfinished, const AwaitInput& await,
                           const std::function<void(const Row&, const RowText&)>& visit) {
  const Input input{
      .file = file, .format = format, .scale = &scale, .unfinished = unfinished, .await = await};
  RowReader reader(input);
  return reader.visit_all([&](const Row& row) { visit(row, reader.text()); });
}

}  // namespace files

FileSummary read_ratings(const std::filesystem::path& file, const RowVisitor& visit,
                         const std::optional<Scale>& scale, const FileFormat& format) {
  const auto check_and_visit = [&](const Row& row) {
    files::check_ids(row);
    visit(row);
  };
  return files::visit_ratings(file, check_and_visit, scale, format);
}

FileSummary read_ratings(const std::filesystem::path& file, Bulk& bulk,
                         const std::optional<Scale>& scale, const FileFormat& format) {
  const auto add = [&](const Row& row) { bulk.add(row.user, row.item, row.value, row.time); };
  return files::visit_ratings(file, add, scale, format);
}

std::vector<Pair> read_pairs(const std::filesystem::path& file, const FileFormat& format,
                             FileSummary& summary) {
  std::vector<Pair> pairs;
  const files::Input input{.file = file, .format = format, .content = files::Content::pairs};
  summary = files::RowReader(input).visit_all([&](const Row& row) {
    files::check_ids(row);
    pairs.push_back({.user = std::string(row.user), .item = std::string(row.item)});
  });
  return pairs;
}

std::vector<Pair> read_pairs(const std::filesystem::path& file, const FileFormat& format) {
  FileSummary summary;
  return read_pairs(file, format, summary);
}

}  // namespace cairn
