#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace cairn::files {

inline constexpr std::size_t most_json_keys = 1000;
/// Stands for a member that is itself an object or an array.
inline constexpr std::string_view nested_json = "{...}";

bool opens_json_object(std::string_view line);
/// An array, or a document that is spread over lines.
bool opens_other_json(std::string_view line);

/// Turns objects into rows, with a column for each key seen so far. Numbers keep their spelling,
/// since they may be ids, and a member that is null or absent is empty.
class JsonLines {
 public:
  /// With `join_lists`, an array of plain values becomes one cell, with "|" between them.
  explicit JsonLines(bool join_lists);
  JsonLines(JsonLines&&) = delete;
  JsonLines& operator=(JsonLines&&) = delete;
  JsonLines(const JsonLines&) = delete;
  JsonLines& operator=(const JsonLines&) = delete;
  ~JsonLines();

  /// Gives what is wrong with the line, if anything is.
  std::optional<std::string> parse(std::string_view line);
  [[nodiscard]] std::span<const std::string> keys() const;
  [[nodiscard]] std::span<const std::string> values() const;

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace cairn::files
