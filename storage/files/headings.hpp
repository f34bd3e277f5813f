#pragma once

#include <cairn/files.hpp>

#include <string_view>

// What a column's name says it holds, or else Column::skip. Case and punctuation do not count.

namespace cairn::files {

Column column_named(std::string_view heading);
/// In an event log, more names mean something.
Column log_column_named(std::string_view heading);
Column catalog_column_named(std::string_view heading);

/// Whether, on a first column, it names row numbers such as pandas and R write.
bool names_index(std::string_view heading);
/// Whether it promises dates rather than epoch times.
bool names_dates(std::string_view heading);

}  // namespace cairn::files
