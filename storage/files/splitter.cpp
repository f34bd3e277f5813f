#include "storage/files/splitter.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <utility>

namespace cairn::files {
namespace {

bool ends_line(char byte) { return byte == '\n' || byte == '\r'; }

}  // namespace

Splitter::Splitter(std::string separator)
    : separator_(std::move(separator)),
      has_quotes_(separator_.size() == 1 && separator_ != "\n"),
      spaced_(separator_ == " ") {}

inline std::size_t Splitter::field_end(std::string_view text, std::size_t from) const {
  const char first = separator_.front();
  for (; from < text.size() && !ends_line(text[from]); ++from) {
    if (text[from] != first) continue;
    if (separator_.size() == 1 || text.substr(from).starts_with(separator_)) break;
  }
  return from;
}

std::optional<Splitter::Extent> Splitter::split(std::string_view text, bool is_whole) {
  fields_.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  Extent extent;
  for (std::size_t start = 0;;) {
    std::size_t end = field_end(text, start);
    const std::string_view field = trimmed({text.data() + start, end - start});
    if (has_quotes_ && field.starts_with('"')) {
      end = take_quoted(text, static_cast<std::size_t>(field.data() - text.data()), extent);
    } else if (!field.empty() || !spaced_) {
      fields_.emplace_back(field.data(), field.size());
    }
    if (end == text.size() || ends_line(text[end])) {
      extent.finished = end < text.size();
      if (!extent.finished && !is_whole) return {};
      extent.bytes = std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size());
      return extent;
    }
    start = end + separator_.size();
  }
}

std::size_t Splitter::take_quoted(std::string_view text, std::size_t open, Extent& extent) {
  std::size_t close = text.find('"', open + 1);
  bool has_doubled = false;
  for (; close < text.size() && text.substr(close).starts_with("\"\""); has_doubled = true) {
    close = text.find('"', close + 2);
  }
  if (close == std::string_view::npos) {
    extent.flaw = Flaw::open_quote;
    return text.size();
  }
  const std::string_view inner = text.substr(open + 1, close - open - 1);
  extent.inner_lines += count_line_ends(inner);
  const std::size_t end = field_end(text, close + 1);
  if (trimmed(text.substr(close + 1, end - close - 1)).empty()) {
    fields_.push_back(has_doubled ? unescaped_.emplace_back(absl::StrReplaceAll(
                                        {inner.data(), inner.size()}, {{"\"\"", "\""}}))
                                  : inner);
  } else if (field_end(text, open) == end && !inner.ends_with('\\') &&
             !absl::ascii_isalnum(static_cast<unsigned char>(text[close + 1]))) {
    // Text that merely begins with a quotation, such as "Odd" Bob Smith, is kept as typed.
    fields_.push_back(trimmed(text.substr(open, end - open)));
  } else {
    extent.flaw = Flaw::stray_quote;
    return std::min(text.find_first_of("\r\n", close), text.size());
  }
  return end;
}

}  // namespace cairn::files
