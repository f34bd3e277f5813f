#pragma once

#include "tools/cli/command.hpp"

#include <string>
#include <string_view>

// A command that a message suggests must work when it is pasted into a shell.

namespace cairn::cli {

/// Quotes a path for the shell, so that it cannot pass for an option either.
std::string shell_quoted(std::string_view path);
/// The whole command that carries out a remedy for a failure of `failed`. It is empty if the remedy
/// needs an option that the command does not have.
std::string command_for(const Remedy& remedy, const Command& failed, const Arguments& arguments);

}  // namespace cairn::cli
