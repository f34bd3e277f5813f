#include "tools/bench/machine.hpp"

#include "crn/kernels/targets.hpp"

#include <hwy/targets.h>
#include <sys/resource.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <stdexcept>

namespace cairn::bench {
namespace {

std::string name_of(std::int64_t target) {
  std::string name = hwy::TargetName(target);
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  return name == "avx3" ? "avx512" : name;
}

}  // namespace

std::string simd_in_use() { return name_of(hwy::SupportedAndGeneratedTargets().front()); }

void use_simd(const std::string& name) {
  std::string choices;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    if (name_of(target) == name) {
      // DisableTargets would not last: asking what is supported chooses the best target again.
      hwy::SetSupportedTargetsForTest(target);
      return;
    }
    choices += ' ' + name_of(target);
  }
  throw std::runtime_error("--simd " + name + " is not among this machine's:" + choices);
}

double peak_memory_mb() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

}  // namespace cairn::bench
