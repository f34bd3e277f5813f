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

std::optional<std::string_view> LineReader::next() {
  std::size_t size = 0;
  while (size < unread_.size() || (size <= max_row_bytes && refill())) {
    const char byte = unread_[size++];
    if (byte == '\n' || byte == '\r') break;
  }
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
  throw Error(
      ErrorKind::invalid_input,
      fmt::format("{}, line {}: the text is not {}; name its encoding, as in --encoding latin1",
                  name(), number_ + 1, decoder_->encoding()));
}

bool LineReader::refill() {
  const std::size_t kept = unread_.size();
  if (unread_.data() != buffer_.data()) std::ranges::copy(unread_, buffer_.begin());
  const std::size_t added = read(std::span(buffer_).subspan(kept, read_bytes));
  unread_ = {buffer_.data(), kept + added};
  return added > 0;
}

}  // namespace cairn::files
