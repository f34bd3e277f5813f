#include "tools/cli/target.hpp"

#include <cairn/text.hpp>

#include "tools/cli/console.hpp"
#include "tools/wire/escape.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>
#include <vector>

namespace cairn::cli {
namespace {

std::vector<std::string> split(std::istream& text, char separator) {
  std::vector<std::string> entries;
  for (std::string entry; std::getline(text, entry, separator);) {
    if (entry.ends_with('\r')) entry.pop_back();
    if (!entry.empty()) entries.push_back(entry);
  }
  return entries;
}

Profile parse_profile(std::string_view text, const Scale& scale) {
  Profile profile;
  for (const std::string& entry : read_list(text)) {
    const std::size_t equals = entry.rfind('=');
    profile.push_back({.item = entry.substr(0, equals)});
    if (equals == std::string::npos) continue;
    // A time comes only after "=", since an id may hold "@".
    const std::string rest = entry.substr(equals + 1);
    const std::size_t at = scale.value_of_label(rest) ? std::string::npos : rest.rfind('@');
    if (at != std::string::npos) profile.back().time = parse_time(rest.substr(at + 1));
    if (at != 0) profile.back().value = parse_value(rest.substr(0, at), scale);
  }
  return profile;
}

}  // namespace

std::vector<std::string> read_list(std::string_view text) {
  if (!text.starts_with('@')) {
    std::istringstream list{std::string(text)};
    return split(list, ',');
  }
  const std::string name(text.substr(1));
  std::ifstream file(name);
  auto entries = split(file, '\n');
  if (!file.eof()) throw std::system_error(errno, std::generic_category(), "cannot read " + name);
  if (!entries.empty()) entries.front() = std::string(without_byte_order_mark(entries.front()));
  std::erase(entries, "");
  return entries;
}

Parameters target_parameters() {
  return {
      {"USER", "A stored user"},
      {"--profile", "In place of USER, a visitor's ratings: A=5,B=2 or A,B or A=5@TIME or @FILE",
       Parameter::Kind::optional, "LIST"},
  };
}

void require_one_target(const Arguments& arguments) {
  arguments.allow_one_of({"USER", "--profile", "--all"});
  if (!arguments.has("USER") && !arguments.has("--profile") && !arguments.flag("--all")) {
    throw UsageError("USER or --profile is required");
  }
}

TargetArgument::TargetArgument(const Arguments& arguments, const Store& store,
                               std::string_view if_unknown, bool takes_both) {
  arguments.read("--profile", [&](auto text) { profile_ = parse_profile(text, store.scale()); });
  if (!profile_ || (takes_both && arguments.has("USER"))) {
    user_ = arguments.text("USER");
    if (!store.has_user(user_)) note_unknown("user", user_, if_unknown);
  }
  if (!profile_) return;
  for (const ProfileEntry& entry : *profile_) {
    if (!store.has_item(entry.item)) note_unknown("item", entry.item, "it matches nobody");
  }
}

void note_unknown(std::string_view kind, std::string_view id, std::string_view consequence) {
  note(fmt::format("unknown {} \"{}\": {}", kind, wire::printable(id), consequence));
}

}  // namespace cairn::cli
