#pragma once

#include <array>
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
  /// Padded to eight numbers, so that the compiler adds them as one vector.
  template <class Number>
  struct alignas(8 * sizeof(Number)) Activation {
    std::array<Number, 8> terms = {};
  };

  template <class Number>
  std::vector<Match> search(std::uint32_t target, std::size_t k,
                            std::vector<Activation<Number>>& activations) const;

  const Table& table_;
  std::uint32_t levels_;
  std::vector<Totals> totals_;
  std::vector<std::vector<std::uint32_t>> arcs_;  ///< By item, then level.
  /// By case, and zero between queries. The narrow ones serve whenever they cannot overflow.
  std::vector<Activation<std::uint16_t>> narrow_;
  std::vector<Activation<std::uint32_t>> wide_;
};

}  // namespace cairn::bench
