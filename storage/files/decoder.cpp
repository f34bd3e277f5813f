#include "storage/files/decoder.hpp"

#include <cairn/error.hpp>

#include "storage/files/cells.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>

namespace cairn::files {
namespace {

constexpr std::size_t buffer_bytes = std::size_t{64} << 10U;

}  // namespace

Decoder::Decoder(ByteSource& bytes, const std::string& encoding)
    : bytes_(&bytes),
      buffer_(buffer_bytes),
      unread_(buffer_.data()),
      converter_(iconv_open("UTF-8", encoding.c_str())) {
  if (reinterpret_cast<std::intptr_t>(converter_) != -1) return;
  throw Error(ErrorKind::invalid_input,
              fmt::format("{} is not an encoding such as latin1, cp1252 or utf-16; iconv -l lists "
                          "them",
                          excerpt(encoding)));
}

Decoder::~Decoder() { iconv_close(converter_); }

std::optional<std::size_t> Decoder::read(std::span<char> into) {
  while (true) {
    char* out = into.data();
    std::size_t room = into.size();
    const bool stopped = iconv(converter_, &unread_, &unread_size_, &out, &room) == SIZE_MAX;
    if (room < into.size()) return into.size() - room;
    if (stopped && errno != EINVAL) return {};
    // What is left is the start of a character.
    std::memmove(buffer_.data(), unread_, unread_size_);
    unread_ = buffer_.data();
    const std::size_t added = bytes_->read(std::span(buffer_).subspan(unread_size_));
    if (added == 0) {
      if (unread_size_ > 0) return {};
      // Some encodings hold a letter back in case an accent follows it.
      iconv(converter_, nullptr, nullptr, &out, &room);
      return into.size() - room;
    }
    unread_size_ += added;
  }
}

}  // namespace cairn::files
