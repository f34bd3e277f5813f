#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace cairn::crn {

inline constexpr std::size_t huge_page = std::size_t{2} << 20U;

/// For memory that is read at random, where finding an address can cost more than reading it. This
/// is only advice.
inline void prefer_huge_pages(void* start, std::size_t bytes) {
  if (std::align(huge_page, huge_page, start, bytes) == nullptr) return;
  ::madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

}  // namespace cairn::crn
