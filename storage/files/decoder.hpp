#pragma once

#include "storage/files/byte_source.hpp"

#include <iconv.h>

#include <optional>
#include <vector>

namespace cairn::files {

/// Turns the bytes of a named encoding into UTF-8.
class Decoder {
 public:
  /// Throws if iconv does not know the name.
  Decoder(ByteSource& bytes, const std::string& encoding);
  Decoder(Decoder&&) = delete;
  Decoder& operator=(Decoder&&) = delete;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder();

  /// Like ByteSource::read. Gives nothing at bad bytes, once all the text before them is out.
  std::optional<std::size_t> read(std::span<char> into);

 private:
  ByteSource* bytes_;
  std::vector<char> buffer_;
  char* unread_;
  std::size_t unread_size_ = 0;
  iconv_t converter_;
};

}  // namespace cairn::files
