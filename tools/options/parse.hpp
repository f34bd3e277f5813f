#pragma once

#include <cstddef>
#include <string_view>

// Option values as text. Each throws invalid_input, saying what was expected.

namespace cairn::options {

std::size_t parse_count(std::string_view text, std::size_t least = 0);
double parse_number(std::string_view text);
double parse_non_negative(std::string_view text);
bool parse_flag(std::string_view text);

[[noreturn]] void refuse(std::string_view text, std::string_view expected);

}  // namespace cairn::options
