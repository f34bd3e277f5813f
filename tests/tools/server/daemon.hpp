#pragma once

#include "tools/support/temp_folder.hpp"

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::test {

/// Polls until `holds`, and returns whether it did within a minute.
bool eventually(const std::function<bool()>& holds);

/// A program in the background. It is killed, if it still runs, when this goes.
class Daemon {
 public:
  /// The first word is looked for on the path.
  explicit Daemon(std::vector<std::string> command);
  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;
  ~Daemon();

  /// Its standard output and error so far.
  [[nodiscard]] std::string output() const;
  /// Waits until it has printed `text`, and returns the rest of that line.
  std::string wait_for(std::string_view text);
  [[nodiscard]] pid_t id() const { return id_; }
  void signal(int number) const;
  [[nodiscard]] bool running();
  /// Waits for its exit status, which is 128 plus the number of a signal that killed it.
  int wait();

 private:
  TempFolder folder_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

}  // namespace cairn::test
