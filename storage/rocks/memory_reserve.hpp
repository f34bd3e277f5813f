#pragma once

#include <cstddef>

/// Keeps allocations from failing where an exception would do harm.
///
/// RocksDB is not exception-safe: a std::bad_alloc inside it leaves locks held or ends the process.
/// So Cairn maps some memory in advance and never touches it, and a new-handler gives that back to
/// the system when such an allocation fails. Every other allocation is left to the handler that the
/// program had, or throws as usual.
namespace cairn::storage {

/// Fills the reserve, with room for `extra_bytes` beyond its usual size. Throws std::bad_alloc if
/// it cannot, so call this while the work can still be refused.
void fill_memory_reserve(std::size_t extra_bytes = 0);

/// While one lives, this thread's allocations fall back on the reserve, as those of RocksDB's own
/// threads always do. An inner scope can turn that off for code that handles std::bad_alloc itself.
class ReserveScope {
 public:
  enum class Use : unsigned char { unset, allowed, denied };

  explicit ReserveScope(Use use = Use::allowed) noexcept;
  ReserveScope(const ReserveScope&) = delete;
  ReserveScope& operator=(const ReserveScope&) = delete;
  ReserveScope(ReserveScope&&) = delete;
  ReserveScope& operator=(ReserveScope&&) = delete;
  ~ReserveScope();

 private:
  Use outer_;
};

}  // namespace cairn::storage
