#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Columns of integers, each in about as many bits as it differs from its neighbours by. Times look
/// random to LZ4, so they would otherwise take more of the disk than all the rest of a store.
/// docs/format.md gives the layout.
namespace cairn::storage {

/// Appends a column to `bytes`. Its entries must differ by less than 2^56.
void pack_column(std::span<const std::uint64_t> column, std::string& bytes);
/// Takes a column off the front of `bytes`, and replaces `column` with it. Bytes that are not a
/// column throw ErrorKind::damaged.
void unpack_column(std::string_view& bytes, std::vector<std::uint64_t>& column);

/// Rising numbers are two columns: the first number, and the gaps from each to the next.
void pack_rising(std::span<const std::uint32_t> numbers, std::string& bytes);
void unpack_rising(std::string_view& bytes, std::vector<std::uint64_t>& numbers);

}  // namespace cairn::storage
