#pragma once

#include <cairn/files.hpp>

#include <string>
#include <string_view>

namespace cairn::files {

/// Reads one file's ratings, remembering whether it writes decimal commas.
class ValueReader {
 public:
  ValueReader(const Scale* scale, const FileFormat& format, std::string_view separator);

  /// NaN if it is no value, or could be either of two.
  double read(std::string_view text);
  [[nodiscard]] std::string why_not(std::string_view text) const;
  /// Whether that is for want of FileFormat::decimal_comma, which is no fault of one row.
  [[nodiscard]] bool in_doubt(std::string_view text) const;
  /// Whether FileFormat::missing lists it.
  [[nodiscard]] bool is_missing(std::string_view text) const;

 private:
  const Scale* scale_;
  const FileFormat* format_;
  bool commas_allowed_;
  bool commas_known_;
};

}  // namespace cairn::files
