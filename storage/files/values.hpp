#pragma once

#include "storage/files/input.hpp"
#include "storage/files/sample.hpp"

#include <cstddef>
#include <string>
#include <string_view>

namespace cairn::files {

/// Reads one file's ratings, remembering whether it writes decimal commas.
class ValueReader {
 public:
  ValueReader(const Input& input, std::string_view separator);

  /// Learns whether the sample has a comma that can only be a decimal mark.
  void learn(Sample rows, std::size_t column);
  /// NaN if it is no value, or could be either of two.
  double read(std::string_view text);
  /// Why read() gave NaN, and what to do about it.
  [[nodiscard]] Error why_not(std::string_view text) const;
  /// Whether that is for want of FileFormat::decimal_comma, which is no fault of one row.
  [[nodiscard]] bool in_doubt(std::string_view text) const;
  /// Whether FileFormat::missing lists it.
  [[nodiscard]] bool is_missing(std::string_view text) const;

 private:
  const Input& input_;
  bool commas_allowed_;
  bool commas_known_;
};

/// Whether it is a number, or a word to which the scale gives a value. With no scale, the binary
/// one's words are understood.
bool is_value(std::string_view text, const Scale* scale);
void write_value(double value, const Scale& scale, std::string& out);

}  // namespace cairn::files
