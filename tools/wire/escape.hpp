#pragma once

#include <string>
#include <string_view>

// Ids may hold anything. These keep control characters and broken UTF-8 out of the output.

namespace cairn::wire {

/// With control characters spelled out, as in \x1b.
std::string printable(std::string_view text);
/// The same, but line feeds stay.
std::string printable_lines(std::string_view text);
/// Appends a JSON string, with its quotes.
void append_json(std::string_view text, std::string& out);

}  // namespace cairn::wire
