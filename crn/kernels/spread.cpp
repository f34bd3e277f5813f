#include "crn/kernels/spread.hpp"

#include "crn/kernels/targets.hpp"

#include <algorithm>
#include <cmath>

#define HWY_TARGET_INCLUDE "crn/kernels/spread.cpp"
#include <hwy/foreach_target.h>

#include "crn/kernels/tiles-inl.hpp"

#ifndef CAIRN_CRN_KERNELS_SPREAD_ROW
#define CAIRN_CRN_KERNELS_SPREAD_ROW
namespace cairn::crn {
struct SpreadRow {
  const std::uint8_t* codes;
  const std::uint8_t* term_bytes;
};
}  // namespace cairn::crn
#endif

HWY_BEFORE_NAMESPACE();
namespace cairn::crn::HWY_NAMESPACE {

// Sums every byte of a vector in 16 bits with two adds: `pairs` also holds 256 × `upper`.
struct ByteSums {
  HWY_INLINE void add(ByteVector bytes) {
    pairs = hn::Add(pairs, hn::BitCast(Halves(), bytes));
    upper = hn::Add(upper, hn::ShiftRight<8>(hn::BitCast(Halves(), bytes)));
  }
  [[nodiscard]] HWY_INLINE WordVector of_byte(std::size_t byte) const {
    return widen(byte % 2 == 0 ? hn::Sub(pairs, hn::ShiftLeft<8>(upper)) : upper)[byte / 2];
  }

  HalfVector pairs;
  HalfVector upper;
};

template <bool Wide>
HWY_INLINE ByteVector look_up(const std::uint8_t* table, std::size_t shuffles, ByteVector codes) {
  const Bytes d;
  if constexpr (!Wide) return hn::TableLookupBytes(hn::LoadDup128(d, table), codes);
  ByteVector found = hn::Zero(d);
  for (std::size_t shuffle = 0; shuffle < shuffles; ++shuffle) {
    // Codes outside these sixteen get their top bit set, and so find 0.
    const auto beyond = hn::And(hn::SaturatedAdd(codes, hn::Set(d, 0x70)), hn::Set(d, 0x8F));
    found =
        hn::Or(found, hn::TableLookupBytesOr0(hn::LoadDup128(d, table + (32 * shuffle)), beyond));
    codes = hn::Sub(codes, hn::Set(d, 16));
  }
  return found;
}

template <bool Wide>
void spread_pass(std::span<const SpreadRow> rows, std::size_t shuffles,
                 std::span<std::uint32_t> sums) {
  const Range block{0, sums.size()};
  for (std::size_t index = 0; index < Tile<Wide>::count(block); ++index) {
    const Tile<Wide> tile(block, index);
    const ByteSums zero{hn::Zero(Halves()), hn::Zero(Halves())};
    std::array low{zero, zero};
    std::array high{zero, zero};
    HWY_UNROLL(2)
    for (const SpreadRow& row : rows) {
      const auto codes = tile.load(row.codes);
      HWY_UNROLL(2)
      for (std::size_t parity = 0; parity < 2; ++parity) {
        low[parity].add(look_up<Wide>(row.term_bytes, shuffles, codes[parity]));
        high[parity].add(look_up<Wide>(row.term_bytes + 16, shuffles, codes[parity]));
      }
    }
    HWY_UNROLL(8)
    for (std::size_t position = 0; position < 8; ++position) {
      const std::size_t parity = position % 2;
      const std::size_t byte = position / 2;
      std::uint32_t* const out = &sums[tile.offset(parity, byte)];
      const auto total =
          hn::Add(low[parity].of_byte(byte), hn::ShiftLeft<8>(high[parity].of_byte(byte)));
      hn::Store(hn::Add(total, hn::Load(Words(), out)), Words(), out);
    }
  }
}

void spread_rows(std::span<const SpreadRow> rows, std::size_t shuffles,
                 std::span<std::uint32_t> sums) {
  for (std::size_t first = 0; first < rows.size(); first += rows_per_pass) {
    const auto pass = rows.subspan(first, std::min(rows_per_pass, rows.size() - first));
    shuffles > 1 ? spread_pass<true>(pass, shuffles, sums)
                 : spread_pass<false>(pass, shuffles, sums);
  }
}

void scatter(std::span<const Number> numbers, const float* terms, float factor,
             std::uint32_t* sums) {
  std::array<std::int32_t, 256> fixed;  // NOLINT(*-member-init)
  for (std::size_t first = 0; first < numbers.size(); first += fixed.size()) {
    const std::size_t count = std::min(fixed.size(), numbers.size() - first);
    // Apart from the stores below, which may alias, this loop is vectorised.
    for (std::size_t i = 0; i < count; ++i)
      fixed[i] = static_cast<std::int32_t>(std::ceil(terms[first + i] * factor));
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < count; ++i)
      sums[numbers[first + i]] += static_cast<std::uint32_t>(fixed[i]);
  }
}

