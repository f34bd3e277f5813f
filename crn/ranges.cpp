#include "crn/ranges.hpp"

#include "crn/cancellation.hpp"

namespace cairn::crn {
namespace {

// What is gathered for a range of this many blocks still fits the CPU's cache.
constexpr std::size_t most_blocks = 64;
// A row takes about as long as this many listed arcs.
constexpr std::size_t arcs_per_row = 32;
// About a fifth of a millisecond, which is a few times what it takes to wake a thread.
constexpr std::size_t least_shared_arcs = 100'000;

}  // namespace

void for_each_range(const NumberSpace& space, Effort effort,
                    const std::function<void(Range)>& visit) {
  check_cancelled();
  const std::size_t numbers = space.size;
  const Workers* const workers = space.workers;
  const bool shared = workers != nullptr && workers->threads() > 1 &&
                      (effort.rows * arcs_per_row) + effort.listed >= least_shared_arcs;
  if (!shared) return for_each_piece({0, numbers}, most_blocks * block_size, visit);

  // More ranges than threads, since the others start late.
  const std::size_t blocks = parts_of(parts_of(numbers, block_size), 2 * workers->threads());
  const std::size_t size = std::min(blocks, most_blocks) * block_size;
  workers->for_each(parts_of(numbers, size), [&](std::size_t index) {
    visit({index * size, std::min((index + 1) * size, numbers)});
  });
}

}  // namespace cairn::crn
