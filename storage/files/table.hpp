#pragma once

#include <cairn/files.hpp>

#include "storage/files/columns.hpp"
#include "storage/files/record_reader.hpp"
#include "storage/files/row_stream.hpp"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <utility>

namespace cairn::files {

/// A file to read, and how.
struct Input {
  const std::filesystem::path& file;
  const FileFormat& format;
  Content content = Content::ratings;
  const Scale* scale = nullptr;
  Unfinished unfinished = Unfinished::read;
  AwaitInput await = {};
};

/// The records below a header, each matched to the columns, and the account of them.
class Table {
 public:
  /// Reads no further than the header or, if there is none, the first row.
  explicit Table(const Input& input);

  /// Calls `take` at each record. Either of them may find it a BadRow.
  template <class Take>
  void each_record(const Take& take) {
    for (bool more = on_row_ || !summary_.header.empty(); more;) {
      attempt([&] {
        more = std::exchange(on_row_, false) || next();
        if (more) take();
      });
      if (++passed_ % progress_step == 0) report(records_.share());
    }
    if (passed_ >= progress_step) report(1);
  }

  /// Runs `action`, and notes a BadRow from it if those are to be left out.
  template <class Action>
  void attempt(const Action& action) {
    try {
      action();
    } catch (const BadRow& fault) {
      leave_out(fault);
    }
  }

  /// The current record, with a field for each column that is not skipped. Not for a grid.
  Fields cells() {
    const Fields fields = records_.fields();
    return fields.size() == plain_width_ ? fields : checked_cells();
  }

  [[nodiscard]] const RecordReader& records() const { return records_; }
  [[nodiscard]] FileSummary& summary() { return summary_; }
  [[nodiscard]] const FileSummary& summary() const { return summary_; }

 private:
  static constexpr std::uint64_t progress_step = 1U << 16U;

  bool next();
  /// Throws unless bad rows are to be skipped.
  void leave_out(const BadRow& fault);
  void report(std::optional<double> share) const;
  void measure();
  Fields checked_cells();
  void take_new_keys();
  void check_index();
  void refuse_stray_header() const;

  const Input& input_;
  RecordReader records_;
  FileSummary summary_;
  bool on_row_ = false;  ///< The current record is yet to be taken.
  std::uint64_t passed_ = 0;
  std::size_t least_width_ = 0;
  std::size_t most_width_ = 0;   ///< Any fields beyond it must be empty.
  std::size_t plain_width_ = 0;  ///< A record this wide needs no checks. 0 if all do.
  /// The last row number, where the header leaves out the column that holds them.
  std::optional<double> index_;
};

}  // namespace cairn::files
