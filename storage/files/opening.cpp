#include "storage/files/opening.hpp"

#include <cairn/text.hpp>

#include "storage/files/json_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace cairn::files {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view start;
  std::string_view verdict;
};
constexpr std::string_view wide_text =
    "this is not UTF-8; name its encoding, as in --encoding utf-16";
constexpr std::string_view packed = "of compressed files only gzip is read; unpack this one first";
constexpr auto signatures = std::to_array<Signature>({
    {"PK\x03\x04",
     "this is a spreadsheet workbook or a zip archive; save the sheet as CSV, or unpack it"},
    {"\xD0\xCF\x11\xE0", "this is a spreadsheet workbook; save the sheet as CSV"},
    {"<?xml", "this is XML, perhaps a spreadsheet workbook; save the table as CSV"},
    {"PAR1\x15", "this is a Parquet file; save the table as CSV"},
    {"SQLite format 3\0"sv, "this is a database; save the table as CSV"},
    {"BZh91AY", packed},
    {"\xFD\x37zXZ", packed},
    {"\x28\xB5\x2F\xFD", packed},
    {"\xFF\xFE", wide_text},
    {"\xFE\xFF", wide_text},
});

void refuse_other_formats(const LineReader& lines, std::string_view start) {
  for (const auto& signature : signatures) {
    if (start.starts_with(signature.start)) throw lines.fault(1, signature.verdict);
  }
  // UTF-16 with no mark would pass for UTF-8 ids that are full of zeros.
  for (const std::size_t at : {0U, 1U}) {
    if (start.size() > at + 2 && start[at] == '\0' && start[at + 2] == '\0') {
      throw lines.fault(1, fmt::format("{}{}", wide_text, at == 0 ? "be" : "le"));
    }
  }
}

/// Follows quotes before the separator is known. One in mid-field, as in 12" single, opens none.
class Quotes {
 public:
  /// Whether the text so far ends inside quotes.
  bool pass(char byte) {
    if (byte == '"' && (inside_ || may_open_)) inside_ = !inside_;
    may_open_ =
        byte == '"' ? may_open_ || was_inside_ : ",;|:\t "sv.find(byte) != std::string_view::npos;
    was_inside_ = inside_;
    return inside_;
  }

 private:
  bool inside_ = false;
  bool was_inside_ = false;
  bool may_open_ = true;
};

/// One line's fields, roughly: enough to tell a title from a header or a row.
class Sketch {
 public:
  Sketch(std::string_view line, std::string_view separator) {
    Quotes quotes;
    bool quoted = false;
    std::size_t start = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
      quoted = quotes.pass(line[at]);
      if (quoted || at < start || !line.substr(at).starts_with(separator)) continue;
      add(line.substr(start, at - start), separator);
      start = at + separator.size();
    }
    add(line.substr(start), separator);
    balanced_ = !quoted;
  }

  [[nodiscard]] Fields fields() const { return fields_; }
  [[nodiscard]] std::size_t filled() const { return filled_; }
  [[nodiscard]] bool has_rating() const { return is_number(2); }
  [[nodiscard]] bool resembles_row() const { return filled_ > 1 && (is_number(0) || has_rating()); }
  /// Anything that might be a row is not, since a title is dropped.
  [[nodiscard]] bool is_title_of(const Sketch& header) const {
    if (filled_ > 0 && fields_.front().starts_with("# ")) return true;
    return balanced_ && !resembles_row() && filled_ != header.filled_;
  }

 private:
  void add(std::string_view field, std::string_view separator) {
    field = trimmed(field);
    if (field.empty() && separator == " ") return;
    if (field.size() > 1 && field.starts_with('"') && field.ends_with('"')) {
      field = field.substr(1, field.size() - 2);
    }
    fields_.push_back(field);
    if (!field.empty()) ++filled_;
  }

  [[nodiscard]] bool is_number(std::size_t at) const {
    return at < fields_.size() && !std::isnan(read_number(with_decimal_point(fields_[at])));
  }

  std::vector<std::string_view> fields_;
  std::size_t filled_ = 0;
  bool balanced_ = true;
};

// Ids seldom hold a tab, so one settles it. They do hold the others, so those go by majority, and
// spaces count only where there is nothing else.
std::string recognise_separator(std::string_view line, Cells cells) {
  const auto width = [&](std::string_view separator) {
    return Sketch(trimmed(line), separator).fields().size();
  };
  if (width("\t") > 1) return "\t";
  if (cells == Cells::prose && width("::") > 1) return "::";
  constexpr std::array candidates = {"::"sv, ";"sv, ","sv, "|"sv};
  const std::string_view commonest = *std::ranges::max_element(candidates, {}, width);
  if (width(commonest) == 1) return line.starts_with('\t') ? "\t" : " ";
  if (cells == Cells::plain) return std::string(commonest);
  return std::string(*std::ranges::min_element(candidates, {}, [&](std::string_view separator) {
    return Sketch(line, separator).fields().front().size();
  }));
}

