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

/// The same for a file of items, titles and tags.
FileSummary recognise_catalog_columns(const RecordReader& records, const FileFormat& format);

/// Whether a row names both an item column and one that describes it.
bool is_catalog_header(std::span<const std::string_view> fields);

/// Throws if the file has no rating column although the scale has more than one value.
void require_ratings(const FileSummary& file, const Scale& scale);

std::optional<std::size_t> position_of(Column column, std::span<const Column> columns);

}  // namespace cairn::files
