#include "tests/tools/server/daemon.hpp"

#include "tests/support/text_files.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

namespace cairn::test {

bool eventually(const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

Daemon::Daemon(std::vector<std::string> command) {
  std::vector<char*> words(command.size() + 1);
  for (std::size_t at = 0; at < command.size(); ++at) words[at] = command[at].data();
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, (folder_ / "output").c_str(),
                                   O_WRONLY | O_CREAT | O_APPEND, 0600);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  const int failure = posix_spawnp(&id_, words[0], &files, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  REQUIRE_MESSAGE(failure == 0, "cannot start ", command[0]);
}

Daemon::~Daemon() {
  if (status_) return;
  signal(SIGKILL);
  ::waitpid(id_, nullptr, 0);
}

std::string Daemon::output() const { return read_text(folder_ / "output"); }

std::string Daemon::wait_for(std::string_view text) {
  const auto has_line = [&] {
    const std::string printed = output();
    return printed.find('\n', printed.find(text)) != std::string::npos;
  };
  eventually([&] { return has_line() || !running(); });
  REQUIRE_MESSAGE(has_line(), output());
  const std::string printed = output();
  const std::size_t start = printed.find(text) + text.size();
  return printed.substr(start, printed.find('\n', start) - start);
}

void Daemon::signal(int number) const {
  if (!status_) ::kill(id_, number);
}

bool Daemon::running() {
  constexpr int signal_base = 128;
  int status = 0;
  if (!status_ && ::waitpid(id_, &status, WNOHANG) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : signal_base + WTERMSIG(status);
  }
  return !status_;
}

int Daemon::wait() {
  REQUIRE_MESSAGE(eventually([&] { return !running(); }), output());
  return *status_;
}

}  // namespace cairn::test
