#pragma once

#include <string>
#include <string_view>

// Commands that a message suggests must work when they are pasted into a shell.

namespace cairn::cli {

std::string shell_quoted(std::string_view path);
/// Puts the store's path into advice such as "cairn rescale STORE 0:10". Where there is no store
/// to rescale yet, the advice becomes --scale.
std::string advice_for(const std::string& store, std::string message);

}  // namespace cairn::cli
