#pragma once

#include <cairn/ratings.hpp>
#include <cairn/scale.hpp>

#include <iosfwd>
#include <span>
#include <string>

namespace cairn::files {

/// Writes a header, then ratings. The stream is only ever given whole rows.
class CsvWriter {
 public:
  CsvWriter(Scale scale, std::ostream& out);

  void write(std::span<const Rating> ratings);
  /// Must follow the last write. Throws if the stream has failed.
  void flush();

 private:
  Scale scale_;
  std::ostream* out_;
  std::string pending_ = "user,item,rating,timestamp\n";
};

}  // namespace cairn::files
