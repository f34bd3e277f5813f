#pragma once

#include "storage/files/columns.hpp"
#include "storage/files/layout.hpp"
#include "storage/files/record_reader.hpp"

#include <cstddef>
#include <cstdint>

namespace cairn::files {

/// The records below a header, each matched to the columns, and the account of them.
class Table {
 public:
  /// Takes a sample and decides from it how the file is to be read.
  explicit Table(const Input& input);

  /// Calls `take` at each record. It may throw a BadRow.
  template <class Take>
  void each_record(const Take& take) {
    std::uint64_t passed = 0;
    for (bool more = true; more;) {
      attempt([&] {
        more = records_.next();
        if (more) take();
      });
      if (++passed % progress_step == 0) report(records_.bytes().share());
    }
    finish();
    if (passed >= progress_step) report(1);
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

  /// The current record, with a field for each column that is not skipped.
  Fields cells() {
    const Fields fields = records_.fields();
    return fields.size() == plain_width_ ? fields : checked_cells();
  }
  /// Keeps errors from advising that bad rows be skipped, because most rows would be.
  void expect_many_bad_rows() { looks_readable_ = false; }
  [[nodiscard]] BadRow wrong_count(std::size_t expected) const;

  [[nodiscard]] const RecordReader& records() const { return records_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] bool has_amounts() const { return has_amounts_; }
  [[nodiscard]] FileSummary& summary() { return summary_; }

 private:
  static constexpr std::uint64_t progress_step = 1U << 16U;

  void name_row_numbers();
  void measure();
  Fields checked_cells();
  void take_new_keys();
  /// Throws unless bad rows are to be skipped.
  void leave_out(const BadRow& fault);
  void finish();
  void report(std::optional<double> share) const;

  const Input& input_;
  RecordReader records_;
  Layout layout_;
  FileSummary summary_;
  bool has_amounts_ = false;
  bool looks_readable_ = true;  ///< At least half of the sample has the right width and a value.
  bool may_be_lists_ = false;   ///< Its lines often differ in length, and nothing names columns.
  std::size_t least_width_ = 0;
  std::size_t most_width_ = 0;   ///< Any fields beyond it must be empty.
  std::size_t plain_width_ = 0;  ///< A record this wide needs no checks. 0 if all do.
};

}  // namespace cairn::files
