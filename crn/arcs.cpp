#include "crn/arcs.hpp"

#include "crn/kernels/decode.hpp"

namespace cairn::crn {
namespace {

constexpr std::size_t allocation_overhead = 48;

// A row is larger than a list of up to 400 arcs. While the net fits the CPU's cache it is faster
// from about 15, and when it comes from memory, from about 60. Cases far outnumber popular items.
std::uint16_t row_threshold(Side owner, Number users) {
  constexpr Number many_users = 16'384;
  if (users <= many_users) return 24;
  return owner == Side::users ? 288 : 80;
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
  boost::container::small_vector<Range, 8> lists;
  for_each_block(arcs.numbers, [&](Number, std::size_t first, std::size_t count) {
    if (count >= row_threshold_) {
      rows_.push_back(make_row(nullptr, {&arcs.numbers[first], count}, &arcs.levels[first]));
    } else {
      lists.push_back({first, first + count});
      listed_count_ += static_cast<std::uint32_t>(count);
    }
  });
  listed_.resize(listed_count_ + parts_of(listed_count_, sizeof(Number)));
  Number* numbers = listed_.data();
  auto* levels = reinterpret_cast<Level*>(numbers + listed_count_);
  for (const Range list : lists) {
    numbers = std::copy_n(&arcs.numbers[list.first], list.size(), numbers);
    levels = std::copy_n(&arcs.levels[list.first], list.size(), levels);
  }
  std::ranges::sort(std::span(rows_.data(), rows_.size()), {}, &Row::block);
  size_ = listed_count_;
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
    for (; kept < listed_count_ && listed_[kept] < number; ++kept) {
      listed.push_back(listed_[kept], listed_levels()[kept]);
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
      if (kept < listed_count_ && listed_[kept] == changes.numbers[i]) ++kept;
      if (changes.levels[i] != 0) listed.push_back(changes.numbers[i], changes.levels[i]);
    }
  });
  keep_below(UINT64_MAX);
  const auto is_empty = [](const Row& row) { return row.count == 0; };
  next.rows_.erase(std::remove_if(next.rows_.begin(), next.rows_.end(), is_empty),
                   next.rows_.end());
  next.adopt(listed);
  return next;
}

const Arcs::Row* Arcs::row_of(Number block) const {
  const auto all = rows();
  const auto row = std::ranges::lower_bound(all, block, {}, &Row::block);
  return row != all.end() && row->block == block ? &*row : nullptr;
}

Level Arcs::level_of(Number number) const {
  if (const Row* row = row_of(number / block_size)) {
    const CodePlace place(number % block_size, wide_);
    return static_cast<Level>((unsigned{row->codes->bytes()[place.byte]} >> place.shift) &
                              place.mask);
  }
  const auto numbers = listed_numbers();
  const auto found = std::ranges::lower_bound(numbers, number);
  return found != numbers.end() && *found == number ? listed_levels()[found - numbers.begin()] : 0;
}

void Arcs::list(ArcList& out) const {
  out.resize(size_ + decode_slack);
  std::size_t copied = 0;
  std::size_t written = 0;
  const auto copy_below = [&](std::uint64_t number) {
    const auto rest = listed_numbers().subspan(copied);
    const auto count =
        static_cast<std::size_t>(std::ranges::lower_bound(rest, number) - rest.begin());
    std::copy_n(rest.data(), count, &out.numbers[written]);
    std::copy_n(listed_levels() + copied, count, &out.levels[written]);
    copied += count;
    written += count;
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
  return sizeof(Arcs) + allocation_overhead + (listed_.size() * sizeof(Number)) +
         (rows_.size() * (sizeof(Row) + sizeof(Codes) + Codes::size(wide_)));
}

}  // namespace cairn::crn
