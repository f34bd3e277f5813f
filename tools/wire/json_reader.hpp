#pragma once

#include <cairn/error.hpp>
#include <cairn/scale.hpp>

#include <boost/json/value.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Everything here throws invalid_input, saying what was expected.

namespace cairn::wire {

namespace json = boost::json;

[[noreturn]] void refuse(const std::string& message);

json::value parse_json(std::string_view text);

/// A string, or a whole number as its digits.
std::string id_of(const json::value& value);
std::vector<std::string> ids_of(const json::value& value);
/// A number, or a word of the scale.
double rating_of(const json::value& value, const Scale& scale);
/// A string, number or boolean, as it would be typed.
std::string text_of(const json::value& value);
const json::array& array_of(const json::value& value);

/// Calls `read`. If it throws invalid_input, place() is put before the message.
decltype(auto) with_place(const auto& place, const auto& read) {
  try {
    return read();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::invalid_input) throw;
    throw error.at(place());
  }
}

/// The members of a JSON object, which the caller takes out by name. A null member counts as
/// absent, and an underscore in a name matches a hyphen.
class Members {
 public:
  explicit Members(const json::value& object);

  [[nodiscard]] bool all_taken() const { return left_.empty(); }
  /// Null if absent.
  const json::value* take(std::string_view name);
  /// What `convert` makes of the member, if there is one.
  auto take(std::string_view name, const auto& convert) {
    const json::value* const value = take(name);
    return with_place([&] { return std::string(name); },
                      [&] { return value ? std::optional(convert(*value)) : std::nullopt; });
  }
  auto require(std::string_view name, const auto& convert) {
    auto converted = take(name, convert);
    if (!converted) refuse('"' + std::string(name) + "\" is required");
    return *std::move(converted);
  }
  /// Refuses any member that was not taken, since a misspelt one must not be ignored.
  void finish() const;

 private:
  std::vector<const json::key_value_pair*> left_;
};

}  // namespace cairn::wire
