#include "crn/peer_matrix.hpp"

#include "crn/kernels/presence.hpp"

#include <algorithm>

namespace cairn::crn {
namespace {

// The extra line spreads the packed rows over the CPU's cache sets.
constexpr std::size_t packed_stride = Codes::size(false) + cache_line;

std::size_t packed_count(std::span<const TermTables::Row> rows) {
  return parts_of(rows.size(), peers_per_nibble);
}

// Which peer an arc belongs to is written in chunks of this many. The next peer overwrites any
// excess.
constexpr std::size_t list_chunk = 64;

void prefetch(std::span<const Number> list) {
  const std::size_t count = std::min<std::size_t>(list.size(), 256);
  for (std::size_t i = 0; i < count; i += cache_line / sizeof(Number)) __builtin_prefetch(&list[i]);
}

}  // namespace

void PeerMatrix::load(const Scale& scale, std::span<const Arcs* const> peers,
                      Renumbering& columns) {
  levels_ = scale.levels();
  wide_ = has_wide_codes(scale);
  peers_ = peers;
  for (const Arcs* peer : peers) peer->prefetch();
  find_blocks(columns);
  find_lists(columns);
}

void PeerMatrix::find_blocks(Renumbering& columns) {
  blocks_.assign(parts_of(columns.limit(), block_size), {});
  for (std::size_t peer = 0; peer < peers_.size(); ++peer) {
    for (const Arcs::Row& row : peers_[peer]->rows()) {
      std::vector<TermTables::Row>& rows = blocks_[row.block].rows;
      if (rows.empty()) rows.reserve(peers_.size() - peer);
      rows.push_back({row.codes->bytes(), peer});
    }
  }
  // Only the last block can be short, so every block's columns start at a multiple of group_size.
  for (std::size_t first = 0; Block & block : blocks_) {
    const Range items{first, std::min<std::size_t>(first + block_size, columns.limit())};
    first += block_size;
    if (block.rows.empty()) continue;
    block.columns = {columns.numbers().size(), columns.numbers().size() + padded(items.size())};
    columns.add_range(items);
  }
  std::erase_if(blocks_, [](const Block& block) { return block.rows.empty(); });
}

void PeerMatrix::find_lists(Renumbering& columns) {
  list_starts_.resize(peers_.size() + 1);
  for (std::size_t peer = 0; peer < peers_.size(); ++peer) {
    list_starts_[peer + 1] = list_starts_[peer] + peers_[peer]->listed_numbers().size();
  }
  const std::size_t arcs = list_starts_.back();
  listed_items_.resize(arcs + list_chunk);
  listed_peers_.resize(arcs + list_chunk);
  listed_levels_.resize(arcs);
  listed_columns_.resize(arcs);
  for (std::size_t peer = 0; peer < peers_.size(); ++peer) {
    if (peer + 8 < peers_.size()) prefetch(peers_[peer + 8]->listed_numbers());
    const std::span<const Number> items = peers_[peer]->listed_numbers();
    const std::size_t start = list_starts_[peer];
    std::ranges::copy(items, listed_items_.data() + start);
    std::copy_n(peers_[peer]->listed_levels(), items.size(), listed_levels_.data() + start);
    for (std::size_t i = 0; i < items.size(); i += list_chunk) {
      std::fill_n(&listed_peers_[start + i], list_chunk, static_cast<std::uint32_t>(peer));
    }
  }
  columns.add({listed_items_.data(), arcs}, listed_columns_.data());
}

void PeerMatrix::add_levels(std::span<const float> weights, const float* by_level,
                            std::int32_t* sums) {
  level_terms_.reset(levels_, peers(), /*are_signed=*/true);
  level_terms_.set(0, weights, by_level);
  const std::int32_t* const terms = level_terms_.of(0);
  const std::size_t table_size = level_terms_.table_size();
  const std::span<const Number> columns = listed_columns_;
  const std::uint32_t* const peer = listed_peers_.data();
  const Level* const level = listed_levels_.data();
#pragma GCC unroll 4
  for (std::size_t i = 0; i < columns.size(); ++i) {
    sums[columns[i]] += terms[(peer[i] * table_size) + level[i]];
  }
  for (const Block& block : blocks_) {
    level_terms_.add_rows(block.rows, {sums + block.columns.first, block.columns.size()});
  }
}

void PeerMatrix::pack_presence() {
  std::size_t count = 0;
  for (Block& block : blocks_) {
    block.first_packed = count;
    count += packed_count(block.rows);
  }
  packed_.resize(count * packed_stride);
  for (const Block& block : blocks_) {
    crn::pack_presence(block.rows, wide_, block.columns.size(),
                       &packed_[block.first_packed * packed_stride], packed_stride);
  }
}

void PeerMatrix::add_present(std::span<const float> weights, std::int32_t* sums) {
  by_peer_.resize(peers());
  std::ranges::transform(weights, by_peer_.begin(),
                         [](float weight) { return static_cast<std::int32_t>(weight); });
  const std::span<const Number> columns = listed_columns_;
  const std::uint32_t* const peer = listed_peers_.data();
  const std::int32_t* const weight = by_peer_.data();
#pragma GCC unroll 4
  for (std::size_t i = 0; i < columns.size(); ++i) sums[columns[i]] += weight[peer[i]];

  for (const Block& block : blocks_) {
    const std::size_t count = packed_count(block.rows);
    by_row_.assign(count * peers_per_nibble, 0);
    for (std::size_t i = 0; i < block.rows.size(); ++i) by_row_[i] = weight[block.rows[i].source];
    subset_terms_.reset(15, count, /*are_signed=*/true);
    subset_terms_.set_subset_sums(by_row_);
    packed_rows_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      packed_rows_[i] = {&packed_[(block.first_packed + i) * packed_stride], i};
    }
    subset_terms_.add_rows(packed_rows_, {sums + block.columns.first, block.columns.size()});
  }
}

void PeerMatrix::sum_present(const std::int32_t* values, std::span<float> totals) {
  const std::span<const Number> columns = listed_columns_;
  running_totals_.resize(columns.size() + 1);
  std::int64_t* const running = running_totals_.data();
  std::int64_t total = running[0] = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < columns.size(); ++i) running[i + 1] = total += values[columns[i]];
  totals_.resize(peers());
  for (std::size_t peer = 0; peer < peers(); ++peer) {
    totals_[peer] = running[list_starts_[peer + 1]] - running[list_starts_[peer]];
  }

  for (const Block& block : blocks_) {
    const std::size_t count = packed_count(block.rows);
    by_row_.resize(count * peers_per_nibble);
    crn::sum_present(&packed_[block.first_packed * packed_stride], count, packed_stride,
                     {values + block.columns.first, block.columns.size()}, by_row_.data());
    for (std::size_t i = 0; i < block.rows.size(); ++i) totals_[block.rows[i].source] += by_row_[i];
  }
  std::ranges::transform(totals_, totals.begin(),
                         [](std::int64_t whole) { return static_cast<float>(whole); });
}

}  // namespace cairn::crn
