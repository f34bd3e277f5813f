#pragma once

#include <cairn/files.hpp>

#include "storage/files/byte_source.hpp"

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

/// read_ratings for a caller that does the waiting itself, and needs each row's text.
FileSummary stream_ratings(const std::filesystem::path& file, const Scale& scale,
                           const FileFormat& format, const AwaitInput& await,
                           const std::function<void(const Row&, const RowText&)>& visit);

}  // namespace cairn::files
