#pragma once

#include <cairn/files.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace cairn::files {

class RecordReader;

enum class Content : std::uint8_t { ratings, pairs };

/// Decides from the reader's current record, a file's first, whether it is a header and what each
/// column holds. Throws where it would have to guess.
FileSummary recognise_columns(const RecordReader& records, Content content, const Scale* scale,
                              const FileFormat& format);

/// Throws if the file has no rating column although the scale has more than one value.
void require_ratings(const FileSummary& file, const Scale& scale);

std::optional<std::size_t> position_of(Column column, std::span<const Column> columns);

}  // namespace cairn::files
