#include "storage/bulk/row_log.hpp"

namespace cairn::storage {
namespace {

// Entries are moved as whole words, so the last one reaches past its column.
constexpr std::size_t word_bytes = sizeof(std::uint64_t);

}  // namespace

// The shift is for values: 0.5 to 5 differ only in the top two bytes of a double.
RowLog::Column RowLog::measure(std::size_t column) const {
  const std::uint64_t first = open_.front()[column];
  std::uint64_t least = first;
  std::uint64_t most = first;
  std::uint64_t varying_bits = 0;
  for (const Row& row : open_) {
    least = std::min(least, row[column]);
    most = std::max(most, row[column]);
    varying_bits |= row[column] ^ first;
  }
  if (varying_bits == 0) return {least, 0, 0};
  const auto shift = static_cast<unsigned>(std::countr_zero(varying_bits));
  const auto bits = static_cast<unsigned>(std::bit_width((most - least) >> shift));
  return {least, shift, (bits + 7) / 8};
}

void RowLog::pack() {
  thread_local std::string bytes((chunk_rows * sizeof(Row)) + word_bytes, '\0');
  auto* const start = reinterpret_cast<unsigned char*>(bytes.data());
  unsigned char* next = start;
  Chunk chunk{};
  for (std::size_t column = 0; column < column_count; ++column) {
    const auto [base, shift, width] = chunk.columns[column] = measure(column);
    for (const Row& row : open_) {
      boost::endian::store_little_u64(next, (row[column] - base) >> shift);
      next += width;
    }
  }
  chunk.bytes = spool_->keep({bytes.data(), static_cast<std::size_t>(next - start) + word_bytes});
  packed_.push_back(std::move(chunk));
  open_.clear();
}

void RowLog::unpack(const Chunk& chunk, std::vector<Row>& rows) const {
  std::string buffer;
  const auto* next =
      reinterpret_cast<const unsigned char*>(spool_->read(chunk.bytes, buffer).data());
  rows.resize(chunk_rows);
  for (std::size_t column = 0; column < column_count; ++column) {
    const auto [base, shift, width] = chunk.columns[column];
    const std::uint64_t mask = width == 0 ? 0 : UINT64_MAX >> (8 * (word_bytes - width));
    for (Row& row : rows) {
      row[column] = base + ((boost::endian::load_little_u64(next) & mask) << shift);
      next += width;
    }
  }
}

}  // namespace cairn::storage
