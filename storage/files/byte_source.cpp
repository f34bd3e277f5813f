#include "storage/files/byte_source.hpp"

#include <cairn/error.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <new>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace cairn::files {
namespace {

constexpr std::string_view gzip_magic = "\x1f\x8b";
constexpr int gzip_window_bits = MAX_WBITS + 16;

Error unreadable(std::string_view name) {
  return {ErrorKind::io,
          fmt::format("cannot read {}: {}", name, std::generic_category().message(errno))};
}

Bytef* zlib_bytes(char* bytes) { return reinterpret_cast<Bytef*>(bytes); }

}  // namespace

std::string input_name(const std::filesystem::path& file, const std::string& name) {
  if (!name.empty()) return name;
  return file == "-" ? "standard input" : file.string();
}

// zlib's gzread would be shorter, but it holds back a slow pipe's rows until its buffer is full.
struct ByteSource::Gzip {
  z_stream stream = {};
  std::vector<char> packed;
  bool member_ended = false;
};

// Without O_NONBLOCK, opening a named pipe would wait for its writer where `await` has no say.
ByteSource::ByteSource(const std::filesystem::path& file, const std::string& name, AwaitInput await)
    : name_(input_name(file, name)),
      await_(std::move(await)),
      descriptor_(file == "-"
                      ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                      : ::open(file.c_str(), O_RDONLY | O_CLOEXEC | (await_ ? O_NONBLOCK : 0))) {
  if (descriptor_ < 0) throw unreadable(name_);
}

ByteSource::~ByteSource() {
  if (gzip_) inflateEnd(&gzip_->stream);
  ::close(descriptor_);
}

std::size_t ByteSource::read(std::span<char> into) {
  if (!started_) return read_first(into);
  return gzip_ ? read_gzip(into) : read_raw(into);
}

std::optional<double> ByteSource::share() const {
  struct stat status = {};
  if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
    return {};
  return static_cast<double>(::lseek(descriptor_, 0, SEEK_CUR)) /
         static_cast<double>(status.st_size);
}

std::size_t ByteSource::read_raw(std::span<char> into) {
  while (!ended_) {
    if (await_) await_(descriptor_);
    const auto size = ::read(descriptor_, into.data(), into.size());
    if (size > 0) return static_cast<std::size_t>(size);
    if (size < 0 && errno != EINTR && (errno != EAGAIN || !await_)) throw unreadable(name_);
    ended_ = size == 0;
  }
  return 0;
}

std::size_t ByteSource::read_first(std::span<char> into) {
  started_ = true;
  std::size_t size = read_raw(into);
  if (size == 1) size += read_raw(into.subspan(1));
  if (!std::string_view(into.data(), size).starts_with(gzip_magic)) return size;

  gzip_ = std::make_unique<Gzip>();
  gzip_->packed.assign(into.begin(), into.end());
  gzip_->stream.next_in = zlib_bytes(gzip_->packed.data());
  gzip_->stream.avail_in = static_cast<uInt>(size);
  if (inflateInit2(&gzip_->stream, gzip_window_bits) != Z_OK) throw std::bad_alloc();
  return read_gzip(into);
}

std::size_t ByteSource::read_gzip(std::span<char> into) {
  z_stream& stream = gzip_->stream;
  stream.next_out = zlib_bytes(into.data());
  stream.avail_out = static_cast<uInt>(into.size());
  while (true) {
    // Files joined with `cat` hold one member after another, and block devices pad with zeros.
    while (gzip_->member_ended && stream.avail_in > 0 && *stream.next_in == 0) {
      ++stream.next_in;
      --stream.avail_in;
    }
    if (gzip_->member_ended && stream.avail_in > 0) inflateReset(&stream);
    const int status = inflate(&stream, Z_NO_FLUSH);
    gzip_->member_ended = status == Z_STREAM_END;
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      throw Error(ErrorKind::invalid_input, fmt::format("{}: the gzip data is damaged", name_));
    }
    if (stream.avail_out < into.size()) return into.size() - stream.avail_out;
    if (stream.avail_in > 0) continue;

    stream.next_in = zlib_bytes(gzip_->packed.data());
    stream.avail_in = static_cast<uInt>(read_raw(gzip_->packed));
    if (stream.avail_in > 0) continue;
    if (gzip_->member_ended) return 0;
    throw Error(ErrorKind::invalid_input, fmt::format("{}: the gzip data is truncated", name_));
  }
}

}  // namespace cairn::files
