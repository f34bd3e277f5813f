#pragma once

#include "crn/buffer.hpp"
#include "crn/numbers.hpp"

#include <boost/smart_ptr/intrusive_ptr.hpp>

#include <atomic>

namespace cairn::crn {

/// One block's level codes, shared between the states that have not changed them.
///
/// A query reads a line from each of a hundred rows in turn, so they live on huge pages. The bytes
/// follow this header, whose odd size also spreads the rows over the CPU's cache sets.
class alignas(cache_line) Codes {
 public:
  /// A copy of `original`, or else all zeros.
  static boost::intrusive_ptr<Codes> make(bool wide, const Codes* original);
  static constexpr std::size_t size(bool wide) { return wide ? block_size : block_size / 2; }

  [[nodiscard]] std::uint8_t* bytes() { return reinterpret_cast<std::uint8_t*>(this + 1); }
  [[nodiscard]] const std::uint8_t* bytes() const {
    return reinterpret_cast<const std::uint8_t*>(this + 1);
  }

 private:
  explicit Codes(bool wide) : wide_(wide) {}
  void destroy();

  friend void intrusive_ptr_add_ref(Codes* codes) {
    codes->owners_.fetch_add(1, std::memory_order_relaxed);
  }
  friend void intrusive_ptr_release(Codes* codes) {
    if (codes->owners_.fetch_sub(1, std::memory_order_acq_rel) == 1) codes->destroy();
  }

  std::atomic<std::uint32_t> owners_ = 0;
  bool wide_;
};

}  // namespace cairn::crn
