#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace cairn::files {

/// Called before each read. Returns once the descriptor is ready for it, or throws.
using AwaitInput = std::function<void(int descriptor)>;

/// What messages call an input: `name`, unless that is empty.
std::string input_name(const std::filesystem::path& file, const std::string& name);

/// The bytes of a file or of standard input ("-"), unpacked if they are gzip.
class ByteSource {
 public:
  ByteSource(const std::filesystem::path& file, const std::string& name, AwaitInput await);
  ByteSource(ByteSource&&) = delete;
  ByteSource& operator=(ByteSource&&) = delete;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  ~ByteSource();

  /// Waits for some bytes, never for all of them. Returns 0 at the end.
  std::size_t read(std::span<char> into);
  /// What messages call the input.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// False for a pipe or a terminal, where a read may wait.
  [[nodiscard]] bool is_file() const { return share().has_value(); }
  [[nodiscard]] bool is_gzip() const { return gzip_ != nullptr; }
  /// How much of the input has been read, from 0 to 1, if its size is known.
  [[nodiscard]] std::optional<double> share() const;

 private:
  struct Gzip;

  std::size_t read_raw(std::span<char> into);
  std::size_t read_first(std::span<char> into);
  std::size_t read_gzip(std::span<char> into);

  std::string name_;
  AwaitInput await_;
  int descriptor_;
  bool started_ = false;
  bool ended_ = false;
  std::unique_ptr<Gzip> gzip_;
};

}  // namespace cairn::files
