#include "tools/cli/console.hpp"

#include "tools/wire/escape.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <ostream>
#include <streambuf>
#include <string>
#include <system_error>

namespace cairn::cli {
namespace {

class PrintBuffer : public std::streambuf {
 protected:
  std::streamsize xsputn(const char* bytes, std::streamsize size) override {
    const std::string_view text(bytes, static_cast<std::size_t>(size));
    if (on_terminal_) {
      print(wire::printable_lines(text));
    } else {
      print(text);
    }
    return size;
  }

 private:
  bool on_terminal_ = ::isatty(STDOUT_FILENO) == 1;
};

}  // namespace

void prepare_console() {
  std::signal(SIGPIPE, SIG_IGN);
  // If a standard stream is closed, the next file opened takes its descriptor, and our output would
  // then be written into one of the store's files.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    const int unusable = stream == STDIN_FILENO ? O_WRONLY : O_RDONLY;
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", unusable);
  }
}

void print(std::string_view text) {
  while (!text.empty()) {
    const auto written = ::write(STDOUT_FILENO, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EPIPE) {
      throw ReaderGone();
    } else if (errno != EINTR) {
      throw std::system_error(errno, std::generic_category(), "cannot write standard output");
    }
  }
}

void print_stream(const std::function<void(std::ostream&)>& write) {
  PrintBuffer buffer;
  std::ostream stream(&buffer);
  stream.exceptions(std::ios::badbit);
  write(stream);
}

void note(std::string_view message) {
  std::fputs(("cairn: " + wire::printable_lines(message) + "\n").c_str(), stderr);
}

ProgressLine::~ProgressLine() {
  if (!shown_.empty()) std::fputs("\r\x1b[K", stderr);
}

void ProgressLine::show(double done) { say(fmt::format("{:3}%", static_cast<int>(100 * done))); }

void ProgressLine::say(std::string_view state) {
  if (state == shown_ || ::isatty(STDERR_FILENO) != 1) return;
  shown_ = state;
  std::fputs(fmt::format("\rcairn: {} {}\x1b[K", job_, state).c_str(), stderr);
}

}  // namespace cairn::cli
