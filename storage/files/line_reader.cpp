#include "storage/files/line_reader.hpp"

#include <cairn/files.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace cairn::files {
namespace {

// Small enough to be parsed while it is still in the CPU's cache.
constexpr std::size_t read_bytes = std::size_t{128} << 10U;

}  // namespace

LineReader::LineReader(const std::filesystem::path& file, const std::string& encoding,
                       const AwaitInput& await)
    : bytes_(file, await), buffer_(max_row_bytes + read_bytes) {
  if (!encoding.empty()) decoder_.emplace(bytes_, encoding);
}

inline std::size_t LineReader::find_end(std::size_t end, bool wait) {
  while (end < unread_.size() || (wait && end <= max_row_bytes && refill())) {
    const char byte = unread_[end++];
    if (byte == '\n' || byte == '\r') break;
  }
  return end;
}

std::optional<std::string_view> LineReader::peek(std::size_t offset, bool wait) {
  const std::size_t end = find_end(offset, wait);
  const std::string_view line = unread_.substr(offset, end - offset);
  if (line.empty() || !(wait || line.ends_with('\n') || line.ends_with('\r'))) return {};
  return line;
}

std::optional<std::string_view> LineReader::next() {
  const std::size_t size = find_end(0, true);
  if (size == 0) return {};

  const std::string_view line = unread_.substr(0, size);
  unread_.remove_prefix(size);
  if (!after_return_ || line != "\n") ++number_;
  after_return_ = line.back() == '\r';
  finished_ = after_return_ || line.back() == '\n';
  return line;
}

std::size_t LineReader::read(std::span<char> into) {
  if (!decoder_) return bytes_.read(into);
  if (const auto size = decoder_->read(into)) return *size;
  throw fault(number_ + 1,
              fmt::format("the text is not {}; name its encoding, as in --encoding latin1",
                          decoder_->encoding()));
}

Error LineReader::fault(std::uint64_t line, std::string_view message) const {
  return {ErrorKind::invalid_input, fmt::format("{}, line {}: {}", name(), line, message)};
}

Error LineReader::too_long(std::uint64_t line) const {
  return fault(line, fmt::format("the row is longer than {} bytes", max_row_bytes));
}

bool LineReader::refill() {
  const std::size_t kept = unread_.size();
  if (unread_.data() != buffer_.data()) std::ranges::copy(unread_, buffer_.begin());
  const std::size_t added = read(std::span(buffer_).subspan(kept, read_bytes));
  unread_ = {buffer_.data(), kept + added};
  return added > 0;
}

}  // namespace cairn::files
