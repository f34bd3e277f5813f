#include "storage/format/packing.hpp"

#include "storage/damage.hpp"

#include <boost/endian/conversion.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace cairn::storage {
namespace {

constexpr std::size_t group_entries = 32;
// So that one 64-bit word holds an entry, wherever in a byte it starts.
constexpr unsigned most_bits = 56;

using GroupBytes = std::array<unsigned char, (group_entries * most_bits / 8) + 8>;

void put_varint(std::uint64_t value, std::string& bytes) {
  for (; value >= 0x80; value >>= 7U) bytes.push_back(static_cast<char>(value | 0x80U));
  bytes.push_back(static_cast<char>(value));
}

std::uint64_t take_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (unsigned shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
  throw_damaged("a record is cut short");
}

void pack_group(std::span<const std::uint64_t> group, std::string& bytes) {
  const auto [least, greatest] = std::ranges::minmax(group);
  put_varint(least, bytes);
  if (group.size() == 1) return;
  const auto width = static_cast<unsigned>(std::bit_width(greatest - least));
  if (width > most_bits) throw_damaged("a record's total overflows");
  put_varint(width, bytes);
  GroupBytes bits;  // NOLINT(*-member-init): only the bytes written below are used.
  unsigned char* next = bits.data();
  std::uint64_t pending = 0;
  unsigned pending_bits = 0;
  for (const std::uint64_t entry : group) {
    pending |= (entry - least) << pending_bits;
    pending_bits += width;
    boost::endian::store_little_u64(next, pending);
    next += pending_bits / 8;
    pending >>= pending_bits / 8 * 8;
    pending_bits %= 8;
  }
  bytes.append(reinterpret_cast<const char*>(bits.data()), ((group.size() * width) + 7) / 8);
}

void unpack_group(std::string_view& bytes, std::span<std::uint64_t> group) {
  const std::uint64_t least = take_varint(bytes);
  const std::uint64_t width = group.size() == 1 ? 0 : take_varint(bytes);
  const std::size_t size = ((group.size() * width) + 7) / 8;
  if (width > most_bits || size > bytes.size()) throw_damaged("a record is cut short");
  // A copy, because the word of the last entry reaches past the group.
  GroupBytes bits;  // NOLINT(*-member-init): only the bytes written below are used.
  std::memcpy(bits.data(), bytes.data(), size);
  std::memset(&bits[size], 0, sizeof(std::uint64_t));
  bytes.remove_prefix(size);
  const std::uint64_t mask = (std::uint64_t{1} << width) - 1;
  for (std::size_t i = 0, bit = 0; i < group.size(); ++i, bit += width) {
    group[i] = least + ((boost::endian::load_little_u64(&bits[bit / 8]) >> (bit % 8)) & mask);
  }
}

void append_column(std::string_view& bytes, std::vector<std::uint64_t>& column) {
  const std::uint64_t size = take_varint(bytes);
  if (size > bytes.size() * group_entries) throw_damaged("a record is cut short");
  std::size_t first = column.size();
  column.resize(first + size);
  for (; first < column.size(); first += group_entries) {
    unpack_group(bytes, {&column[first], std::min(group_entries, column.size() - first)});
  }
}

}  // namespace

void pack_column(std::span<const std::uint64_t> column, std::string& bytes) {
  put_varint(column.size(), bytes);
  for (std::size_t first = 0; first < column.size(); first += group_entries) {
    pack_group(column.subspan(first, std::min(group_entries, column.size() - first)), bytes);
  }
}

void unpack_column(std::string_view& bytes, std::vector<std::uint64_t>& column) {
  column.clear();
  append_column(bytes, column);
}

void pack_rising(std::span<const std::uint32_t> numbers, std::string& bytes) {
  thread_local std::vector<std::uint64_t> gaps;
  gaps.resize(numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    gaps[i] = numbers[i] - (i == 0 ? 0 : numbers[i - 1]);
  }
  const std::size_t head = std::min<std::size_t>(1, gaps.size());
  pack_column(std::span(gaps).first(head), bytes);
  pack_column(std::span(gaps).subspan(head), bytes);
}

void unpack_rising(std::string_view& bytes, std::vector<std::uint64_t>& numbers) {
  unpack_column(bytes, numbers);
  append_column(bytes, numbers);
  for (std::size_t i = 1; i < numbers.size(); ++i) numbers[i] += numbers[i - 1];
}

}  // namespace cairn::storage
