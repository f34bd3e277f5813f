#pragma once

#include "storage/files/cells.hpp"

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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
  /// With `join_lists`, an array of plain values becomes one cell, with "|" after each.
  explicit JsonLines(bool join_lists);
  JsonLines(JsonLines&&) = delete;
  JsonLines& operator=(JsonLines&&) = delete;
  JsonLines(const JsonLines&) = delete;
  JsonLines& operator=(const JsonLines&) = delete;
  ~JsonLines();

  /// Gives what is wrong with the line, if anything is.
  std::optional<std::string> parse(std::string_view line);
  [[nodiscard]] std::span<const std::string> keys() const;
  [[nodiscard]] Fields values() const { return values_; }
  /// Whether the object had a column's key, if only with null.
  [[nodiscard]] bool has(std::size_t column) const;

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
  std::vector<std::string_view> values_;
};

}  // namespace cairn::files
