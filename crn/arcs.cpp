#include "crn/arcs.hpp"

#include "crn/kernels/decode.hpp"

namespace cairn::crn {
namespace {

constexpr std::size_t allocation_overhead = 96;

// A row is larger than a list of up to 400 arcs. While the net fits the CPU's cache it is faster
// from about 15, and when it comes from memory, from about 60. Cases far outnumber popular items.
std::uint16_t row_threshold(Side owner, Number users) {
  constexpr Number many_users = 16'384;
  if (users <= many_users) return 24;
  return owner == Side::users ? 160 : 80;
}

}  // namespace

Arcs::Arcs(const ArcList& arcs, Side owner, const Scale& scale, Number users)
    : row_threshold_(row_threshold(owner, users)), wide_(has_wide_codes(scale)) {
  adopt(arcs);
}

Arcs::Row Arcs::make_row(const Row* original, std::span<const Number> numbers,
                         const Level* levels) const {
  const auto codes = Codes::make(wide_, original != nullptr ? original->codes.get() : nullptr);
  std::uint32_t count = original != nullptr ? original->count : 0;
  std::uint8_t* const bytes = codes->bytes();
  const bool wide = wide_;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const CodePlace place(numbers[i] % block_size, wide);
    const unsigned old = bytes[place.byte];
    const unsigned field = place.mask << place.shift;
    count += static_cast<unsigned>(levels[i] != 0) - static_cast<unsigned>((old & field) != 0);
    bytes[place.byte] = static_cast<std::uint8_t>((old & ~field) | (levels[i] << place.shift));
  }
  return {.block = numbers.front() / block_size, .count = count, .codes = codes};
}

// Takes arcs of blocks that have no row yet, and gives rows to those that earn one.
void Arcs::adopt(const ArcList& arcs) {
  for_each_block(arcs.numbers, [&](Number, std::size_t first, std::size_t count) {
    const auto numbers = std::span(arcs.numbers).subspan(first, count);
    const auto levels = std::span(arcs.levels).subspan(first, count);
    if (count >= row_threshold_) {
      rows_.push_back(make_row(nullptr, numbers, levels.data()));
    } else {
      numbers_.insert(numbers_.end(), numbers.begin(), numbers.end());
      levels_.insert(levels_.end(), levels.begin(), levels.end());
    }
  });
  numbers_.shrink_to_fit();
  levels_.shrink_to_fit();
  std::ranges::sort(rows_, {}, &Row::block);
  size_ = static_cast<std::uint32_t>(numbers_.size());
  for (const Row& row : rows_) size_ += row.count;
}

Arcs Arcs::patched(const ArcList& changes) const {
  Arcs next;
  next.row_threshold_ = row_threshold_;
  next.wide_ = wide_;
  next.rows_ = rows_;

  thread_local ArcList listed;
  listed.resize(0);
  std::size_t kept = 0;
  const auto keep_below = [&](std::uint64_t number) {
    for (; kept < numbers_.size() && numbers_[kept] < number; ++kept) {
      listed.push_back(numbers_[kept], levels_[kept]);
    }
  };
  for_each_block(changes.numbers, [&](Number block, std::size_t first, std::size_t count) {
    if (const Row* row = row_of(block)) {
      next.rows_[static_cast<std::size_t>(row - rows_.data())] =
          make_row(row, std::span(changes.numbers).subspan(first, count), &changes.levels[first]);
      return;
    }
    for (std::size_t i = first; i < first + count; ++i) {
      keep_below(changes.numbers[i]);
      if (kept < numbers_.size() && numbers_[kept] == changes.numbers[i]) ++kept;
      if (changes.levels[i] != 0) listed.push_back(changes.numbers[i], changes.levels[i]);
    }
  });
  keep_below(UINT64_MAX);
  std::erase_if(next.rows_, [](const Row& row) { return row.count == 0; });
  next.adopt(listed);
  return next;
}

const Arcs::Row* Arcs::row_of(Number block) const {
  const auto row = std::ranges::lower_bound(rows_, block, {}, &Row::block);
  return row != rows_.end() && row->block == block ? &*row : nullptr;
}

Level Arcs::level_of(Number number) const {
  if (const Row* row = row_of(number / block_size)) {
    const CodePlace place(number % block_size, wide_);
    return static_cast<Level>((unsigned{row->codes->bytes()[place.byte]} >> place.shift) &
                              place.mask);
  }
  const auto found = std::ranges::lower_bound(numbers_, number);
  if (found == numbers_.end() || *found != number) return 0;
  return levels_[static_cast<std::size_t>(found - numbers_.begin())];
}

void Arcs::list(ArcList& out) const {
  out.resize(size_ + decode_slack);
  std::size_t copied = 0;
  std::size_t written = 0;
  const auto copy_below = [&](std::uint64_t number) {
    for (; copied < numbers_.size() && numbers_[copied] < number; ++copied, ++written) {
      out.numbers[written] = numbers_[copied];
      out.levels[written] = levels_[copied];
    }
  };
  for (const Row& row : rows_) {
    copy_below(std::uint64_t{row.block} * block_size);
    decode_row(row, wide_, &out.numbers[written], &out.levels[written]);
    written += row.count;
  }
  copy_below(UINT64_MAX);
  out.resize(size_);
}

std::size_t Arcs::bytes() const {
  return sizeof(Arcs) + allocation_overhead + (numbers_.size() * (sizeof(Number) + sizeof(Level))) +
         (rows_.size() * (sizeof(Row) + sizeof(Codes) + Codes::size(wide_)));
}

}  // namespace cairn::crn
