#include "tests/tools/cli/shell.hpp"

#include "tests/support/text_files.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <boost/json.hpp>

#include <cstdlib>
#include <sstream>

namespace cairn::test {
namespace {

std::string text_of(const boost::json::value& value) {
  if (value.is_string()) return std::string(value.get_string());
  if (value.is_double()) return fmt::format("{:.4f}", value.get_double());
  return boost::json::serialize(value);
}

}  // namespace

Outcome Shell::run(const std::string& command) const {
  const auto script = fmt::format(
      "cd '{}' && PATH='{}':$PATH && ({}) </dev/null >.out 2>.err", folder_.path().string(),
      std::filesystem::path(CAIRN_BINARY).parent_path().string(), command);
  const int status = std::system(script.c_str());
  return {WEXITSTATUS(status), read_text(folder_ / ".out"), read_text(folder_ / ".err")};
}

std::string Shell::ok(const std::string& command) const {
  const Outcome outcome = run(command);
  INFO(command, "\n", outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

std::vector<JsonRow> Shell::json(const std::string& command) const {
  std::istringstream lines(ok(command + " --json"));
  std::vector<JsonRow> rows;
  for (std::string line; std::getline(lines, line);) {
    const boost::json::value parsed = boost::json::parse(line);
    JsonRow& row = rows.emplace_back();
    for (const auto& member : parsed.as_object()) row[member.key()] = text_of(member.value());
  }
  return rows;
}

std::string Shell::column(const std::string& command, const std::string& key) const {
  std::string values;
  for (const JsonRow& row : json(command)) values += (values.empty() ? "" : " ") + row.at(key);
  return values;
}

void Shell::refuses(const std::string& command, int status, const std::string& message) const {
  const Outcome outcome = run(command);
  INFO(command, "\n", outcome.err);
  CHECK(outcome.status == status);
  CHECK(outcome.out.empty());
  CHECK(outcome.err.find(message) != std::string::npos);
}

void Shell::write(const std::string& name, std::string_view text) const {
  write_text(folder_ / name, text);
}

bool Shell::exists(const std::string& name) const {
  return std::filesystem::exists(folder_ / name);
}

}  // namespace cairn::test
