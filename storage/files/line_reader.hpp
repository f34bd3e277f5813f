#pragma once

#include <cairn/error.hpp>

#include "crn/buffer.hpp"
#include "storage/files/byte_source.hpp"
#include "storage/files/decoder.hpp"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace cairn::files {

/// Cuts bytes into lines that end in LF, CRLF or CR.
class LineReader {
 public:
  /// With no encoding, the bytes are left as they are.
  LineReader(const std::filesystem::path& file, const std::string& encoding,
             const AwaitInput& await);

  /// The next line with its one ending byte, valid until the next call. The LF of a CRLF comes as
  /// a line of its own with the same number, so that a slow pipe is never waited on for it.
  /// A line longer than max_row_bytes may be cut short, but is still longer than that.
  std::optional<std::string_view> next();
  /// The line that begins so many bytes on, without taking it. Unless it may `wait`, only one that
  /// has arrived whole.
  std::optional<std::string_view> peek(std::size_t offset, bool wait);
  /// Drops these bytes if a peek has shown them to come next.
  void drop_prefix(std::string_view bytes) {
    if (unread_.starts_with(bytes)) unread_.remove_prefix(bytes.size());
  }
  /// Of the last line returned, from 1.
  [[nodiscard]] std::uint64_t number() const { return number_; }
  /// Whether the last line returned had its ending byte.
  [[nodiscard]] bool finished() const { return finished_; }
  [[nodiscard]] const std::string& name() const { return bytes_.name(); }
  [[nodiscard]] std::optional<double> share() const { return bytes_.share(); }

  /// An error that names the file and a line.
  [[nodiscard]] Error fault(std::uint64_t line, std::string_view message) const;
  [[nodiscard]] Error too_long(std::uint64_t line) const;

 private:
  std::size_t find_end(std::size_t end, bool wait);
  bool refill();
  std::size_t read(std::span<char> into);

  ByteSource bytes_;
  std::optional<Decoder> decoder_;
  crn::Buffer<char> buffer_;
  std::string_view unread_;
  std::uint64_t number_ = 0;
  bool after_return_ = false;
  bool finished_ = true;
};

}  // namespace cairn::files
