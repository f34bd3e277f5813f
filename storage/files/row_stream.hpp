#pragma once

#include <cairn/files.hpp>

#include "storage/files/byte_source.hpp"

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace cairn::files {

/// A row as it was spelled.
struct RowText {
  std::span<const std::string_view> fields;
  /// False if the input ended before the line did, so that more of it may yet be written.
  bool finished = true;
};

inline bool adds_nothing(const Row& row, const FileFormat& format) {
  return row.value == 0 && format.adds();
}

/// What to do with a last line that has no line end.
enum class Unfinished : std::uint8_t { read, hold_back };

/// read_ratings for a caller that does the waiting itself, and needs each row's text. It also
/// visits the rows that add 0.
FileSummary stream_ratings(const std::filesystem::path& file, const Scale& scale,
                           const FileFormat& format, Unfinished unfinished, const AwaitInput& await,
                           const std::function<void(const Row&, const RowText&)>& visit);

}  // namespace cairn::files
