#pragma once

#include <cairn/error.hpp>

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <string>

namespace cairn::storage {

/// Keeps bytes for later: the first in memory, and the rest in a file that has no name, and so goes
/// with the process. Safe to share between threads.
class Spool {
 public:
  static constexpr std::size_t usual_memory_bytes = std::size_t{256} << 20U;

  struct Piece {
    std::string held;  ///< Empty if it is in the file.
    std::uint64_t offset = 0;
    std::size_t size = 0;
  };

  /// An ErrorKind::io that says nothing about any store.
  class Failure : public Error {
   public:
    explicit Failure(const std::string& message) : Error(ErrorKind::io, message) {}
  };

  /// TMPDIR, or else /var/tmp, since /tmp is often memory itself.
  static std::filesystem::path temporary_folder();

  /// The folder is not touched until the memory is used up.
  Spool(std::filesystem::path folder, std::size_t memory_bytes)
      : folder_(std::move(folder)), memory_bytes_(memory_bytes) {}
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  Spool(Spool&&) = delete;
  Spool& operator=(Spool&&) = delete;
  ~Spool();

  Piece keep(std::string_view bytes);
  /// The result points into `piece` or `buffer`.
  std::string_view read(const Piece& piece, std::string& buffer) const;

 private:
  void open_file();
  [[noreturn]] void fail(std::string_view doing, int cause) const;

  std::filesystem::path folder_;
  std::size_t memory_bytes_;
  std::atomic<std::uint64_t> kept_bytes_ = 0;
  std::mutex writing_;  // Guards the members below.
  int file_ = -1;
  std::uint64_t file_bytes_ = 0;
};

}  // namespace cairn::storage
