#pragma once

#include <cairn/files.hpp>

#include "storage/files/line_reader.hpp"

#include <csv.h>

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::files {

using Fields = std::span<const std::string_view>;

/// Titles and tags are prose: they may hold more separators than lie between the fields.
enum class Cells : std::uint8_t { plain, prose };

/// Cuts lines into fields, dropping quotes, the spaces around fields, and rows with nothing in
/// them.
class RecordReader {
 public:
  /// An empty separator is recognised from the first line.
  RecordReader(const std::filesystem::path& file, const FileFormat& format, const AwaitInput& await,
               Cells cells = Cells::plain);
  RecordReader(RecordReader&&) = delete;
  RecordReader& operator=(RecordReader&&) = delete;
  RecordReader(const RecordReader&) = delete;
  RecordReader& operator=(const RecordReader&) = delete;
  ~RecordReader();

  /// Moves to the next record. False at the end.
  bool next();
  /// Valid until next().
  [[nodiscard]] Fields fields() const { return fields_; }
  /// The same, but throws unless there are that many.
  [[nodiscard]] Fields fields_of(std::size_t count) const {
    if (fields_.size() != count) throw wrong_count(count);
    return fields_;
  }
  /// Whether the record had a line end.
  [[nodiscard]] bool finished() const { return lines_.finished(); }
  [[nodiscard]] const std::string& name() const { return lines_.name(); }
  /// An error that names the file and the line on which this record began.
  [[nodiscard]] Error fault(std::string_view message) const;

 private:
  [[nodiscard]] Error wrong_count(std::size_t expected) const;
  /// False if a field opens with a quote, which needs split_quoted.
  bool split_in_place(std::string_view line);
  void split_quoted(std::string_view first_line);

  LineReader lines_;
  std::string separator_;
  Cells cells_;
  std::uint64_t line_ = 0;
  std::vector<std::string_view> fields_;
  csv_parser parser_ = {};
  std::string unquoted_;
};

}  // namespace cairn::files
