#pragma once

#include "tools/support/temp_folder.hpp"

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

  [[nodiscard]] std::filesystem::path path(const std::string& name) const { return folder_ / name; }

 private:
  TempFolder folder_;
};

/// The five users and six items of the textbook's worked example.
struct Textbook : Shell {
  Textbook() {
    write("table.csv",
          "1,1,7\n1,2,6\n1,3,7\n1,4,4\n1,5,5\n1,6,4\n"
          "2,1,6\n2,2,7\n2,4,4\n2,5,3\n2,6,4\n"
          "3,2,3\n3,3,3\n3,4,1\n3,5,1\n"
          "4,1,1\n4,2,2\n4,3,2\n4,4,3\n4,5,3\n4,6,4\n"
          "5,1,1\n5,3,1\n5,4,2\n5,5,3\n5,6,3\n");
    ok("cairn import s table.csv --scale 1:7");
  }
};

}  // namespace cairn::test
