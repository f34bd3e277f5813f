#include "tools/cli/command.hpp"

#include <cairn/options.hpp>

#include <fmt/format.h>

#include <utility>

namespace cairn::cli {

Parameters join(std::initializer_list<Parameters> groups) {
  Parameters all;
  for (const Parameters& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

void Arguments::set(const std::string& name, std::vector<std::string> texts) {
  texts_[name] = std::move(texts);
}

bool Arguments::flag(std::string_view name) const {
  bool on = false;
  read(name, [&](std::string_view text) { on = options::parse_flag(text); });
  return on;
}

const std::vector<std::string>& Arguments::texts(std::string_view name) const {
  const auto found = texts_.find(name);
  if (found == texts_.end()) throw UsageError(fmt::format("{} is required", name));
  return found->second;
}

void Arguments::read(std::string_view name,
                     const std::function<void(std::string_view)>& use) const {
  try {
    if (has(name)) use(text(name));
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::invalid_input) throw;
    throw UsageError(fmt::format("{}: {}", name, error.cause()));
  }
}

void Arguments::allow_one_of(std::initializer_list<std::string_view> names) const {
  std::string_view given;
  for (const std::string_view name : names) {
    if (!has(name)) continue;
    if (!given.empty()) throw UsageError(fmt::format("give {} or {}, not both", given, name));
    given = name;
  }
}

}  // namespace cairn::cli
