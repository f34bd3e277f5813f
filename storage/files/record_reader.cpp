#include "storage/files/record_reader.hpp"

#include "storage/files/cells.hpp"
#include "storage/write/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace cairn::files {
namespace {

constexpr unsigned char csv_options = CSV_STRICT | CSV_STRICT_FINI | CSV_EMPTY_IS_NULL;

/// Where libcsv's callbacks put a record. `text` never grows past its reserve, so views stay valid.
struct QuotedRecord {
  std::string* text;
  std::vector<std::string_view>* fields;
  bool spaced;
  bool complete = false;
};

void take_field(void* bytes, std::size_t size, void* context) {
  const auto& record = *static_cast<QuotedRecord*>(context);
  if (bytes == nullptr && record.spaced) return;
  const std::size_t start = record.text->size();
  record.text->append(std::string_view(static_cast<const char*>(bytes), size));
  record.fields->push_back(std::string_view(*record.text).substr(start));
}

void end_record(int /*terminator*/, void* context) {
  static_cast<QuotedRecord*>(context)->complete = true;
}

}  // namespace

RecordReader::RecordReader(const std::filesystem::path& file, const FileFormat& format,
                           const AwaitInput& await, Cells cells, const HeaderTest& is_header)
    : lines_(file, format.encoding, await),
      opening_(read_opening(lines_, format, cells, is_header)),
      spaced_(opening_.separator == " ") {
  if (opening_.json) json_.emplace(cells == Cells::prose);
  unquoted_.reserve(max_row_bytes);
  csv_init(&parser_, csv_options);
}

RecordReader::~RecordReader() { csv_free(&parser_); }

bool RecordReader::next() {
  while (auto line = lines_.next()) {
    line_ = lines_.number();
    if (line->size() > max_row_bytes) throw lines_.too_long(line_);
    if (opening_.json) {
      split_json(*line);
    } else if (!split_in_place(*line)) {
      split_quoted(*line);
    }
    if (!std::ranges::all_of(fields_, &std::string_view::empty)) return true;
  }
  return false;
}

Error RecordReader::refusal(std::string_view message, std::optional<std::uint64_t> line) const {
  const std::string_view advice = std::ranges::all_of(fields_, storage::is_utf8)
                                      ? ""
                                      : "; name the file's encoding, as in --encoding latin1";
  return lines_.fault(line.value_or(line_), fmt::format("{}{}", message, advice));
}

BadRow RecordReader::wrong_count(std::size_t expected) const {
  return fault(fmt::format("expected {} columns but found {} in {}", expected, fields_.size(),
                           excerpt(fields())));
}

void RecordReader::split_json(std::string_view line) {
  fields_.clear();
  if (trimmed(line).empty()) return;
  if (const auto flaw = json_->parse(line)) throw fault(*flaw);
  fields_.assign(json_->values().begin(), json_->values().end());
}

// libcsv copies every byte and knows only one-byte separators, so it gets just the quoted rows.
// With a longer separator, such as MovieLens's "::", a quote is an ordinary character.
bool RecordReader::split_in_place(std::string_view line) {
  const std::string_view separator = opening_.separator;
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
    if (!field.empty() || !spaced_) fields_.emplace_back(field.data(), field.size());
    start = end + separator.size();
  }
  return true;
}

void RecordReader::split_quoted(std::string_view first_line) {
  fields_.clear();
  unquoted_.clear();
  QuotedRecord record{.text = &unquoted_, .fields = &fields_, .spaced = spaced_};
  if (trimmed(first_line).starts_with('"')) quoted_line_ = line_;
  csv_set_delim(&parser_, static_cast<unsigned char>(opening_.separator.front()));
  std::size_t size = 0;
  for (std::optional line = first_line; line; line = lines_.next()) {
    size += line->size();
    if (size > max_row_bytes) {
      throw refusal(fmt::format("a quote is not closed within {} bytes", max_row_bytes));
    }
    const auto parsed =
        csv_parse(&parser_, line->data(), line->size(), take_field, end_record, &record);
    if (parsed < line->size()) {
      csv_free(&parser_);
      csv_init(&parser_, csv_options);
      const std::string message = fmt::format(
          "column {} has a stray quote; double it and quote the whole field", fields_.size() + 1);
      // Over several lines, there is no telling how many rows the quote has swallowed.
      if (lines_.number() != line_) throw refusal(message);
      throw fault(message);
    }
    if (record.complete) return;
  }
  if (csv_fini(&parser_, take_field, end_record, &record) != 0) {
    throw refusal(fmt::format("column {} opens a quote that is never closed", fields_.size() + 1));
  }
}

}  // namespace cairn::files
