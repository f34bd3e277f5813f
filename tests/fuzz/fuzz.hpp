#pragma once

#include <cairn/error.hpp>

#include <stdexcept>
#include <string_view>

namespace cairn::fuzz {

/// Each fuzzer defines this. Any exception that leaves it is a finding.
void try_input(std::string_view input);

/// False if `action` throws an Error, which is how Cairn may refuse any input.
template <class Action>
bool succeeds(const Action& action) {
  try {
    action();
    return true;
  } catch (const Error&) {
    return false;
  }
}

inline void require(bool holds, const char* otherwise) {
  if (!holds) throw std::logic_error(otherwise);
}

}  // namespace cairn::fuzz
