// Turns records into rows: the public read_ calls.

#include <cairn/files.hpp>

#include "storage/checks.hpp"
#include "storage/files/cells.hpp"
#include "storage/files/columns.hpp"
#include "storage/files/record_reader.hpp"
#include "storage/files/row_stream.hpp"

#include <fmt/format.h>

#include <cmath>

namespace cairn {
namespace files {
namespace {

class RowReader {
 public:
  RowReader(const std::filesystem::path& file, Content content, const std::optional<Scale>& scale,
            const FileFormat& format, Unfinished unfinished = Unfinished::read,
            const AwaitInput& await = {})
      : records_(file, format, await),
        scale_(scale ? &*scale : nullptr),
        format_(&format),
        unfinished_(unfinished),
        file_{.name = records_.name()},
        on_row_(next()) {
    if (!on_row_) return;
    file_ = recognise_columns(records_, content, scale_, format);
    if (scale && !format.adds()) require_ratings(file_, *scale);
    user_at_ = *position_of(Column::user, file_.columns);
    item_at_ = *position_of(Column::item, file_.columns);
    rating_at_ = position_of(Column::rating, file_.columns);
    time_at_ = position_of(Column::time, file_.columns);
    event_at_ = position_of(Column::event, file_.columns);
    if (!file_.header.empty()) on_row_ = next();
  }

  FileSummary visit_all(const RowVisitor& visit) {
    for (; on_row_; on_row_ = next()) {
      const Row row = read_row();
      try {
        visit(row);
      } catch (const Error& error) {
        if (error.kind() != ErrorKind::invalid_input) throw;
        throw refusal(row, error.what());
      }
      ++file_.rows;
      if (adds_nothing(row, *format_)) ++file_.skipped;
    }
    return file_;
  }

  [[nodiscard]] RowText text() const {
    return {.fields = records_.fields(), .finished = records_.finished()};
  }

 private:
  bool next() {
    if (!records_.next()) return false;
    file_.held_back = unfinished_ == Unfinished::hold_back && !records_.finished();
    return !file_.held_back;
  }

  [[nodiscard]] Row read_row() const {
    const Fields fields = records_.fields_of(file_.columns.size());
    const double weight = event_at_ ? weight_at(*event_at_) : 1;
    // Such an event, a search for one, need not have an item.
    if (weight == 0) return {.user = {}, .item = {}, .value = 0};
    Row row{.user = id_at(user_at_), .item = id_at(item_at_), .value = weight};
    if (rating_at_) row.value *= value_at(*rating_at_);
    if (time_at_ && !fields[*time_at_].empty()) row.time = time_at(*time_at_);
    return row;
  }

  [[nodiscard]] std::string_view id_at(std::size_t at) const {
    const std::string_view text = records_.fields()[at];
    if (text.empty()) throw fault_at(at, "the id is empty (\"\")");
    return read_id(text);
  }

  [[nodiscard]] double value_at(std::size_t at) const {
    const std::string_view text = records_.fields()[at];
    if (const double value = read_value(text, scale_); !std::isnan(value)) return value;
    throw fault_at(at, not_a_value(text, scale_) +
                           (may_be_header() ? "; if this row is a header, give --columns" : ""));
  }

  [[nodiscard]] double weight_at(std::size_t at) const {
    const std::string_view event = records_.fields()[at];
    const auto found = format_->weights.find(event);
    if (found != format_->weights.end()) return found->second;
    throw fault_at(at,
                   fmt::format("the event {} has no weight; give it one in --weights, or 0 to "
                               "skip it{}",
                               excerpt(event),
                               may_be_header() ? "; if this row is a header, give --header" : ""));
  }

  [[nodiscard]] bool may_be_header() const { return file_.rows == 0 && file_.header.empty(); }

  [[nodiscard]] Time time_at(std::size_t at) const {
    const std::string_view text = records_.fields()[at];
    if (const auto time = read_time(text)) return *time;
    throw fault_at(at, fmt::format("{} is not a time in epoch seconds or milliseconds; "
                                   "a - in --columns skips a column",
                                   excerpt(text)));
  }

  /// Finds the column to blame for a row that the visitor refused.
  [[nodiscard]] Error refusal(const Row& row, std::string_view reason) const {
    if (rating_at_ && scale_ != nullptr && !scale_->level_of(row.value)) {
      return fault_at(*rating_at_, reason);
    }
    return records_.fault(fmt::format("{}, in {}", reason, excerpt(records_.fields())));
  }

  [[nodiscard]] Error fault_at(std::size_t at, std::string_view message) const {
    return records_.fault(
        fmt::format("column {} ({}): {}", at + 1, name_of(file_.columns[at]), message));
  }

  RecordReader records_;
  const Scale* scale_;
  const FileFormat* format_;
  Unfinished unfinished_;
  FileSummary file_;
  bool on_row_;
  std::size_t user_at_ = 0;
  std::size_t item_at_ = 0;
  std::optional<std::size_t> rating_at_;
  std::optional<std::size_t> time_at_;
  std::optional<std::size_t> event_at_;
};

}  // namespace

FileSummary stream_ratings(const std::filesystem::path& file, const Scale& scale,
                           const FileFormat& format, Unfinished unfinished, const AwaitInput& await,
                           const std::function<void(const Row&, const RowText&)>& visit) {
  const std::optional known_scale = scale;
  RowReader reader(file, Content::ratings, known_scale, format, unfinished, await);
  return reader.visit_all([&](const Row& row) { visit(row, reader.text()); });
}

}  // namespace files

FileSummary read_ratings(const std::filesystem::path& file, const RowVisitor& visit,
                         const std::optional<Scale>& scale, const FileFormat& format) {
  files::RowReader reader(file, files::Content::ratings, scale, format);
  if (!format.adds()) return reader.visit_all(visit);
  return reader.visit_all([&](const Row& row) {
    if (!files::adds_nothing(row, format)) visit(row);
  });
}

FileSummary read_ratings(const std::filesystem::path& file, Bulk& bulk,
                         const std::optional<Scale>& scale, const FileFormat& format) {
  const auto add = [&](const Row& row) { bulk.add(row.user, row.item, row.value, row.time); };
  return read_ratings(file, add, scale, format);
}

std::vector<Pair> read_pairs(const std::filesystem::path& file, const FileFormat& format) {
  std::vector<Pair> pairs;
  files::RowReader(file, files::Content::pairs, {}, format).visit_all([&](const Row& row) {
    storage::check_id(storage::Side::users, row.user);
    storage::check_id(storage::Side::items, row.item);
    pairs.push_back({.user = std::string(row.user), .item = std::string(row.item)});
  });
  return pairs;
}

}  // namespace cairn