void fix_terms(const float* by_level, float factor, std::size_t count, std::uint16_t* terms,
               std::uint8_t* term_bytes) {
  const hn::CappedTag<float, 16> d;
  const hn::RebindToSigned<decltype(d)> whole;
  const hn::Rebind<std::uint16_t, decltype(d)> halves;
  const hn::Rebind<std::uint8_t, decltype(d)> bytes;
  for (std::size_t level = 0; level < count; level += hn::Lanes(d)) {
    const auto exact = hn::Mul(hn::LoadU(d, by_level + level), hn::Set(d, factor));
    // However faint, a term that is not zero still counts.
    const auto fixed = hn::NearestInt(
        hn::IfThenElseZero(hn::Gt(exact, hn::Zero(d)), hn::Max(exact, hn::Set(d, 1))));
    std::uint8_t* const out = term_bytes + (level / 16 * 32) + (level % 16);
    hn::StoreU(hn::DemoteTo(halves, fixed), halves, terms + level);
    hn::StoreU(hn::DemoteTo(bytes, hn::And(fixed, hn::Set(whole, 0xFF))), bytes, out);
    hn::StoreU(hn::DemoteTo(bytes, hn::ShiftRight<8>(fixed)), bytes, out + 16);
  }
}

}  // namespace cairn::crn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::crn {

HWY_EXPORT(spread_rows);
HWY_EXPORT(fix_terms);
HWY_EXPORT(scatter);

void scatter(std::span<const Number> numbers, const float* terms, float factor,
             std::uint32_t* sums) {
  HWY_DYNAMIC_DISPATCH(scatter)(numbers, terms, factor, sums);
}

void Spread::reset(const Scale& scale, std::size_t sources, double largest) {
  table_size_ = table_size(scale);
  sources_.clear();
  effort_ = {};
  terms_.resize(sources * table_size_);
  term_bytes_.resize(sources * table_size_ * 2);
  const auto most_units = std::min<std::size_t>(UINT16_MAX, INT32_MAX / (sources + 1));
  unit_ = largest / static_cast<double>(most_units);
}

void Spread::add(const Arcs& arcs, double weight, const float* by_level) {
  const std::size_t table = sources_.size() * table_size_;
  HWY_DYNAMIC_DISPATCH(fix_terms)
  (by_level, static_cast<float>(weight / unit_), table_size_, &terms_[table],
   &term_bytes_[table * 2]);
  sources_.push_back(&arcs);
  effort_.add(arcs);
  arcs.prefetch();
}

void Spread::run(const NumberSpace& space, Buffer<std::uint32_t>& sums,
                 const std::function<void(Range)>& finish) const {
  sums.resize(space.size);
  for_each_range(space, effort_, [&](Range range) { run(range, sums.data(), finish); });
}

void Spread::run(Range range, std::uint32_t* sums, const std::function<void(Range)>& finish) const {
  thread_local std::vector<std::vector<SpreadRow>> rows_by_block;
  const std::size_t first_block = range.first / block_size;
  rows_by_block.resize(std::max(parts_of(range.size(), block_size), rows_by_block.size()));
  const std::span block_rows(rows_by_block);
  for (auto& rows : block_rows) rows.clear();

  std::fill_n(sums + range.first, range.size(), 0);
  for (std::size_t source = 0; source < sources_.size(); ++source) {
    const std::uint16_t* const terms = &terms_[source * table_size_];
    const auto [rows, numbers, levels] = sources_[source]->within(range);
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < numbers.size(); ++i) sums[numbers[i]] += terms[levels[i]];
    for (const Arcs::Row& row : rows) {
      block_rows[row.block - first_block].push_back(
          {row.codes->bytes(), &term_bytes_[source * table_size_ * 2]});
    }
  }
  for_each_piece(range, block_size, [&](Range block) {
    HWY_DYNAMIC_DISPATCH(spread_rows)
    (block_rows[(block.first / block_size) - first_block], table_size_ / 16,
     {sums + block.first, block.size()});
    for_each_piece(block, TallyPage::size, finish);
  });
}

}  // namespace cairn::crn
#endif
