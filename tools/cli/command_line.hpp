#pragma once

#include "tools/cli/command.hpp"

#include <span>

namespace cairn::cli {

/// Runs the command that the program's arguments name, or prints help or the version.
void dispatch(std::span<const Command> commands, int argc, const char* const* argv);

}  // namespace cairn::cli
