#pragma once

#include <cairn/store.hpp>

#include <optional>
#include <string_view>

namespace cairn::wire {

/// One write, as an HTTP body or a message in a stream holds it.
struct Update {
  Batch batch;
  /// Only a message that holds nothing else has these.
  std::optional<Settings> settings;
};

/// Reads one JSON change, such as {"op":"rate","user":"ann","item":"Alien","rating":5}, or an array
/// of them, or {"op":"settings","lists":{...},"ratings":{...}}. Throws invalid_input.
Update read_update(std::string_view json, const Scale& scale);

}  // namespace cairn::wire
