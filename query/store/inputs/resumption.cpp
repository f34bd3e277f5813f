#include "query/store/inputs/resumption.hpp"

#include "storage/write/checks.hpp"
#include "storage/write/counts.hpp"

#include <fmt/format.h>

#include <utility>

namespace cairn::query {

void check_row(const Row& row, const FileFormat& format, const Scale& scale) {
  if (files::adds_nothing(row, format)) return;
  storage::check_id(storage::Side::users, row.user);
  storage::check_id(storage::Side::items, row.item);
  if (format.adds()) {
    storage::check_amount(row.value);
  } else {
    storage::checked_level(scale, row.value);
  }
  storage::checked_time(row.time);
}

Resumption::Resumption(Destination destination, const std::filesystem::path& file,
                       std::string source, const FileFormat& format, Scale scale)
    : destination_(std::move(destination)),
      source_(std::move(source)),
      format_(format),
      scale_(std::move(scale)),
      name_(files::input_name(file, format.name)),
      input_(file == "-" ? 0 : static_cast<std::uint32_t>(stable_hash(file.filename().native()))) {
  if (format.adds()) logs_.emplace(destination_.position, input_);
  if (source_.empty() && !format.adds() && input_ != 0) {
    cut_source_ = fmt::format("cairn:cut/{:08x}", input_);
    earlier_cut_ = Progress::of(destination_.position(cut_source_).value_or(Position()));
  }
  if (source_.empty() || format.count_again) return;
  start_ = Progress::of(destination_.position(source_).value_or(Position()));
}

void Resumption::take(const Row& row, const files::RowText& text) {
  // A row that was left out as bad in the earlier run must not count now.
  if (logs_ || (format_.skip_bad && is_catching_up())) check_row(row, format_, scale_);
  if (!logs_) return follow(row, text);
  logs_->add(text);
  held_.push_back({{std::string(row.user), std::string(row.item), row.value, row.time},
                   {text.fields.begin(), text.fields.end()},
                   text.finished,
                   text.follows_bad});
  if (held_.size() == Progress::head_rows) release();
}

void Resumption::pause() {
  if (logs_ && (!source_.empty() || format_.count_again || !logs_->is_undecided())) release();
}

void Resumption::release(bool has_ended) {
  if (!logs_ || held_.empty()) return;
  const CountedLogs logs = *std::exchange(logs_, std::nullopt);
  const bool is_recognised = source_.empty() && !format_.count_again;
  const bool has_whole_head = held_.size() == Progress::head_rows;
  const bool may_be_chance =
      has_ended && held_.size() < CountedLogs::least_shared_rows && !held_.front().rating.time;
  CountedLogs::Log log = logs.recognised(has_whole_head || (is_recognised && !may_be_chance));
  if (!is_recognised) {
    // The log is still recorded, for a rerun that gives neither option.
  } else if (logs.resembles_edited_log()) {
    throw different(
        "shares its first rows with a log that was counted before, but is not that log or a longer "
        "one");
  } else if (!has_whole_head && log.progress.rows > held_.size()) {
    // Each of these rows has matched, and the log's record must keep its greater length.
    start_ = {.rows = held_.size()};
    log.source.clear();
  } else {
    start_ = log.progress;
  }
  log_source_ = log.source;
  for (const auto& [rating, cells, finished, follows_bad] : std::exchange(held_, {})) {
    const std::vector<std::string_view> fields(cells.begin(), cells.end());
    follow({rating.user, rating.item, rating.value, rating.time}, {fields, finished, follows_bad});
  }
}

void Resumption::finish() {
  release(true);
  if (is_catching_up()) {
    throw different(
        fmt::format("has only {} rows, where {} were applied before", read_.rows(), start_.rows));
  }
}

void Resumption::follow(const Row& row, const files::RowText& text) {
  if (is_catching_up()) return pass_over(row, text);
  if (earlier_cut_.cut && read_.rows() + 1 == earlier_cut_.rows) {
    Bookmark with_row = read_;
    with_row.add(text);
    if (with_row.compare(earlier_cut_) != Bookmark::Match::different) {
      check_row(row, format_, scale_);
      take_back(*earlier_cut_.cut, row);
      earlier_cut_.cut.reset();
    }
  }
  if (!text.finished) {
    check_row(row, format_, scale_);
    cut_ = cut_row(row);
  } else if (cut_) {
    cut_.reset();
  }
  destination_.apply(row);
  read_.add(text);
}

void Resumption::pass_over(const Row& row, const files::RowText& text) {
  if (read_.rows() + 1 < start_.rows || start_.hash.empty()) return read_.add(text);
  Bookmark with_row = read_;
  with_row.add(text);
  const Bookmark::Match match = with_row.compare(start_);
  if (match == Bookmark::Match::different) {
    throw different(
        fmt::format("does not begin with the {} rows that were applied before", start_.rows));
  }
  if (match == Bookmark::Match::completed) {
    check_row(row, format_, scale_);
    const auto restored = start_.cut ? take_back(*start_.cut, row) : std::nullopt;
    // Format 1 kept nothing to take an amount back with, so the half row's amount stands.
    completed_row_ = start_.cut || !format_.adds();
    if (!text.finished) cut_ = cut_row(row);
    if (cut_ && start_.cut &&
        cut_->user_bytes + cut_->item_bytes == start_.cut->user_bytes + start_.cut->item_bytes) {
      cut_->replaced = restored;
    }
    if (completed_row_) destination_.apply(row);
  } else if (!text.finished) {
    cut_ = start_.cut;
  }
  read_ = std::move(with_row);
}

std::optional<Rating> Resumption::take_back(const CutRow& cut, const Row& row) const {
  const Rating applied{std::string(row.user.substr(0, cut.user_bytes)),
                       std::string(row.item.substr(0, cut.item_bytes)), cut.value, cut.time};
  if (applied.user.empty() || applied.item.empty()) return {};
  if (format_.adds()) {
    destination_.apply({applied.user, applied.item, -cut.value, cut.time});
    return {};
  }
  // Whoever has rated that pair since then keeps their rating.
  if (auto stored = destination_.stored(applied.user, applied.item); stored != applied)
    return stored;
  destination_.remove(applied);
  if (cut.replaced)
    destination_.apply({applied.user, applied.item, cut.replaced->value, cut.replaced->time});
  return cut.replaced;
}

CutRow Resumption::cut_row(const Row& row) const {
  return {.user_bytes = row.user.size(),
          .item_bytes = row.item.size(),
          .value = row.value,
          .time = row.time,
          .replaced = format_.adds() ? std::nullopt : destination_.stored(row.user, row.item),
          .input = input_};
}

Batch::Positions Resumption::positions() const {
  Batch::Positions positions;
  Progress progress = read_.progress();
  progress.cut = cut_;
  if (!log_source_.empty()) positions[log_source_] = progress.position();
  progress.head.clear();
  if (!source_.empty()) positions[source_] = progress.position();
  // This record is written when a row is cut, and emptied once that row has been taken back.
  if (!cut_source_.empty() && (cut_ || (earlier_cut_.rows > 0 && !earlier_cut_.cut))) {
    positions[cut_source_] = cut_ ? progress.position() : Position();
  }
  return positions;
}

files::BadInput Resumption::different(const std::string& difference) const {
  if (source_.empty()) {
    return files::BadInput(
        files::invalid(fmt::format("{} {}, so nothing was counted. Put only its new rows in a file",
                                   name_, difference),
                       {{"to count all of its rows", {{"count-again", "true"}}}}));
  }
  return files::BadInput(files::invalid(
      fmt::format("{} is a different input from the source {}: it {}. Nothing changed", name_,
                  files::excerpt(source_), difference),
      {{"to read it from the start under a new name", {{"source", source_ + "-2"}}}}));
}

}  // namespace cairn::query
