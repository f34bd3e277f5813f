#include "storage/files/ids.hpp"

#include <cairn/files.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace cairn::files {
namespace {

/// A whole number that went through a column of floats, such as 7.0.
bool has_zero_fraction(std::string_view text) {
  return text.size() > 2 && text.ends_with(".0") &&
         text.find_first_not_of(digits) == text.size() - 2;
}

// Apostrophes are looked through so that an id which already begins with one survives the trip.
bool needs_apostrophe(std::string_view id) {
  id.remove_prefix(std::min(id.find_first_not_of('\''), id.size()));
  return !id.empty() && (std::string_view("=+-@").find(id[0]) != std::string_view::npos ||
                         is_null(id) || has_zero_fraction(id) || is_rounded(id));
}

}  // namespace

IdReader::IdReader(const Input& input, const RecordReader& records, Sample rows, std::size_t column)
    : keeps_(input.format.keep_ids),
      is_json_(records.is_json()),
      // Beside 1.5, the id 2.0 is more likely a version than a number.
      has_whole_numbers_(!any(rows, column, is_fraction)) {}

std::string_view IdReader::read_unusual(std::string_view text) const {
  if (is_json_ ? text == nested_json : text.starts_with('\''))
    return is_json_ ? "" : without_apostrophe(text);
  if (keeps_) return text;
  if (is_null(text) || is_rounded(text)) return {};
  return has_whole_numbers_ && has_zero_fraction(text) ? text.substr(0, text.size() - 2) : text;
}

Error IdReader::why_not(std::string_view text) const {
  const Remedy skip = {"to skip rows with no id", {{"skip-missing-ids", "true"}}};
  const Remedy keep = {"if that really is an id", {{"keep-ids", "true"}}};
  if (text.empty()) return invalid("the id is empty (\"\")", {skip});
  if (is_null(text))
    return invalid(fmt::format("the id is missing ({})", excerpt(text)), {skip, keep});
  if (!is_rounded(text)) return invalid("the id is not a string or a number");
  return invalid(
      fmt::format(
          "{} is an id that a spreadsheet has rounded, so different ids may have become one. "
          "Export the file again with that column as text",
          excerpt(text)),
      {keep});
}

void write_id(std::string_view id, std::string& out) {
  const bool has_apostrophe = needs_apostrophe(id);
  if (id.starts_with(' ') || id.ends_with(' ') || std::ranges::any_of(id, [](char byte) {
        return byte == ',' || byte == '"' || byte == '\n' || byte == '\r' || byte == '\t';
      })) {
    out += in_quotes(fmt::format("{}{}", has_apostrophe ? "'" : "", id));
    return;
  }
  if (has_apostrophe) out += '\'';
  out += id;
}

std::string_view without_apostrophe(std::string_view text) {
  return text.starts_with('\'') && needs_apostrophe(text) ? text.substr(1) : text;
}

}  // namespace cairn::files

std::string cairn::parse_id(std::string_view text) {
  return std::string(files::without_apostrophe(text));
}
