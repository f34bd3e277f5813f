#include "storage/files/csv_writer.hpp"

#include <cairn/files.hpp>

#include "storage/files/ids.hpp"
#include "storage/files/times.hpp"
#include "storage/files/values.hpp"

#include <ostream>
#include <utility>

namespace cairn::files {

CsvWriter::CsvWriter(Scale scale, std::ostream& out) : scale_(std::move(scale)), out_(&out) {}

void CsvWriter::write(std::span<const Rating> ratings) {
  constexpr std::size_t flush_bytes = std::size_t{64} << 10U;
  for (const Rating& rating : ratings) {
    write_id(rating.user, pending_);
    pending_ += ',';
    write_id(rating.item, pending_);
    pending_ += ',';
    write_value(rating.value, scale_, pending_);
    pending_ += ',';
    if (rating.time) write_time(*rating.time, pending_);
    pending_ += '\n';
    if (pending_.size() >= flush_bytes) flush();
  }
}

void CsvWriter::flush() {
  *out_ << pending_ << std::flush;
  if (!*out_) throw Error(ErrorKind::io, "cannot write the exported ratings");
  pending_.clear();
}

}  // namespace cairn::files

namespace cairn {

void export_csv(std::span<const Rating> ratings, const Scale& scale, std::ostream& out) {
  files::CsvWriter writer(scale, out);
  writer.write(ratings);
  writer.flush();
}

}  // namespace cairn
