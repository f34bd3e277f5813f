#pragma once

#include <cairn/store.hpp>

#include <boost/json/fwd.hpp>

#include <optional>
#include <string_view>

namespace cairn::wire {

class Members;

/// One write, as an HTTP body or a message in a stream holds it.
struct Update {
  Batch batch;
  /// Set if the message saves settings, in which case the batch is empty.
  std::optional<Settings> settings;
};

/// Epoch seconds, or a date as a string.
Time time_of(const boost::json::value& value);
/// Takes the member "timestamp" or "time".
std::optional<Time> take_time(Members& members);

/// Reads one JSON change, such as {"op":"rate","user":"ann","item":"Alien","rating":5}, or an array
/// of them, or {"op":"settings","lists":{...},"ratings":{...}}. Throws invalid_input.
Update read_update(std::string_view text, const Scale& scale);
/// The same, and throws whatever Store::check does, naming the change at fault.
Update checked_update(const boost::json::value& message, const Store& store);

}  // namespace cairn::wire
