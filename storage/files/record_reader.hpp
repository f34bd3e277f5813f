#pragma once

#include <cairn/files.hpp>

#include "storage/files/json_lines.hpp"
#include "storage/files/line_reader.hpp"
#include "storage/files/opening.hpp"

#include <csv.h>

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::files {

/// A fault that leaves the rest of the file readable, so that FileFormat::skip_bad may pass it.
struct BadRow : Error {
  explicit BadRow(const Error& error) : Error(error) {}
};

/// Cuts lines into fields, dropping quotes, the spaces around fields, and rows with nothing in
/// them.
class RecordReader {
 public:
  /// An empty separator is recognised from the first lines, and titles above a header are passed.
  RecordReader(const std::filesystem::path& file, const FileFormat& format, const AwaitInput& await,
               Cells cells, const HeaderTest& is_header);
  RecordReader(RecordReader&&) = delete;
  RecordReader& operator=(RecordReader&&) = delete;
  RecordReader(const RecordReader&) = delete;
  RecordReader& operator=(const RecordReader&) = delete;
  ~RecordReader();

  /// Moves to the next record. False at the end.
  bool next();
  /// Valid until next().
  [[nodiscard]] Fields fields() const { return fields_; }
  /// In JSON Lines, the name of each field. Later records may add to them.
  [[nodiscard]] std::span<const std::string> keys() const { return json_->keys(); }
  [[nodiscard]] bool is_json() const { return opening_.json; }
  /// Whether the record's first field was in quotes.
  [[nodiscard]] bool opens_quoted() const { return quoted_line_ == line_; }
  [[nodiscard]] const std::string& separator() const { return opening_.separator; }
  [[nodiscard]] std::uint64_t title_rows() const { return opening_.title_rows; }
  /// On which the record began.
  [[nodiscard]] std::uint64_t line() const { return line_; }
  [[nodiscard]] std::optional<double> share() const { return lines_.share(); }
  /// Whether the record had a line end.
  [[nodiscard]] bool finished() const { return lines_.finished(); }
  [[nodiscard]] const std::string& name() const { return lines_.name(); }
  /// A fault of the whole file, named with this record's line or another.
  [[nodiscard]] Error refusal(std::string_view message,
                              std::optional<std::uint64_t> line = {}) const;
  /// A fault of this record alone.
  [[nodiscard]] BadRow fault(std::string_view message) const { return BadRow(refusal(message)); }
  [[nodiscard]] BadRow wrong_count(std::size_t expected) const;

 private:
  void split_json(std::string_view line);
  /// False if a field opens with a quote, which needs split_quoted.
  bool split_in_place(std::string_view line);
  void split_quoted(std::string_view first_line);

  LineReader lines_;
  Opening opening_;
  bool spaced_;  ///< Runs of spaces separate the fields.
  std::optional<JsonLines> json_;
  std::uint64_t line_ = 0;
  std::uint64_t quoted_line_ = 0;
  std::vector<std::string_view> fields_;
  csv_parser parser_ = {};
  std::string unquoted_;
};

}  // namespace cairn::files