/// The separator that a line such as "sep=;" names for Excel, or nothing.
std::string_view declared_separator(std::string_view line) {
  constexpr std::string_view prefix = "sep=";
  // A quote that stays open is the start of an id.
  if (line.starts_with('"') && std::ranges::count(line, '"') % 2 == 0) line.remove_prefix(1);
  if (!line.starts_with(prefix)) return {};
  line.remove_prefix(prefix.size());
  const bool is_alone = line.find_first_not_of(",;\t \"\r\n", 1) == std::string_view::npos;
  return is_alone && line.find_first_of("\"\r\n") != 0 ? line.substr(0, 1) : std::string_view();
}

class Opener {
 public:
  Opener(LineReader& lines, const FileFormat& format, Cells cells)
      : lines_(lines), given_(format.separator), cells_(cells) {}

  /// Passes what holds nothing, and gives the line after that without taking it.
  std::optional<std::string_view> first_line() {
    if (const auto start = lines_.peek(0, true)) {
      refuse_other_formats(lines_, *start);
      lines_.drop_prefix(start->substr(0, start->size() - without_byte_order_mark(*start).size()));
    }
    while (const auto line = lines_.peek(0, true)) {
      const std::string_view declared = declared_separator(*line);
      if (line->size() > max_row_bytes) throw lines_.too_long(lines_.number() + 1);
      if (declared.empty() && !is_empty(*line)) return line;
      if (given_.empty()) given_ = std::string(declared);
      lines_.next();
    }
    return {};
  }

  Opening find_header(const HeaderTest& is_header) {
    look_ahead(is_header);
    // Spaces come last, or the title "User movie ratings" would be a header.
    for (const bool spaced : {false, true}) {
      for (std::size_t at = 0; at < ahead_.size(); ++at) {
        const std::string separator = separator_of(ahead_[at].text);
        const Sketch header(ahead_[at].text, separator);
        if ((separator == " ") != spaced || !is_header(header.fields())) continue;
        const auto is_title = [&](const Line& line) {
          return Sketch(line.text, separator).is_title_of(header);
        };
        if (!std::ranges::all_of(std::span(ahead_).first(at), is_title)) break;
        for (std::size_t passed = 0; passed < ahead_[at].offset;) passed += lines_.next()->size();
        return {.separator = separator, .title_rows = at};
      }
    }
    return {.separator = separator_of_row(ahead_.front().text)};
  }

 private:
  struct Line {
    std::string text;
    std::size_t offset;
  };

  [[nodiscard]] std::string separator_of(std::string_view line) const {
    return given_.empty() ? recognise_separator(line, cells_) : given_;
  }

  [[nodiscard]] std::string separator_of_row(std::string_view line) const {
    if (!given_.empty()) return given_;
    std::string separator = separator_of(line);
    // With no header to say so, the spaces in prose are not separators.
    if (cells_ == Cells::prose) return separator == " " ? "," : separator;
    const Sketch spaced(line, " ");
    if (separator == "," && Sketch(line, ",").fields().size() == 2 && spaced.has_rating() &&
        spaced.fields()[2].find(',') != std::string_view::npos) {
      throw lines_.fault(
          lines_.number() + 1,
          fmt::format("{} splits at its spaces or at its comma; say which with --separator",
                      excerpt(trimmed(line))));
    }
    return separator;
  }

  [[nodiscard]] bool is_empty(std::string_view line) const {
    return trimmed(line).empty() || Sketch(line, separator_of(line)).filled() == 0;
  }

  /// A line, and those after it if its first field is quoted over them and hides the separator.
  std::optional<std::string> peek_record(std::size_t offset, bool wait) {
    const auto first = lines_.peek(offset, wait);
    if (!first) return {};
    std::string text(*first);
    if (!trimmed(text).starts_with('"')) return text;
    Quotes quotes;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (quotes.pass(text[at]) && at + 1 == text.size()) {
        text += lines_.peek(offset + text.size(), wait).value_or("");
      }
    }
    return text;
  }

  void look_ahead(const HeaderTest& is_header) {
    bool wait = true;
    for (std::size_t offset = 0; ahead_.size() <= most_title_rows;) {
      const auto line = peek_record(offset, wait);
      if (!line) return;
      if (!is_empty(*line)) {
        ahead_.push_back({.text = *line, .offset = offset});
        const std::string separator = separator_of(*line);
        const Sketch sketch(*line, separator);
        const bool is_words = given_.empty() && separator == " " && !sketch.resembles_row() &&
                              !is_header(sketch.fields());
        wait = wait && (sketch.filled() < 2 || is_words);
      }
      offset += line->size();
    }
  }

  LineReader& lines_;
  std::string given_;
  Cells cells_;
  std::vector<Line> ahead_;
};

}  // namespace

Opening read_opening(LineReader& lines, const FileFormat& format, Cells cells,
                     const HeaderTest& is_header) {
  Opener opener(lines, format, cells);
  const auto first = opener.first_line();
  if (!first) return {};
  if (format.separator.empty()) {
    if (opens_json_object(*first)) return {.json = true};
    if (opens_other_json(*first)) {
      throw lines.fault(lines.number() + 1,
                        "JSON is read only as one object a line, which jq -c '.[]' makes of an "
                        "array; if this is not JSON, give --separator");
    }
  }
  return opener.find_header(is_header);
}

}  // namespace cairn::files
