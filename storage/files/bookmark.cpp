#include "storage/files/bookmark.hpp"

#include <fmt/format.h>

#include <charconv>
#include <string_view>

namespace cairn::files {
namespace {

constexpr char row_mark = '\x1e';
constexpr char field_mark = '\x1f';
// In a fingerprint, comes before the size of a last row that had no line end.
constexpr char size_mark = '+';

}  // namespace

void Bookmark::add(const RowText& row) {
  earlier_rows_.process_bytes(last_row_.data(), last_row_.size());
  last_row_.clear();
  for (const std::string_view field : row.fields) {
    last_row_ += last_row_.empty() ? row_mark : field_mark;
    last_row_ += field;
  }
  finished_ = row.finished;
  ++rows_;
}

Position Bookmark::position() const {
  return {.offset = rows_, .fingerprint = fingerprint(last_row_.size(), finished_)};
}

Bookmark::Match Bookmark::compare(const Position& earlier) const {
  const std::string_view text = earlier.fingerprint;
  const std::size_t mark = text.find(size_mark);
  const bool finished = mark == std::string_view::npos;
  std::size_t size = last_row_.size();
  if (!finished) std::from_chars(text.substr(mark + 1).begin(), text.end(), size);
  if (size > last_row_.size() || fingerprint(size, finished) != text) return Match::different;
  return size < last_row_.size() ? Match::completed : Match::same;
}

std::string Bookmark::fingerprint(std::size_t size, bool finished) const {
  auto hash = earlier_rows_;
  hash.process_bytes(last_row_.data(), size);
  const std::string digits = fmt::format("{:016x}", hash.checksum());
  return finished ? digits : fmt::format("{}{}{}", digits, size_mark, size);
}

}  // namespace cairn::files
