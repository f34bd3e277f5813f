#pragma once

#include <cairn/files.hpp>

#include "storage/files/byte_source.hpp"

#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace cairn::files {

enum class Content : std::uint8_t {
  ratings,       ///< Ratings or events that are to be stored.
  test_ratings,  ///< The same, only to be looked at: an event log needs no rule for adding up.
  pairs,
  catalog,
};

/// A file to read, and how.
struct Input {
  const std::filesystem::path& file;
  const FileFormat& format;
  Content content = Content::ratings;
  const Scale* scale = nullptr;
  /// Rows are wanted as they arrive, so the sample of a pipe is only what has come so far.
  bool live = false;
  /// Leaves a last line that has no line end unread, since it may be half written.
  bool holds_back = false;
  AwaitInput await = {};

  [[nodiscard]] bool has_lists() const { return format.item_lists || format.baskets; }
  [[nodiscard]] bool has_columns() const { return !format.matrix && !has_lists(); }
};

/// A fault that leaves the rest of the file readable, so that FileFormat::skip_bad may pass it.
struct BadRow : Error {
  explicit BadRow(const Error& error) : Error(error) {}
};

/// A visitor throws this to refuse the whole input. Its other errors are blamed on the row.
struct BadInput : Error {
  explicit BadInput(const Error& error) : Error(error) {}
};

inline Error invalid(const std::string& cause, std::vector<Remedy> remedies = {}) {
  return {ErrorKind::invalid_input, cause, std::move(remedies)};
}

}  // namespace cairn::files
