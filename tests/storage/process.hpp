#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::test {

/// A run of the built `cairn`, to be killed part way.
class Process {
 public:
  using Clock = std::chrono::steady_clock;

  /// Its standard output and error go to `output`. It is fed `input` a piece at a time.
  Process(std::vector<std::string> arguments, const std::filesystem::path& output,
          std::string_view input = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Sends SIGKILL unless it exits within `limit`. Returns its exit status if it did.
  std::optional<int> run_for(Clock::duration limit);

 private:
  void feed();

  std::string_view input_;
  std::array<int, 2> pipe_{};
  pid_t id_ = 0;
};

}  // namespace cairn::test
