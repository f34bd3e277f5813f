#include "storage/files/layout.hpp"

#include "storage/files/headings.hpp"
#include "storage/files/times.hpp"
#include "storage/files/values.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

namespace cairn::files {
namespace {

constexpr std::size_t sample_rows = 1000;
constexpr std::size_t rows_for_separator = 50;
constexpr std::size_t most_title_rows = 10;

bool has_digit(std::string_view text) { return text.find_first_of(digits) != std::string::npos; }

/// Whether a row holds two or more usual column names, and no rating.
bool has_usual_names(const SampleRow& row, const Input& input) {
  const bool in_catalog = input.content == Content::catalog;
  const auto is_usual = [&](const std::string& cell) {
    const Heading heading(cell);
    return heading.is_usual(false) || (in_catalog && heading.is_usual(true));
  };
  return (in_catalog || std::ranges::none_of(row.cells, is_number)) &&
         std::ranges::count_if(row.cells, is_usual) >= 2;
}

/// How well a separator splits a sample. The members count in this order.
auto merit(const std::string& separator, Sample rows, const Input& input) {
  const bool spaced = separator == " ";
  bool names_columns = false;
  std::size_t split = 0;
  std::size_t clean = 0;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const SampleRow& row = rows[at];
    if (row.cells.size() < 2) continue;
    // A wrong separator leaves quotes or the right separator in cells that were not quoted.
    const auto has_leftover = [&](const std::string& cell) {
      return cell.find_first_of(spaced ? "\"\t,;|" : "\"\t") != std::string::npos &&
             row.text.find(in_quotes(cell)) == std::string::npos;
    };
    ++split;
    if (std::ranges::any_of(row.cells, has_leftover)) continue;
    ++clean;
    names_columns = names_columns || (at <= most_title_rows && has_usual_names(row, input) &&
                                      (at + 1 == rows.size() || rows[at + 1].cells.size() > 1));
  }
  // A basket may well hold a single item.
  const std::size_t enough =
      input.has_lists() ? 1 : std::max<std::size_t>((rows.size() + 1) / 2, 1);
  const UsualWidth usual = usual_width(rows);
  const bool is_steady = usual.cells > 1 && 5 * usual.rows >= 4 * rows.size();
  // Titles and tags may hold more separators than lie between the cells, but they follow the id.
  const bool in_catalog = input.content == Content::catalog;
  const auto tie_break = in_catalog && !rows.empty() ? -std::ssize(rows.front()[0])
                                                     : static_cast<std::ptrdiff_t>(usual.cells);
  const bool is_apt = !(spaced && (in_catalog || !input.format.user.empty()));
  return std::tuple(names_columns, is_apt && clean >= enough, is_apt && split >= enough, !spaced,
                    is_steady, split > 0, split > 0 && separator == "\t",
                    split > 0 ? tie_break : 0);
}

std::string choose_separator(RecordReader& records, const Input& input) {
  if (records.is_json()) return "\n";
  if (!records.named_separator().empty()) return records.named_separator();
  constexpr std::array candidates = {",", "::", ";", "|", "\t", " "};
  std::vector<decltype(merit("", {}, input))> merits;
  merits.reserve(candidates.size());
  for (const char* separator : candidates) {
    merits.push_back(merit(separator, records.sample(separator, rows_for_separator), input));
  }
  return candidates.at(static_cast<std::size_t>(std::ranges::max_element(merits) - merits.begin()));
}

/// Refuses a row such as "ann Up 4,5", which has either two cells or three.
void refuse_two_separators(RecordReader& records, const SampleRow& row) {
  const auto spaced = records.sample(" ", 1);
  if (row.cells.size() != 2 || spaced.empty() || !is_number(spaced.front()[2]) ||
      spaced.front()[2].find(',') == std::string_view::npos) {
    return;
  }
  throw records.at_line(
      invalid(
          fmt::format("{} splits at its spaces or at its comma", excerpt(trimmed(row.text))),
          {{"for the spaces", {{"separator", "space"}}}, {"for the comma", {{"separator", ","}}}}),
      row.line);
}

enum class Verdict : std::uint8_t { data, doubt, header };

/// Whether a word is unlike all the cells below it: in its digits or its capital, or by standing
/// alone where the others recur.
bool stands_out(std::string_view word, Sample below, std::size_t column) {
  const auto shape = [](std::string_view cell) {
    return std::pair(has_digit(cell),
                     !cell.empty() && absl::ascii_isupper(static_cast<unsigned char>(cell[0])));
  };
  if (below.size() < 2) return false;
  return !any(below, column, [&](auto cell) { return shape(cell) == shape(word); }) ||
         (below.size() >= 10 && 4 * distinct(below, column) <= below.size());
}

bool reads_like_name(std::string_view cell, bool in_catalog) {
  const Heading heading(cell);
  return !has_digit(cell) && (heading.is_usual(in_catalog) || heading.is_formed_like_name());
}

/// Whether a column would hold ratings or times, if the file had no header.
bool expects_values(std::size_t column, const Input& input) {
  const auto& given = input.format.columns;
  if (given.empty()) return column >= 2 && input.content != Content::catalog;
  return column < given.size() &&
         (given[column] == Column::rating || given[column] == Column::time);
}

/// Whether it is the usual name of a first column, which no id is.
bool opens_header(std::string_view cell, bool in_catalog) {
  const Heading heading(cell);
  return in_catalog ? heading.is_usual(true) : heading.match(Meaning::user) >= Match::usual;
}

/// A header has two marks: it reads like names, and it is unlike the rows below. One mark alone
/// leaves a doubt, unless it is a word above the ratings or the times.
Verdict judge(const SampleRow& row, Sample below, const Input& input) {
  if (has_usual_names(row, input)) return Verdict::header;
  const Verdict if_numbered = row[0].empty() ? Verdict::header : Verdict::doubt;
  if (!input.has_lists() && numbers_its_columns(row)) return if_numbered;
  const bool in_catalog = input.content == Content::catalog;
  const auto is_typed = [&](std::string_view cell) {
    return is_value(cell, input.scale) || is_real_time(cell);
  };
  const bool has_digits = std::ranges::any_of(row.cells, has_digit);
  std::size_t names = 0;
  bool is_unlike = false;
  bool heads_values = false;
  for (std::size_t at = 0; at < row.width(); ++at) {
    const std::string_view cell = row[at];
    if (is_null(cell)) continue;
    const bool recurs = any(below, at, [&](auto other) { return other == cell; });
    if (recurs || is_typed(cell) || cell.find_first_of(digits) == 0) return Verdict::data;
    if (reads_like_name(cell, in_catalog)) ++names;
    const bool over_values = mostly(below, at, is_typed);
    heads_values |= expects_values(at, input) &&
                    (over_values || (below.empty() && !input.format.columns.empty()));
    is_unlike |= over_values || (!has_digits && stands_out(cell, below, at));
  }
  const bool is_named = names > 0 && (is_unlike || names == row.filled());
  if (heads_values || is_named || opens_header(row[0], in_catalog)) {
    return Verdict::header;
  }
  return is_unlike || (names > 0 && !has_digits) ? Verdict::doubt : Verdict::data;
}

/// Anything that might be a row is no title, since a title is dropped.
bool is_title(const SampleRow& row, const SampleRow& header) {
  const bool resembles_row = row.filled() > 1 && (is_number(row[0]) || is_number(row[2]));
  return row.text.starts_with("# ") || (!resembles_row && row.filled() != header.filled());
}

/// The place of the header among the first rows, if there is one.
std::optional<std::size_t> find_header(Sample rows, const Input& input, RecordReader& records) {
  const FileFormat& format = input.format;
  if (rows.empty() || format.header == false) return {};
  std::optional<std::size_t> found;
  for (std::size_t at = 0; at < rows.size() && at <= most_title_rows; ++at) {
    const SampleRow& row = rows[at];
    const bool below_titles = std::ranges::all_of(
        rows.first(at), [&](const SampleRow& above) { return is_title(above, row); });
    // Any narrower, and a title could be the short header of a grid of one item.
    if (format.matrix && row.width() > 2) return below_titles ? at : 0;
    if (format.matrix || (at > 0 && row.filled() < 2)) continue;
    if (below_titles) {
      const bool is_first_wide_row = format.header == true && !found && row.filled() > 1;
      if (is_first_wide_row || judge(row, rows.subspan(at + 1), input) == Verdict::header)
        found = at;
    } else if (!found && !format.header && has_usual_names(row, input) &&
               std::ranges::none_of(rows[0].cells, is_number)) {
      throw records.at_line(
          invalid(
              "the header must be the first row, or follow only a title; remove the rows above it",
              {{"if it is a row", {{"header", "false"}}}}),
          row.line);
    }
  }
  return found || !format.header.value_or(format.matrix) ? found : 0;
}

Layout layout_of_sample(RecordReader& records, const Input& input) {
  Layout layout{.separator = choose_separator(records, input)};
  auto& rows = layout.rows = records.sample(layout.separator, sample_rows);
  if (rows.empty()) return layout;
  if (records.is_json()) {
    layout.header = {.cells = {records.keys().begin(), records.keys().end()}, .line = rows[0].line};
  } else if (const auto at = find_header(rows, input, records)) {
    layout.title_rows = *at;
    layout.header = rows[*at];
    rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(*at) + 1);
  } else if (!input.format.header) {
    layout.header_in_doubt = judge(rows[0], Sample(rows).subspan(1), input) == Verdict::doubt;
  }
  return layout;
}

