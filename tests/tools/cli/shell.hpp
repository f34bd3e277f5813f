#pragma once

#include "tests/support/temp_folder.hpp"

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::test {

/// The members of a JSON object as text, with fractions rounded to four decimals.
using JsonRow = std::map<std::string, std::string>;

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs shell commands in a folder of its own, with the built `cairn` on the path.
class Shell {
 public:
  [[nodiscard]] Outcome run(const std::string& command) const;
  /// The standard output of a command that must succeed.
  std::string ok(const std::string& command) const;
  /// The rows of a command that must succeed, given --json.
  [[nodiscard]] std::vector<JsonRow> json(const std::string& command) const;
  /// One key's values in those rows, joined by spaces.
  [[nodiscard]] std::string column(const std::string& command, const std::string& key) const;
  /// Checks that a command exits with `status`, prints no results and explains itself.
  void refuses(const std::string& command, int status, const std::string& message) const;

  void write(const std::string& name, std::string_view text) const;
  [[nodiscard]] bool exists(const std::string& name) const;

 private:
  TempFolder folder_;
};

}  // namespace cairn::test
