#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <boost/core/noinit_adaptor.hpp>

#include <cstddef>
#include <vector>

namespace cairn::crn {

inline constexpr std::size_t cache_line = 64;

/// A vector for kernels to fill: aligned, and not zeroed when it grows.
template <class T>
using Buffer =
    std::vector<T, boost::noinit_adaptor<boost::alignment::aligned_allocator<T, cache_line>>>;

/// Asks for bytes that will be wanted soon, but not next.
inline void prefetch_far(const void* first, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += cache_line) {
    __builtin_prefetch(static_cast<const char*>(first) + at, 0, 2);
  }
}

}  // namespace cairn::crn
