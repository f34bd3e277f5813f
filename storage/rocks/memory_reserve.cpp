#include "storage/rocks/memory_reserve.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>

#include <array>
#include <chrono>
#include <mutex>
#include <new>
#include <string_view>
#include <thread>
#include <utility>

namespace cairn::storage {
namespace {

using Use = ReserveScope::Use;

constexpr std::size_t piece_bytes = std::size_t{2} << 20U;
constexpr std::size_t usual_pieces = 8;
constexpr auto wait_step = std::chrono::milliseconds(10);
constexpr int most_waits = 200;

thread_local Use use_here = Use::unset;
thread_local int waits_here = 0;

struct Reserve {
  std::mutex mutex;
  char* start = nullptr;
  std::size_t pieces = 0;
  std::new_handler programs_handler = nullptr;
};
constinit Reserve reserve;

bool release_piece() {
  const std::lock_guard lock(reserve.mutex);
  if (reserve.pieces == 0) return false;
  --reserve.pieces;
  ::munmap(reserve.start + (reserve.pieces * piece_bytes), piece_bytes);
  return true;
}

bool is_rocksdb_thread() {
  std::array<char, 17> name{};
  ::prctl(PR_GET_NAME, name.data());
  return std::string_view(name.data()).starts_with("rocksdb:");
}

// When this returns, operator new tries again. With the reserve spent, it waits for other threads
// to free memory. A background thread waits for ever, since an exception there ends the process.
void on_failed_allocation() {
  const bool background = use_here != Use::denied && is_rocksdb_thread();
  if (background || use_here == Use::allowed) {
    if (release_piece()) return;
    if (background || waits_here++ < most_waits) return std::this_thread::sleep_for(wait_step);
  }
  if (reserve.programs_handler == nullptr) throw std::bad_alloc();
  reserve.programs_handler();
}

}  // namespace

void fill_memory_reserve(std::size_t extra_bytes) {
  const std::size_t wanted = usual_pieces + (extra_bytes / piece_bytes);
  const std::lock_guard lock(reserve.mutex);
  static bool installed = false;
  if (!std::exchange(installed, true)) {
    reserve.programs_handler = std::set_new_handler(on_failed_allocation);
  }
  if (reserve.pieces >= wanted && reserve.pieces <= 2 * wanted) return;
  void* const start = reserve.pieces == 0
                          ? ::mmap(nullptr, wanted * piece_bytes, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                          : ::mremap(reserve.start, reserve.pieces * piece_bytes,
                                     wanted * piece_bytes, MREMAP_MAYMOVE);
  if (start == MAP_FAILED) throw std::bad_alloc();
  reserve.start = static_cast<char*>(start);
  reserve.pieces = wanted;
}

ReserveScope::ReserveScope(Use use) noexcept : outer_(std::exchange(use_here, use)) {
  if (outer_ == Use::unset) waits_here = 0;
}

ReserveScope::~ReserveScope() { use_here = outer_; }

}  // namespace cairn::storage
