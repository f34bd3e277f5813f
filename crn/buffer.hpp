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

}  // namespace cairn::crn
