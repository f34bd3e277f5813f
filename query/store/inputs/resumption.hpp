#pragma once

#include <cairn/files.hpp>

#include "query/store/inputs/bookmark.hpp"
#include "query/store/inputs/counted_logs.hpp"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cairn::query {

/// Passes on only those rows of an input that no earlier run has applied. The input is known by
/// its source name or, if it is an event log with none, by its contents.
class Resumption {
 public:
  /// Where the rows go.
  struct Destination {
    FindPosition position;
    /// Checks the row first, as check_row does.
    RowVisitor apply;
    /// Only ratings need these two, as an amount is taken back by adding its opposite. `stored`
    /// must see every row that has been applied.
    std::function<std::optional<Rating>(std::string_view user, std::string_view item)> stored = {};
    std::function<void(const Rating&)> remove = {};
  };

  Resumption(Destination destination, const std::filesystem::path& file, std::string source,
             const FileFormat& format, Scale scale);

  /// Takes the next row. The first rows of an event log are held until the log is recognised.
  /// Throws files::BadInput if the input is an earlier one, but changed.
  void take(const Row& row, const files::RowText& text);
  /// Releases the held rows because the input has paused, unless they may prove to be a repeat.
  void pause();
  /// Releases the held rows, as no more will be read. `has_ended` if there are no more.
  void release(bool has_ended = false);
  /// Also refuses an input that has ended short of where an earlier run got.
  void finish();

  /// The positions to commit with the rows that have been passed on.
  [[nodiscard]] Batch::Positions positions() const;
  /// Rows that have been passed on or passed over.
  [[nodiscard]] std::uint64_t rows() const { return read_.rows(); }
  /// Whether the rows so far are not yet known to be those of the earlier run.
  [[nodiscard]] bool is_catching_up() const { return read_.rows() < start_.rows; }
  /// Rows that were passed over.
  [[nodiscard]] std::uint64_t resumed() const { return is_catching_up() ? 0 : start_.rows; }
  /// Whether the last of them has grown since, and was applied afresh.
  [[nodiscard]] bool completed_row() const { return completed_row_; }

 private:
  struct HeldRow {
    Rating rating;
    std::vector<std::string> fields;
    bool finished;
    bool follows_bad;
  };

  void follow(const Row& row, const files::RowText& text);
  void pass_over(const Row& row, const files::RowText& text);
  /// Returns what its pair then holds.
  std::optional<Rating> take_back(const CutRow& cut, const Row& row) const;
  [[nodiscard]] CutRow cut_row(const Row& row) const;
  [[nodiscard]] files::BadInput different(const std::string& difference) const;

  Destination destination_;
  std::string source_;
  const FileFormat& format_;
  Scale scale_;
  std::string name_;
  std::uint32_t input_;
  std::optional<CountedLogs> logs_;  ///< Until the log is recognised.
  std::vector<HeldRow> held_;
  std::string log_source_;
  /// Ratings with no source are all applied again, so only a cut row is recorded, by file name.
  std::string cut_source_;
  Progress earlier_cut_;
  Progress start_;
  Bookmark read_;
  std::optional<CutRow> cut_;
  bool completed_row_ = false;
};

/// Throws what a store would at this row, so that the error can name the row's line.
void check_row(const Row& row, const FileFormat& format, const Scale& scale);

}  // namespace cairn::query
