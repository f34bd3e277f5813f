// The table of FileFormat. CONTRIBUTING.md says how to add a row.

#include "query/rules/option_rows.hpp"

#include <fmt/ranges.h>

namespace cairn::options {
namespace {

std::vector<Column> columns_from(const Description& /*option*/, const Texts& texts) {
  return parse_columns(fmt::to_string(fmt::join(texts, ",")));
}

Texts columns_to(const Description& /*option*/, const std::vector<Column>& columns) {
  Texts names;
  for (const Column column : columns) names.emplace_back(cairn::name_of(column));
  return names;
}

std::string separator_from(const Description& option, const Texts& texts) {
  const std::string& text = only_text(option, texts);
  if (text == "tab" || text == "\\t") return "\t";
  if (text == "space") return " ";
  if (text.empty() || text.find_first_of("\"\r\n") != std::string::npos) {
    refuse(text, "a separator such as , or :: or tab");
  }
  return text;
}

Weights weights_from(const Description& /*option*/, const Texts& entries) {
  constexpr std::string_view expected = "events, each once, with weights, as in view=1,buy=5";
  if (entries.empty()) refuse("", expected);
  Weights weights;
  for (const std::string& entry : entries) {
    const std::size_t equals = entry.rfind('=');
    if (equals == std::string::npos) refuse(entry, expected);
    const auto weight = static_cast<std::uint32_t>(parse_count(entry.substr(equals + 1)));
    if (!weights.emplace(entry.substr(0, equals), weight).second) refuse(entry, expected);
  }
  return weights;
}

Texts weights_to(const Description& /*option*/, const Weights& weights) {
  Texts entries;
  for (const auto& [event, weight] : weights)
    entries.push_back(fmt::format("{}={}", event, weight));
  return entries;
}

}  // namespace

Table<FileFormat> file_options() {
  // The command reads `applies_to` to know where to offer an option.
  static const std::string event_logs = "event logs";
  static const std::vector<Option<FileFormat>> table = {
      row<&FileFormat::columns, columns_from, columns_to>(
          {.name = "columns",
           .help = "What each column holds, as in user,item,rating,time; - skips one",
           .type = Type::repeated,
           .value_name = "LIST"}),
      row<&FileFormat::separator, separator_from, to_texts<std::string>>(
          {.name = "separator",
           .help = "What lies between columns, such as , or :: or tab or space"}),
      row<&FileFormat::encoding>({.name = "encoding",
                                  .help = "The text's encoding, such as latin1, if it is not UTF-8",
                                  .value_name = "NAME"}),
      row<&FileFormat::header>(
          {.name = "header", .help = "Whether the first row holds column names"}),
      row<&FileFormat::matrix>(
          {.name = "matrix",
           .help = "The file is a grid: a header of items, then a row for each user"}),
      row<&FileFormat::item_lists>(
          {.name = "item-lists", .help = "Each line holds a user and then any number of items"}),
      row<&FileFormat::baskets>(
          {.name = "baskets",
           .help = "Each line holds the items of one basket, which becomes a user"}),
      row<&FileFormat::user>({.name = "user",
                              .help = "Whose rows they are, in a file that has no user column",
                              .value_name = "ID"}),
      row<&FileFormat::keep_ids>(
          {.name = "keep-ids",
           .help = "Take ids such as NA, 7.0 and 9.78E+12 as they are spelled"}),
      row<&FileFormat::skip_missing_ids>(
          {.name = "skip-missing-ids",
           .help = "Skip rows whose user or item is empty, or a word such as NA"}),
      row<&FileFormat::missing>(
          {.name = "missing", .help = "Values that stand for no rating, such as 99 or NA"}),
      row<&FileFormat::date_order>({.name = "dates",
                                    .help = "How to read a date such as 01/02/2024",
                                    .choices = {{"day-first", DateOrder::day_first},
                                                {"month-first", DateOrder::month_first}}}),
      row<&FileFormat::decimal_comma>(
          {.name = "decimal-comma",
           .help = "A comma in a rating is a decimal mark, even in 1,234"}),
      row<&FileFormat::skip_bad>(
          {.name = "skip-bad", .help = "Leave out rows that cannot be read, and say which"}),
      row<&FileFormat::add>(
          {.name = "add",
           .help = "Sum the rows into counts: each adds its rating column, or else 1",
           .applies_to = event_logs}),
      row<&FileFormat::weights, weights_from, weights_to>(
          {.name = "weights",
           .help = "What each kind of event adds, as in view=1,buy=5; 0 skips it. Implies add",
           .type = Type::pairs,
           .applies_to = event_logs}),
      row<&FileFormat::count_again>(
          {.name = "count-again",
           .help = "Add every row, even those that the store has counted before",
           .applies_to = event_logs}),
      row<&FileFormat::tag_separator>(
          {.name = "tag-separator",
           .help = "What lies between the tags in one cell, such as | or a comma",
           .applies_to = "catalogues"}),
      row<&FileFormat::dry_run>({.name = "dry-run",
                                 .help = "Say how the input is understood, and write nothing",
                                 .applies_to = "loading"}),
  };
  return table;
}

}  // namespace cairn::options
