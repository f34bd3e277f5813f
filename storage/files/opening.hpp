#pragma once

#include <cairn/files.hpp>

#include "storage/files/cells.hpp"
#include "storage/files/line_reader.hpp"

#include <cstdint>
#include <functional>
#include <string>

namespace cairn::files {

/// Titles and tags are prose: they may hold more separators than lie between the fields.
enum class Cells : std::uint8_t { plain, prose };

/// Whether a row is surely a header, so that the rows above it can be titles.
using HeaderTest = std::function<bool(Fields)>;

inline constexpr std::uint64_t most_title_rows = 10;

/// What a file's first lines show.
struct Opening {
  std::string separator = ",";
  bool json = false;
  std::uint64_t title_rows = 0;
};

/// Leaves `lines` before the header, or the first row. It waits on a pipe only for as long as no
/// line could be a row. Throws if the file is not a table in text.
Opening read_opening(LineReader& lines, const FileFormat& format, Cells cells,
                     const HeaderTest& is_header);

}  // namespace cairn::files
