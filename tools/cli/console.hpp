#pragma once

#include <exception>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

namespace cairn::cli {

/// Standard output is a pipe that was closed, as `| head` does. It needs no message.
class ReaderGone : public std::exception {};

/// Call this first. It makes sure that a closed pipe or stream gives an error in print(), and does
/// not kill the process.
void prepare_console();
/// Writes to standard output, unbuffered. Throws if it cannot.
void print(std::string_view text);
/// Calls `write` with a stream onto standard output. Bytes pass unchanged, except that control
/// characters are escaped on a terminal.
void print_stream(const std::function<void(std::ostream&)>& write);
/// Writes a line to standard error, with control characters escaped.
void note(std::string_view message);

/// Shows how far a job is on standard error, if that is a terminal, and clears it at the end.
class ProgressLine {
 public:
  explicit ProgressLine(std::string_view job) : job_(job) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// `done` runs from 0 to 1.
  void show(double done);
  /// For a job whose end is not known.
  void say(std::string_view state);

 private:
  std::string_view job_;
  std::string shown_;
};

}  // namespace cairn::cli
