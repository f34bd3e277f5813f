// cairn_generate CHECKOUT rewrites the generated files. With --check it only fails if one is stale.

#include "tools/generate/generate.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <span>
#include <sstream>
#include <stdexcept>

namespace cairn::generate {
namespace {

namespace fs = std::filesystem;

std::string read(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

bool regenerate(const fs::path& checkout, bool check_only) {
  const std::map<std::string, std::string> files = {
      {"docs/openapi.json", with_option_schemas(read(checkout / "docs/openapi.json"))},
      {"docs/options.md", options_page()},
      {"tools/python/cairn/_options.py", python_options()},
      {"tools/python/cairn/_records.py", python_records()},
  };
  bool current = true;
  for (const auto& [name, text] : files) {
    if (read(checkout / name) == text) continue;
    if (check_only) {
      fmt::print(stderr, "{} is stale; build the target `generate`\n", name);
      current = false;
    } else if (!(std::ofstream(checkout / name) << text << std::flush)) {
      throw std::runtime_error("cannot write " + name);
    }
  }
  return current;
}

}  // namespace
}  // namespace cairn::generate

int main(int argc, char** argv) try {
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  const bool check_only = argc == 3 && std::string_view(arguments[2]) == "--check";
  if (argc != 2 && !check_only)
    throw std::runtime_error("usage: cairn_generate CHECKOUT [--check]");
  return cairn::generate::regenerate(arguments[1], check_only) ? 0 : 1;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputs("\n", stderr);
  return 1;
}
