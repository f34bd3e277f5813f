#pragma once

#include <string>

namespace cairn::bench {

/// The instruction set that Cairn's kernels run on, such as avx512 or avx2.
std::string simd_in_use();
/// Makes the kernels run on that one. Throws, naming the choices, if this machine lacks it.
void use_simd(const std::string& name);

/// The most that this process has held so far, in MiB.
double peak_memory_mb();

}  // namespace cairn::bench
