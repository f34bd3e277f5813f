#include "storage/files/record_reader.hpp"

#include <cairn/text.hpp>

#include "storage/write/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace cairn::files {
namespace {

using namespace std::string_view_literals;

// Small enough to be parsed while it is still in the CPU's cache. A sample is as large.
constexpr std::size_t read_bytes = std::size_t{128} << 10U;

Remedy name_encoding(const std::string& encoding) {
  return {"if that is its encoding", {{"encoding", encoding}}};
}

void refuse_other_formats(std::string_view start) {
  constexpr std::string_view packed = "of compressed files only gzip is read; unpack this one";
  constexpr auto signatures = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"PK\x03\x04",
       "this is a spreadsheet workbook or a zip archive; save it as CSV or unpack it"},
      {"\xD0\xCF\x11\xE0", "this is a spreadsheet workbook; save the sheet as CSV"},
      {"<?xml", "this is XML, perhaps a spreadsheet workbook; save the table as CSV"},
      {"PAR1\x15", "this is a Parquet file; save it as CSV, or import it from Python as a frame"},
      {"SQLite format 3\0"sv, "this is a database; save the table as CSV"},
      {"BZh91AY", packed},
      {"\xFD\x37zXZ", packed},
      {"\x28\xB5\x2F\xFD", packed},
  });
  for (const auto& [signature, verdict] : signatures) {
    if (start.starts_with(signature)) throw invalid(std::string(verdict));
  }
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    throw invalid("this is not UTF-8", {name_encoding("utf-16")});
  }
  // UTF-16 with no mark would pass for UTF-8 ids that are full of zeros.
  for (const std::size_t at : {0U, 1U}) {
    if (start.size() > at + 2 && start[at] == '\0' && start[at + 2] == '\0') {
      throw invalid("this is not UTF-8", {name_encoding(at == 0 ? "utf-16be" : "utf-16le")});
    }
  }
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

bool is_blank(Fields fields) { return std::ranges::all_of(fields, &std::string_view::empty); }

}  // namespace

RecordReader::RecordReader(const Input& input)
    : input_(input),
      bytes_(input.file, input.format.name, input.await),
      buffer_(max_row_bytes + read_bytes),
      named_separator_(input.format.separator) {
  if (!input.format.encoding.empty()) decoder_.emplace(bytes_, input.format.encoding);
  read_opening();
}

void RecordReader::read_opening() {
  while (unread_.size() < read_bytes && !splitter_.split(unread_, ended_)) read_more();
  try {
    refuse_other_formats(unread_);
  } catch (const Error& error) {
    throw at_line(error);
  }
  unread_ = without_byte_order_mark(unread_);
  while (const auto extent = split_next()) {
    const std::string_view line = unread_.substr(0, extent->bytes);
    const std::string_view declared = declared_separator(line);
    if (named_separator_.empty()) named_separator_ = declared;
    if (declared.empty() && !trimmed(line).empty()) {
      if (!named_separator_.empty()) return;
      if (opens_json_object(line)) json_.emplace(input_.content == Content::catalog);
      if (!opens_other_json(line)) return;
      throw at_line(
          invalid("JSON is read only as one object a line, which jq -c '.[]' makes of "
                  "an array",
                  {{"if this is not JSON", {{"separator", ","}}}}));
    }
    take(*extent);
  }
}

void RecordReader::read_more() {
  const std::size_t kept = unread_.size();
  if (unread_.data() != buffer_.data()) std::ranges::copy(unread_, buffer_.begin());
  unread_ = {buffer_.data(), kept};
  const auto room = std::span(buffer_).subspan(kept, read_bytes);
  const auto added = decoder_ ? decoder_->read(room) : bytes_.read(room);
  if (!added) {
    throw at_line(invalid(fmt::format("the text is not {}", input_.format.encoding)),
                  next_line_ + count_line_ends(unread_));
  }
  unread_ = {buffer_.data(), kept + *added};
  ended_ = *added == 0;
}

