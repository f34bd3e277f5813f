#pragma once

#include "storage/files/record_reader.hpp"
#include "storage/files/sample.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace cairn::files {

/// Where a file's table begins, and how its rows are split.
struct Layout {
  std::string separator;
  std::size_t title_rows = 0;
  std::optional<SampleRow> header = {};  ///< In JSON Lines, the keys.
  /// The first row may be a header or data, and nothing in the sample tells which.
  bool header_in_doubt = false;
  std::vector<SampleRow> rows = {};  ///< The sample, without the titles and the header.
};

/// Whether a row reads 0,1,2, which is how pandas heads columns that have no names.
bool numbers_its_columns(const SampleRow& row);

/// Reads ahead and takes a sample, but no record. Throws where the sample splits in two ways.
Layout find_layout(RecordReader& records, const Input& input);

}  // namespace cairn::files
