#include "tests/storage/process.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>
#include <utility>

namespace cairn::test {

Process::Process(std::vector<std::string> arguments, const std::filesystem::path& output,
                 std::string_view input)
    : input_(input) {
  // The reading end stays open here too, so feeding a dead process raises no SIGPIPE.
  REQUIRE(::pipe2(pipe_.data(), O_CLOEXEC) == 0);
  ::fcntl(pipe_[1], F_SETFL, O_NONBLOCK);
  arguments.insert(arguments.begin(), CAIRN_BINARY);
  std::vector<char*> pointers(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, pipe_[0], STDIN_FILENO);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  const int failure = posix_spawn(&id_, CAIRN_BINARY, &files, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  REQUIRE(failure == 0);
}

Process::~Process() {
  for (const int end : pipe_) {
    if (end >= 0) ::close(end);
  }
}

// Pieces end in mid-row, and come slowly enough to make many commits.
void Process::feed() {
  constexpr std::size_t piece = 401;
  if (pipe_[1] < 0) return;
  const ssize_t sent = ::write(pipe_[1], input_.data(), std::min(piece, input_.size()));
  if (sent > 0) input_.remove_prefix(static_cast<std::size_t>(sent));
  if (input_.empty()) ::close(std::exchange(pipe_[1], -1));
}

std::optional<int> Process::run_for(Clock::duration limit) {
  const auto deadline = Clock::now() + limit;
  int status = 0;
  while (::waitpid(id_, &status, WNOHANG) == 0) {
    if (Clock::now() >= deadline) {
      ::kill(id_, SIGKILL);
      ::waitpid(id_, &status, 0);
      break;
    }
    feed();
    std::this_thread::sleep_until(
        std::min(deadline, Clock::now() + std::chrono::microseconds(500)));
  }
  if (WIFEXITED(status)) return WEXITSTATUS(status);
  REQUIRE(WTERMSIG(status) == SIGKILL);
  return {};
}

}  // namespace cairn::test
