#include "crn/codes.hpp"

#include "crn/huge_pages.hpp"

#include <boost/pool/pool.hpp>

#include <cstdlib>
#include <cstring>
#include <mutex>

namespace cairn::crn {
namespace {

// NOLINTBEGIN(*-identifier-naming, *-no-malloc, *-owning-memory): the interface of boost::pool.
struct HugePages {
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;

  static char* malloc(size_type bytes) {
    bytes = parts_of(bytes, huge_page) * huge_page;
    void* const pages = std::aligned_alloc(huge_page, bytes);
    if (pages != nullptr) prefer_huge_pages(pages, bytes);
    return static_cast<char*>(pages);
  }
  static void free(char* pages) { std::free(pages); }
};
// NOLINTEND(*-identifier-naming, *-no-malloc, *-owning-memory)

class RowPool {
 public:
  explicit RowPool(std::size_t row_bytes)
      : pool_(row_bytes, (huge_page - cache_line) / row_bytes,
              (huge_page - cache_line) / row_bytes) {}

  void* take() {
    const std::lock_guard lock(mutex_);
    void* const row = pool_.malloc();
    if (row == nullptr) throw std::bad_alloc();
    ++taken_;
    return row;
  }
  void give_back(void* row) {
    const std::lock_guard lock(mutex_);
    pool_.free(row);
    if (--taken_ == 0) pool_.purge_memory();
  }

 private:
  std::mutex mutex_;
  boost::pool<HugePages> pool_;
  std::size_t taken_ = 0;
};

// Never destroyed, since a Store with static lifetime may outlive it.
RowPool& row_pool(bool wide) {
  static auto* const pools = new std::array{RowPool(sizeof(Codes) + Codes::size(false)),
                                            RowPool(sizeof(Codes) + Codes::size(true))};
  return (*pools)[wide ? 1 : 0];
}

}  // namespace

boost::intrusive_ptr<Codes> Codes::make(bool wide, const Codes* original) {
  boost::intrusive_ptr<Codes> codes(new (row_pool(wide).take()) Codes(wide));
  if (original != nullptr) {
    std::memcpy(codes->bytes(), original->bytes(), size(wide));
  } else {
    std::memset(codes->bytes(), 0, size(wide));
  }
  return codes;
}

void Codes::destroy() { row_pool(wide_).give_back(this); }

}  // namespace cairn::crn
