#include "storage/bulk/spool.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

namespace cairn::storage {
namespace {

// Repeats a pread or a pwrite until it has moved every byte. Returns the cause of a failure, or 0.
template <class Call, class Byte>
int transfer(Call call, int file, Byte* bytes, std::size_t size, std::uint64_t offset) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t moved = call(file, bytes + done, size - done, static_cast<off_t>(offset + done));
    if (moved == 0) return EIO;
    if (moved < 0 && errno != EINTR) return errno;
    if (moved > 0) done += static_cast<std::size_t>(moved);
  }
  return 0;
}

}  // namespace

std::filesystem::path Spool::temporary_folder() {
  const char* const named = std::getenv("TMPDIR");
  if (named != nullptr && *named != '\0') return named;
  return ::access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

Spool::~Spool() {
  if (file_ >= 0) ::close(file_);
}

Spool::Piece Spool::keep(std::string_view bytes) {
  const std::uint64_t total = kept_bytes_ += bytes.size();
  if (bytes.empty() || total <= memory_bytes_) {
    return {.held = std::string(bytes), .size = bytes.size()};
  }
  const std::lock_guard lock(writing_);
  if (file_ < 0) open_file();
  const std::uint64_t offset = file_bytes_;
  if (const int cause = transfer(::pwrite, file_, bytes.data(), bytes.size(), offset)) {
    fail("write", cause);
  }
  file_bytes_ += bytes.size();
  return {.held = {}, .offset = offset, .size = bytes.size()};
}

std::string_view Spool::read(const Piece& piece, std::string& buffer) const {
  if (piece.held.size() == piece.size) return piece.held;
  buffer.resize(piece.size);
  if (const int cause = transfer(::pread, file_, buffer.data(), piece.size, piece.offset)) {
    fail("read", cause);
  }
  return buffer;
}

void Spool::open_file() {
  std::string name = folder_ / "cairn-spool-XXXXXX";
  file_ = ::mkostemp(name.data(), O_CLOEXEC);
  if (file_ < 0) fail("create", errno);
  ::unlink(name.c_str());
}

void Spool::fail(std::string_view doing, int cause) const {
  throw Failure(fmt::format("cannot {} a temporary file in '{}': {}", doing, folder_.string(),
                            std::generic_category().message(cause)));
}

}  // namespace cairn::storage