/// Whether the sample has got past any titles, so that a live pipe need not be waited on.
bool shows_a_row(const Layout& layout, const Input& input) {
  const bool needs_proof = !layout.header && input.format.separator.empty();
  return std::ranges::any_of(layout.rows, [&](const SampleRow& row) {
    if (needs_proof && layout.separator == " ") return is_number(row[0]) || is_number(row[2]);
    return row.filled() > 1 || input.format.baskets || !input.format.user.empty();
  });
}

}  // namespace

bool numbers_its_columns(const SampleRow& row) {
  const std::size_t first = row[0].empty() ? 1 : 0;
  for (std::size_t at = first; at < row.width(); ++at) {
    if (row[at] != std::to_string(at - first)) return false;
  }
  return row.width() >= first + 2;
}

Layout find_layout(RecordReader& records, const Input& input) {
  const bool is_live = input.live && !records.bytes().is_file();
  while (!(is_live && shows_a_row(layout_of_sample(records, input), input)) &&
         records.read_ahead()) {
  }
  Layout layout = layout_of_sample(records, input);
  if (layout.separator == "," && records.named_separator().empty() && !layout.header &&
      !layout.rows.empty() && input.content != Content::catalog) {
    refuse_two_separators(records, layout.rows.front());
  }
  return layout;
}

}  // namespace cairn::files
