#pragma once

#include "crn/buffer.hpp"
#include "storage/files/decoder.hpp"
#include "storage/files/input.hpp"
#include "storage/files/json_lines.hpp"
#include "storage/files/sample.hpp"
#include "storage/files/splitter.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::files {

/// Turns a file into records of fields, passing over those with nothing in them.
class RecordReader {
 public:
  /// Reads as far as the first line with something in it. Throws if the file is not text.
  explicit RecordReader(const Input& input);

  /// The separator that the format or a "sep=" line names, if either does.
  [[nodiscard]] const std::string& named_separator() const { return named_separator_; }
  [[nodiscard]] bool is_json() const { return json_.has_value(); }

  /// Reads ahead for a sample. False if there is enough for one already, or no more.
  bool read_ahead();
  /// The first records that have been read ahead and can be split, without taking them.
  std::vector<SampleRow> sample(const std::string& separator, std::size_t most_rows);
  /// Sets the separator for next(), and drops the records up to and including a line.
  void start(const std::string& separator, std::uint64_t after_line);

  /// Moves to the next record. False at the end.
  bool next();
  /// Valid until next().
  [[nodiscard]] Fields fields() const { return json_ ? json_->values() : splitter_.fields(); }
  /// In JSON Lines, the name of each field. Later records may add to them.
  [[nodiscard]] std::span<const std::string> keys() const { return json_->keys(); }
  /// Whether the record is a JSON object without a column's key.
  [[nodiscard]] bool omits(std::size_t column) const { return json_ && !json_->has(column); }
  /// Whether the record had a line end.
  [[nodiscard]] bool finished() const { return finished_; }
  /// Whether next() ended at a line that Input::holds_back leaves unread.
  [[nodiscard]] bool held_back() const { return held_back_; }
  [[nodiscard]] const ByteSource& bytes() const { return bytes_; }

  /// Puts the file's name and a line, by default this record's, before an error.
  [[nodiscard]] Error at_line(const Error& error, std::optional<std::uint64_t> line = {}) const;
  /// A fault of this record alone.
  [[nodiscard]] BadRow fault(const std::string& cause, std::vector<Remedy> remedies = {}) const;

 private:
  void read_more();
  void read_opening();
  /// Waits for the next record and splits it. Nothing at the end.
  std::optional<Splitter::Extent> split_next();
  void take(const Splitter::Extent& extent);
  /// Whether the unread text is all that is left, with no more of its last line to come.
  [[nodiscard]] bool is_whole() const { return ended_ && (!input_.holds_back || bytes_.is_gzip()); }

  const Input& input_;
  ByteSource bytes_;
  std::optional<Decoder> decoder_;
  crn::Buffer<char> buffer_;
  std::string_view unread_;
  bool ended_ = false;
  std::string named_separator_;
  Splitter splitter_{"\n"};
  std::optional<JsonLines> json_;
  std::uint64_t line_ = 1;       ///< On which the current record began.
  std::uint64_t next_line_ = 1;  ///< On which the unread text begins.
  bool after_return_ = false;    ///< A pipe is not waited on for the LF that may follow a CR.
  bool finished_ = true;
  bool held_back_ = false;
};

}  // namespace cairn::files
