#include "crn/relevance.hpp"

#include "crn/activation.hpp"
#include "crn/listed_sums.hpp"

#include <memory>

namespace cairn::crn {
namespace {

constexpr std::size_t most_exact_terms = INT32_MAX / (15 * 15);

// A range's activated arcs: the rows by block, and what is left of each list.
class Routes {
 public:
  void gather(std::span<const Activation> activations, Range range) {
    constexpr std::size_t ahead = 8;
    first_block_ = range.first / block_size;
    rows_.resize(std::max(rows_.size(), parts_of(range.size(), block_size)));
    for (auto& rows : rows_) rows.clear();
    lists.clear();
    for (std::size_t i = 0; i < activations.size(); ++i) {
      if (i + ahead < activations.size()) activations[i + ahead].arcs->prefetch();
      const Activation& activation = activations[i];
      const auto [rows, numbers, levels] = activation.arcs->within(range);
      for (const Arcs::Row& row : rows) {
        rows_[row.block - first_block_].push_back({row.codes->bytes(), &activation});
      }
      if (!numbers.empty()) lists.push_back({numbers, levels, &activation});
    }
  }

  /// Calls visit(passes, page, its place in its block) for each page.
  void for_each_page(Range blocks, std::size_t longest_run, const auto& visit) {
    for_each_piece(blocks, block_size, [&](Range block) {
      const std::span<const ActiveRow> rows = rows_[(block.first / block_size) - first_block_];
      passes_.clear();
      for_each_piece({0, rows.size()}, rows_per_pass, [&](Range pass) {
        passes_.emplace_back(rows.subspan(pass.first, pass.size()), longest_run);
      });
      if (rows.empty()) passes_.emplace_back(rows, longest_run);
      for_each_piece(block, TallyPage::size, [&](Range page) {
        visit(passes_, page, Range{page.first - block.first, page.end - block.first});
      });
    });
  }

  std::vector<ActiveList> lists;

 private:
  std::size_t first_block_ = 0;
  std::vector<std::vector<ActiveRow>> rows_;
  std::vector<Pass> passes_;
};

template <class Scratch>
Scratch& thread_scratch() {
  thread_local const auto scratch = std::make_unique<Scratch>();
  return *scratch;
}

void finish_page(const Relevance& job, const auto& sums, Range page) {
  const CasePage cases{.tallies = job.tallies->from(page.first),
                       .biases = job.biases ? job.biases + page.first : nullptr,
                       .extent = page.size(),
                       .similarities = job.similarities + page.first,
                       .common = job.common + page.first};
  finish(sums, job.formula, cases);
  modify(job.modifiers, cases.common, {cases.similarities, cases.extent});
}

void propagate_exactly(const Relevance& job, Routes& routes, Range range) {
  const int levels = job.scale->levels();
  auto& sums = thread_scratch<Moments<std::int32_t>>();
  auto& listed = thread_scratch<ListedSums>();
  for_each_piece(range, ListedSums::window_size, [&](Range window) {
    listed.add(routes.lists, levels, window);
    routes.for_each_page(window, longest_exact_run(levels),
                         [&](auto& passes, auto page, auto part) {
                           sum_rows(passes, levels, part, listed.from(page.first), sums);
                           listed.add_overflow(page, sums);
                           finish_page(job, sums, page);
                         });
  });
}

void add_weighted(ActiveList& list, Range page, Moments<double>& sums) {
  list.take_below(page.end, [&, activation = *list.activation](Number number, Level level) {
    Terms(activation, level).add_to(sums, number - page.first);
  });
}

void propagate_weighted(const Relevance& job, Routes& routes, Range range) {
  const double unit = job.weight_unit;
  const auto heaviest = [&] {
    return std::ranges::max(job.activations, {}, &Activation::weight).weight / unit;
  };
  const std::size_t run =
      unit > 0 ? longest_fixed_run(job.scale->levels(), heaviest()) : rows_per_pass;
  auto& sums = thread_scratch<Moments<double>>();
  routes.for_each_page(range, run, [&](auto& passes, Range page, Range part) {
    unit > 0 ? sum_fixed_rows(passes, unit, part, sums)
             : sum_weighted_rows(passes, has_wide_codes(*job.scale), part, sums);
    for (ActiveList& list : routes.lists) add_weighted(list, page, sums);
    finish_page(job, sums, page);
  });
}

}  // namespace

void Relevance::propagate(Range range) const {
  auto& routes = thread_scratch<Routes>();
  routes.gather(activations, range);
  const bool exact = !weighted && !has_wide_codes(*scale) && activations.size() <= most_exact_terms;
  if (!exact) return propagate_weighted(*this, routes, range);
  try {
    propagate_exactly(*this, routes, range);
  } catch (...) {
    // Or the thread's next query would start from these sums.
    thread_scratch<ListedSums>() = {};
    throw;
  }
}

}  // namespace cairn::crn
