#include "storage/files/record_reader.hpp"

#include "storage/checks.hpp"
#include "storage/files/cells.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

namespace cairn::files {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

bool is_blank(char byte) { return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n'; }

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

std::string outside_quotes(std::string_view line) {
  std::string outside;
  bool quoted = false;
  for (const char byte : line) {
    if (byte == '"') quoted = !quoted;
    if (!quoted) outside += byte;
  }
  return outside;
}

// Ids seldom hold a tab, so one settles it. They do hold the others, so those go by majority.
std::string recognise_separator(std::string_view line, Cells cells) {
  const std::string text = outside_quotes(trimmed(line));
  if (text.find('\t') != std::string::npos) return "\t";
  if (cells == Cells::prose) {
    if (text.find("::") != std::string::npos) return "::";
    const std::size_t first = text.find_first_of(";,|");
    if (first != std::string::npos) return text.substr(first, 1);
  }
  constexpr std::array candidates = {"::", ";", ",", "|"};
  return *std::ranges::max_element(candidates, {}, [&](const char* separator) {
    const auto fields = absl::StrSplit(text, separator);
    return std::distance(fields.begin(), fields.end());
  });
}

/// Where libcsv's callbacks put a record. `text` never grows past its reserve, so views stay valid.
struct QuotedRecord {
  std::string* text;
  std::vector<std::string_view>* fields;
  bool complete = false;
};

void take_field(void* bytes, std::size_t size, void* context) {
  const auto& record = *static_cast<QuotedRecord*>(context);
  const std::size_t start = record.text->size();
  record.text->append(std::string_view(static_cast<const char*>(bytes), size));
  record.fields->push_back(std::string_view(*record.text).substr(start));
}

void end_record(int /*terminator*/, void* context) {
  static_cast<QuotedRecord*>(context)->complete = true;
}

}  // namespace

RecordReader::RecordReader(const std::filesystem::path& file, const FileFormat& format,
                           const AwaitInput& await, Cells cells)
    : lines_(file, format.encoding, await), separator_(format.separator), cells_(cells) {
  unquoted_.reserve(max_row_bytes);
  csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI);
}

RecordReader::~RecordReader() { csv_free(&parser_); }

bool RecordReader::next() {
  while (auto line = lines_.next()) {
    line_ = lines_.number();
    if (line->size() > max_row_bytes) {
      fields_.clear();
      throw fault(fmt::format("the row is longer than {} bytes", max_row_bytes));
    }
    if (line_ == 1 && line->starts_with(byte_order_mark)) {
      line->remove_prefix(byte_order_mark.size());
    }
    if (separator_.empty()) {
      if (trimmed(*line).empty()) continue;
      separator_ = recognise_separator(*line, cells_);
    }
    if (!split_in_place(*line)) split_quoted(*line);
    if (!std::ranges::all_of(fields_, &std::string_view::empty)) return true;
  }
  return false;
}

Error RecordReader::fault(std::string_view message) const {
  const std::string_view advice = std::ranges::all_of(fields_, storage::is_utf8)
                                      ? ""
                                      : "; name the file's encoding, as in --encoding latin1";
  return {ErrorKind::invalid_input,
          fmt::format("{}, line {}: {}{}", name(), line_, message, advice)};
}

Error RecordReader::wrong_count(std::size_t expected) const {
  return fault(fmt::format("expected {} columns but found {} in {}", expected, fields_.size(),
                           excerpt(fields())));
}

// libcsv copies every byte and knows only one-byte separators, so it gets just the quoted rows.
// With a longer separator, such as MovieLens's "::", a quote is an ordinary character.
bool RecordReader::split_in_place(std::string_view line) {
  const std::string_view separator = separator_;
  const char first = separator.front();
  fields_.clear();
  for (std::size_t start = 0; start <= line.size();) {
    std::size_t end = start;
    if (separator.size() == 1) {
      while (end < line.size() && line[end] != first) ++end;
    } else {
      end = std::min(line.find(separator, start), line.size());
    }
    const std::string_view field = trimmed(line.substr(start, end - start));
    if (separator.size() == 1 && field.starts_with('"')) return false;
    fields_.emplace_back(field.data(), field.size());
    start = end + separator.size();
  }
  return true;
}

void RecordReader::split_quoted(std::string_view first_line) {
  fields_.clear();
  unquoted_.clear();
  QuotedRecord record{.text = &unquoted_, .fields = &fields_};
  csv_set_delim(&parser_, static_cast<unsigned char>(separator_.front()));
  std::size_t size = 0;
  for (std::optional line = first_line; line; line = lines_.next()) {
    size += line->size();
    if (size > max_row_bytes) {
      throw fault(fmt::format("a quote is not closed within {} bytes", max_row_bytes));
    }
    const auto parsed =
        csv_parse(&parser_, line->data(), line->size(), take_field, end_record, &record);
    if (parsed < line->size()) {
      throw fault(fmt::format("column {} has a stray quote; double it and quote the whole field",
                              fields_.size() + 1));
    }
    if (record.complete) return;
  }
  if (csv_fini(&parser_, take_field, end_record, &record) != 0) {
    throw fault(fmt::format("column {} opens a quote that is never closed", fields_.size() + 1));
  }
}

}  // namespace cairn::files
