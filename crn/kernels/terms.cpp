#include "crn/kernels/terms.hpp"

#include "crn/kernels/targets.hpp"

#include <algorithm>
#include <cmath>

#define HWY_TARGET_INCLUDE "crn/kernels/terms.cpp"
#include <hwy/foreach_target.h>

#include "crn/kernels/tiles-inl.hpp"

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

// A pass's rows with their tables at hand, which keeps the inner loop free of arithmetic.
struct PassRow {
  const std::uint8_t* codes;
  const std::uint8_t* term_bytes;
};

template <bool Wide>
void add_pass(std::span<const PassRow> rows, std::size_t shuffles, std::int32_t offset,
              std::span<std::int32_t> sums) {
  const WordVector excess = hn::Set(
      Words(), static_cast<std::uint32_t>(offset) * static_cast<std::uint32_t>(rows.size()));
  const Range block{0, sums.size()};
  for (std::size_t index = 0; index < Tile<Wide>::count(block); ++index) {
    const Tile<Wide> tile(block, index);
    const ByteSums zero{hn::Zero(Halves()), hn::Zero(Halves())};
    std::array low{zero, zero};
    std::array high{zero, zero};
    HWY_UNROLL(2)
    for (const PassRow& row : rows) {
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
      auto* const out = reinterpret_cast<std::uint32_t*>(&sums[tile.offset(parity, byte)]);
      const auto total =
          hn::Add(low[parity].of_byte(byte), hn::ShiftLeft<8>(high[parity].of_byte(byte)));
      hn::Store(hn::Add(hn::Sub(total, excess), hn::Load(Words(), out)), Words(), out);
    }
  }
}

void add_rows(std::span<const TermTables::Row> rows, const std::uint8_t* term_bytes,
              std::size_t table_size, std::int32_t offset, std::span<std::int32_t> sums) {
  std::array<PassRow, rows_per_pass> pass;  // NOLINT(*-member-init)
  for (std::size_t first = 0; first < rows.size(); first += pass.size()) {
    const std::size_t count = std::min(pass.size(), rows.size() - first);
    std::ranges::transform(rows.subspan(first, count), pass.begin(), [&](TermTables::Row row) {
      return PassRow{row.codes, term_bytes + (2 * table_size * row.source)};
    });
    const std::size_t shuffles = table_size / 16;
    shuffles > 1 ? add_pass<true>({pass.data(), count}, shuffles, offset, sums)
                 : add_pass<false>({pass.data(), count}, shuffles, offset, sums);
  }
}

void scatter(std::span<const Number> numbers, const float* terms, float factor,
             std::int32_t* sums) {
  std::array<std::int32_t, 256> fixed;  // NOLINT(*-member-init)
  for (std::size_t first = 0; first < numbers.size(); first += fixed.size()) {
    const std::size_t count = std::min(fixed.size(), numbers.size() - first);
    // Apart from the stores below, which may alias, this loop is vectorised.
    for (std::size_t i = 0; i < count; ++i)
      fixed[i] = static_cast<std::int32_t>(std::ceil(terms[first + i] * factor));
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < count; ++i) sums[numbers[first + i]] += fixed[i];
  }
}

using Ints = hn::RebindToSigned<Words>;

// Stores the terms of some levels, which are counted through all the tables.
HWY_INLINE void store_term_bytes(hn::Vec<Ints> terms, std::size_t level, std::uint8_t* term_bytes) {
  const hn::Rebind<std::uint8_t, Ints> bytes;
  std::uint8_t* const out = term_bytes + (level / 16 * 32) + (level % 16);
  hn::StoreU(hn::DemoteTo(bytes, hn::And(terms, hn::Set(Ints(), 0xFF))), bytes, out);
  hn::StoreU(hn::DemoteTo(bytes, hn::ShiftRight<8>(terms)), bytes, out + 16);
}

void round_terms(std::span<const float> factors, std::span<const float> by_level,
                 std::int32_t offset, std::int32_t* terms, std::uint8_t* term_bytes) {
  const hn::Rebind<float, Ints> d;
  std::size_t written = 0;
  for (const float factor : factors) {
    for (std::size_t level = 0; level < by_level.size(); level += hn::Lanes(d)) {
      const auto exact = hn::Mul(hn::LoadU(d, &by_level[level]), hn::Set(d, factor));
      const auto at_least_one = hn::CopySign(hn::Max(hn::Abs(exact), hn::Set(d, 1)), exact);
      const auto rounded =
          hn::NearestInt(hn::IfThenElseZero(hn::Ne(exact, hn::Zero(d)), at_least_one));
      hn::StoreU(rounded, Ints(), terms + written);
      store_term_bytes(hn::Add(rounded, hn::Set(Ints(), offset)), written, term_bytes);
      written += hn::Lanes(d);
    }
  }
}

void sum_subsets(std::span<const std::int32_t> weights, std::int32_t offset,
                 std::uint8_t* term_bytes) {
  const Ints d;
  for (std::size_t level = 0; level < 4 * weights.size(); level += hn::Lanes(d)) {
    const auto subsets = hn::Iota(d, static_cast<std::int32_t>(level % 16));
    auto sums = hn::Set(d, offset);
    HWY_UNROLL(4)
    for (std::size_t bit = 0; bit < 4; ++bit) {
      const auto has_bit = hn::TestBit(subsets, hn::Set(d, 1 << bit));
      sums =
          hn::Add(sums, hn::IfThenElseZero(has_bit, hn::Set(d, weights[(level / 16 * 4) + bit])));
    }
    store_term_bytes(sums, level, term_bytes);
  }
}

}  // namespace cairn::crn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::crn {

HWY_EXPORT(add_rows);
HWY_EXPORT(round_terms);
HWY_EXPORT(sum_subsets);
HWY_EXPORT(scatter);

void TermTables::reset(int levels, std::size_t sources, bool are_signed) {
  table_size_ = size_for(levels);
  offset_ = are_signed ? 0x8000 : 0;
  terms_.resize(sources * table_size_);
  bytes_.resize(2 * sources * table_size_);
}

void TermTables::set(std::size_t first, std::span<const float> factors, const float* by_level) {
  const std::size_t start = first * table_size_;
  HWY_DYNAMIC_DISPATCH(round_terms)
  (factors, {by_level, table_size_}, offset_, terms_.data() + start, bytes_.data() + (2 * start));
}

void TermTables::set_subset_sums(std::span<const std::int32_t> weights) {
  HWY_DYNAMIC_DISPATCH(sum_subsets)(weights, offset_, bytes_.data());
}

void TermTables::add_rows(std::span<const Row> rows, std::span<std::int32_t> sums) const {
  HWY_DYNAMIC_DISPATCH(add_rows)(rows, bytes_.data(), table_size_, offset_, sums);
}

void scatter(std::span<const Number> numbers, const float* terms, float factor,
             std::int32_t* sums) {
  HWY_DYNAMIC_DISPATCH(scatter)(numbers, terms, factor, sums);
}

}  // namespace cairn::crn
#endif
