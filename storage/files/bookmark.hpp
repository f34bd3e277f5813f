#pragma once

#include <cairn/ratings.hpp>

#include "storage/files/row_stream.hpp"

#include <boost/crc.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace cairn::files {

/// Counts and hashes the rows of an input, so that a later run can tell that it has the same one.
class Bookmark {
 public:
  enum class Match : std::uint8_t {
    same,
    completed,  ///< The same, but the last row was unfinished then and has more text now.
    different,
  };

  void add(const RowText& row);
  [[nodiscard]] std::uint64_t rows() const { return rows_; }
  [[nodiscard]] Position position() const;
  /// Compares with a position that was taken after as many rows.
  [[nodiscard]] Match compare(const Position& earlier) const;

 private:
  /// As if the input had ended `size` bytes into the last row.
  [[nodiscard]] std::string fingerprint(std::size_t size, bool finished) const;

  // CRC-64/XZ. Fingerprints are stored, so the hash must not vary between builds.
  boost::crc_optimal<64, 0x42F0'E1EB'A9EA'3693, ~0ULL, ~0ULL, true, true> earlier_rows_;
  std::string last_row_;
  bool finished_ = true;
  std::uint64_t rows_ = 0;
};

}  // namespace cairn::files
