#pragma once

#include <cairn/cairn.hpp>

#include "tools/cli/command.hpp"
#include "tools/cli/results.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::cli {

/// The entries of "A,B", or the lines of "@FILE".
std::vector<std::string> read_list(std::string_view text);

/// USER and --profile.
Parameters target_parameters();
/// Throws a UsageError unless exactly one of USER, --profile and --all was given.
void require_one_target(const Arguments& arguments);

/// Whom a command asks about: USER, the visitor of --profile, or for `next` both.
class TargetArgument {
 public:
  /// Notes on standard error what the store does not know; `if_unknown` says what follows from it.
  TargetArgument(const Arguments& arguments, const Store& store, std::string_view if_unknown,
                 bool takes_both = false);

  [[nodiscard]] Target target() const {
    return profile_ ? Target(user_, *profile_) : Target(user_);
  }
  /// The user's id. A visitor has none.
  [[nodiscard]] Cell cell() const { return profile_ && user_.empty() ? Cell() : Cell(user_); }

 private:
  std::string user_;
  std::optional<Profile> profile_;
};

/// Notes that `id`, a "user" or an "item" as `kind` says, has no ratings.
void note_unknown(std::string_view kind, std::string_view id, std::string_view consequence);

}  // namespace cairn::cli
