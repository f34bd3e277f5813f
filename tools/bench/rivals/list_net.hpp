#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tools/bench/rivals/pearson.hpp"
#include "tools/bench/table.hpp"

namespace cairn::bench {

/// A plain Case Retrieval Net: a list of cases for each entity, and one vector addition an arc.
class ListNet {
 public:
  /// The table must outlive the net.
  explicit ListNet(const Table& table);

  std::vector<Match> neighbors(std::uint32_t target, std::size_t k);

 private:
  template <class Sums>
  struct Activation {
    std::vector<Sums> terms;
    std::vector<Sums> sums;  ///< By case, and zero between queries.
  };

  template <class Sums>
  std::vector<Match> search(std::uint32_t target, std::size_t k, Activation<Sums>& activation);

  const Table& table_;
  std::uint32_t levels_;
  std::vector<Totals> totals_;
  std::vector<std::vector<std::uint32_t>> arcs_;  ///< By item, then level.
  Activation<NarrowSums> narrow_;
  Activation<WideSums> wide_;
};

}  // namespace cairn::bench
