#include "crn/spread.hpp"

#include "crn/scratch.hpp"

#include <algorithm>

namespace cairn::crn {

void Spread::reset(const Scale& scale, std::size_t sources, double largest) {
  sources_.clear();
  effort_ = {};
  tables_.reset(scale.levels(), sources, /*are_signed=*/false);
  const auto most_units = std::min<std::size_t>(UINT16_MAX, INT32_MAX / (sources + 1));
  unit_ = largest / static_cast<double>(most_units);
}

void Spread::add(const Arcs& arcs, double weight, const float* by_level) {
  tables_.set(sources_.size(), static_cast<float>(weight / unit_), by_level);
  sources_.push_back(&arcs);
  effort_.add(arcs);
  arcs.prefetch();
}

void Spread::run(const NumberSpace& space, Buffer<std::int32_t>& sums,
                 const std::function<void(Range)>& finish) const {
  sums.resize(space.size);
  for_each_range(space, effort_, [&](Range range) { run(range, sums.data(), finish); });
}

void Spread::run(Range range, std::int32_t* sums, const std::function<void(Range)>& finish) const {
  const Scratch<std::vector<std::vector<TermTables::Row>>> scratch;
  scratch->resize(std::max(parts_of(range.size(), block_size), scratch->size()));
  const std::span rows_by_block(*scratch);
  for (auto& rows : rows_by_block) rows.clear();
  const std::size_t first_block = range.first / block_size;

  std::fill_n(sums + range.first, range.size(), 0);
  for (std::size_t source = 0; source < sources_.size(); ++source) {
    const std::int32_t* const terms = tables_.of(source);
    const auto [rows, numbers, levels] = sources_[source]->within(range);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < numbers.size(); ++i) sums[numbers[i]] += terms[levels[i]];
    for (const Arcs::Row& row : rows) {
      rows_by_block[row.block - first_block].push_back({row.codes->bytes(), source});
    }
  }
  for_each_piece(range, block_size, [&](Range block) {
    tables_.add_rows(rows_by_block[(block.first / block_size) - first_block],
                     {sums + block.first, block.size()});
    for_each_piece(block, TallyPage::size, finish);
  });
}

}  // namespace cairn::crn
