#pragma once

#include "storage/files/record_reader.hpp"
#include "storage/files/sample.hpp"

#include <cstddef>
#include <string>
#include <string_view>

namespace cairn::files {

/// Reads one column's ids, and catches those that an exporting program has damaged.
class IdReader {
 public:
  IdReader() = default;
  IdReader(const Input& input, const RecordReader& records, Sample rows, std::size_t column);

  /// Empty if the cell holds no usable id.
  [[nodiscard]] std::string_view read(std::string_view text) const {
    // Most ids end in three digits, which none of the spellings below does.
    const auto is_digit = [&](std::size_t back) {
      return text[text.size() - back] >= '0' && text[text.size() - back] <= '9';
    };
    if (!text.empty() && text[0] != '\'' && is_digit(1) &&
        (text.size() < 3 || (is_digit(2) && is_digit(3)))) {
      return text;
    }
    return read_unusual(text);
  }
  /// Whether read() gave nothing because the id is empty, or a word such as NA.
  [[nodiscard]] bool is_missing(std::string_view text) const {
    return keeps_ ? text.empty() : is_null(text);
  }
  /// Why read() gave nothing, and what to do about it.
  [[nodiscard]] Error why_not(std::string_view text) const;

 private:
  [[nodiscard]] std::string_view read_unusual(std::string_view text) const;

  bool keeps_ = false;
  bool is_json_ = false;
  bool has_whole_numbers_ = false;
};

/// Writes an id so that a spreadsheet does not run it, and IdReader reads it back exactly.
void write_id(std::string_view id, std::string& out);
/// Takes off the apostrophe that write_id may have put before an id.
std::string_view without_apostrophe(std::string_view text);

}  // namespace cairn::files