bool RecordReader::read_ahead() {
  // A sample of very long rows still needs the header and a row or two.
  constexpr std::uint64_t least_lines = 4;
  if (ended_ || unread_.size() > max_row_bytes) return false;
  if (unread_.size() >= read_bytes && count_line_ends(unread_) >= least_lines) return false;
  read_more();
  return true;
}

std::vector<SampleRow> RecordReader::sample(const std::string& separator, std::size_t most_rows) {
  std::vector<SampleRow> rows;
  Splitter splitter(separator);
  std::string_view text = unread_;
  std::uint64_t line = next_line_ - (after_return_ && text.starts_with('\n') ? 1 : 0);
  while (!text.empty() && rows.size() < most_rows) {
    const auto extent = splitter.split(text, is_whole());
    if (!extent) break;
    if (extent->flaw == Splitter::Flaw::none && !is_blank(splitter.fields()) &&
        !(json_ && json_->parse(splitter.fields().front()))) {
      const Fields cells = json_ ? json_->values() : splitter.fields();
      rows.push_back({{cells.begin(), cells.end()}, line, std::string(text, 0, extent->bytes)});
    }
    text.remove_prefix(extent->bytes);
    line += extent->inner_lines + 1;
  }
  return rows;
}

void RecordReader::start(const std::string& separator, std::uint64_t after_line) {
  splitter_ = Splitter(separator);
  while (next_line_ <= after_line) {
    const auto extent = split_next();
    if (!extent) return;
    take(*extent);
  }
}

inline std::optional<Splitter::Extent> RecordReader::split_next() {
  line_ = next_line_;
  while (true) {
    const auto extent = unread_.empty() ? std::nullopt : splitter_.split(unread_, is_whole());
    if ((extent ? extent->bytes : unread_.size()) > max_row_bytes) {
      const bool spans_lines = count_line_ends(unread_.substr(0, max_row_bytes)) > 0;
      throw at_line(invalid(fmt::format(
          "{} {} bytes", spans_lines ? "a quote is not closed within" : "the row is longer than",
          max_row_bytes)));
    }
    if (extent || ended_) return extent;
    read_more();
  }
}

inline void RecordReader::take(const Splitter::Extent& extent) {
  if (!after_return_ || unread_.front() != '\n') next_line_ += extent.inner_lines + 1;
  after_return_ = unread_[extent.bytes - 1] == '\r';
  finished_ = extent.finished;
  unread_.remove_prefix(extent.bytes);
}

bool RecordReader::next() {
  while (const auto extent = split_next()) {
    take(*extent);
    if (extent->flaw != Splitter::Flaw::none) {
      const bool is_open = extent->flaw == Splitter::Flaw::open_quote;
      const std::string cause =
          fmt::format("column {} {}", fields().size() + 1,
                      is_open ? "opens a quote that is never closed"
                              : "has a stray quote; double it and quote the whole field");
      // Over several lines, there is no telling how many rows the quote has swallowed.
      if (is_open || extent->inner_lines > 0) throw at_line(invalid(cause));
      throw fault(cause);
    }
    if (is_blank(splitter_.fields())) continue;
    if (!json_) return true;
    if (const auto flaw = json_->parse(splitter_.fields().front())) throw fault(*flaw);
    if (!is_blank(fields())) return true;
  }
  held_back_ = !trimmed(unread_).empty();
  return false;
}

Error RecordReader::at_line(const Error& error, std::optional<std::uint64_t> line) const {
  return error.at(fmt::format("{}, line {}", bytes_.name(), line.value_or(line_)));
}

BadRow RecordReader::fault(const std::string& cause, std::vector<Remedy> remedies) const {
  if (!std::ranges::all_of(splitter_.fields(), storage::is_utf8)) {
    remedies = {name_encoding("latin1")};
  }
  return BadRow(at_line(invalid(cause, std::move(remedies))));
}

}  // namespace cairn::files
