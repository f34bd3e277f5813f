#pragma once

#include <cairn/files.hpp>

#include "storage/files/cells.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace cairn::files {

class RecordReader;

enum class Content : std::uint8_t { ratings, pairs, catalog };

inline constexpr std::string_view ask_for_columns =
    "name the columns in order with --columns, as in --columns user,item,rating,-";

/// Decides from the reader's current record, a file's first, whether it is a header and what each
/// column holds. Throws where it would have to guess.
FileSummary recognise_columns(const RecordReader& records, Content content, const Scale* scale,
                              const FileFormat& format);

Column column_named(std::string_view heading, Content content, const FileFormat& format);
/// Whether a row names a user and an item column or, in a catalogue, an item and what describes it.
bool names_ids(Fields fields, Content content);
/// Whether a row is a header even if it is not the first.
bool is_sure_header(Fields fields, Content content, const Scale* scale, const FileFormat& format);

/// Throws if the file has no rating column although the scale has more than one value.
void require_ratings(const FileSummary& file, const Scale& scale);

std::optional<std::size_t> position_of(Column column, std::span<const Column> columns);

}  // namespace cairn::files
