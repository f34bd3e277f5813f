#pragma once

#include <cairn/files.hpp>

#include "tests/support/text_files.hpp"
#include "tools/support/temp_folder.hpp"

#include <doctest/doctest.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cairn::test {

using Ratings = std::vector<Rating>;

struct Reading {
  Ratings rows;
  FileSummary summary;
};

inline Reading read_all(std::string_view text, const FileFormat& format = {},
                        const std::optional<Scale>& scale = {}) {
  const TempFolder folder;
  Reading reading;
  const auto keep = [&](const Row& row) {
    reading.rows.push_back({std::string(row.user), std::string(row.item), row.value, row.time});
  };
  reading.summary = read_ratings(write_text(folder / "in.csv", text), keep, scale, format);
  CHECK(reading.summary.rows - reading.summary.skipped == reading.rows.size());
  return reading;
}

inline Ratings read(std::string_view text, const FileFormat& format = {},
                    const std::optional<Scale>& scale = {}) {
  return read_all(text, format, scale).rows;
}

/// Each text must be refused with the words beside it.
inline void check_refusals(const std::vector<std::pair<std::string, std::string>>& cases,
                           const FileFormat& format = {}) {
  for (const auto& refusal : cases) {
    CAPTURE(refusal.second);
    CHECK_THROWS_WITH_AS(read(refusal.first, format), doctest::Contains(refusal.second.c_str()),
                         Error);
  }
}

}  // namespace cairn::test
