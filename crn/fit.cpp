#include "crn/fit.hpp"

#include "crn/cancellation.hpp"
#include "crn/kernels/support.hpp"
#include "crn/scratch.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace cairn::crn {
namespace {

using Vector = std::vector<float>;

// Floats add up in a double all but exactly, so the order of the peers leaves no trace.
float sum_over(std::size_t count, const auto& term) {
  std::array<double, 4> sums{};
  std::size_t i = 0;
  for (; i + sums.size() <= count; i += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += term(i + lane);
  }
  for (; i < count; ++i) sums[0] += term(i);
  return static_cast<float>(sums[0] + sums[1] + sums[2] + sums[3]);
}

// Adding this and taking it away rounds a small float to a whole number.
float rounded(float value) { return (value + 0x1.8p23F) - 0x1.8p23F; }

// The gradient at zero weights: how much of the wanted values each peer covers.
Vector first_residual(PeerMatrix& matrix, const Regression& regression,
                      Buffer<std::int32_t>& values) {
  Vector weighted;
  weighted.reserve(regression.wanted.size());
  for (const auto& [column, value] : regression.wanted) {
    weighted.push_back(value * regression.importances[column]);
  }
  const float unit = scale_to_units(weighted, INT16_MAX);
  values.assign(regression.importances.size(), 0);
  for (std::size_t i = 0; i < weighted.size(); ++i) {
    values[regression.wanted[i].column] = static_cast<std::int32_t>(rounded(weighted[i]));
  }
  Vector residual(matrix.peers());
  matrix.sum_present(values.data(), residual);
  for (float& entry : residual) entry *= unit;
  return residual;
}

}  // namespace

float scale_to_units(std::span<float> values, std::int32_t largest) {
  // As whole numbers, the bits of sizes keep their order, and the loop is vectorised.
  auto most = std::bit_cast<std::int32_t>(1e-30F);
  for (const float value : values)
    most = std::max(most, std::bit_cast<std::int32_t>(std::abs(value)));
  const auto units =
      std::min<std::size_t>(static_cast<std::size_t>(largest), INT32_MAX / (values.size() + 1));
  const float unit = std::bit_cast<float>(most) / static_cast<float>(units);
  const float per_unit = 1 / unit;
  for (float& value : values) value *= per_unit;
  return unit;
}

// The matrix multiplies whole numbers, so each direction is rounded first. The step is then the
// best one along the direction as rounded, which keeps the rounding from building up.
Vector fit(PeerMatrix& matrix, const Regression& regression, std::size_t steps) {
  const std::size_t peers = matrix.peers();
  const std::span<const float> priors = regression.priors;
  Vector penalties(peers);
  for (std::size_t v = 0; v < peers; ++v)
    penalties[v] = static_cast<float>(regression.ridge) / priors[v];

  matrix.pack_presence();
  const Scratch<Buffer<std::int32_t>> weighted;
  const Scratch<Buffer<std::int32_t>> blended;
  blended->assign(regression.importances.size(), 0);
  Vector residual = first_residual(matrix, regression, *weighted);
  Vector weights(peers);
  Vector direction(peers);
  Vector overlaps(peers);
  float first_size = 0;
  float last_size = 0;
  for (std::size_t step = 0; step < steps; ++step) {
    check_cancelled();
    const float size =
        sum_over(peers, [&](std::size_t v) { return priors[v] * residual[v] * residual[v]; });
    if (step == 0) first_size = size;
    if (size <= first_size * 1e-10F) break;
    const float momentum = step == 0 ? 0 : size / last_size;
    last_size = size;
    for (std::size_t v = 0; v < peers; ++v) {
      direction[v] = (priors[v] * residual[v]) + (momentum * direction[v]);
    }

    const float unit = scale_to_units(direction, PeerMatrix::heaviest_weight);
    for (float& entry : direction) entry = rounded(entry);
    matrix.add_present(direction, blended->data());
    const auto [weighted_unit, product] =
        weigh_columns(*blended, regression.importances.data(), weighted->data());
    for (float& entry : direction) entry *= unit;

    const float curvature =
        static_cast<float>(product * unit * unit) +
        sum_over(peers, [&](std::size_t v) { return penalties[v] * direction[v] * direction[v]; });
    if (!(curvature > 0)) break;
    const float length =
        sum_over(peers, [&](std::size_t v) { return direction[v] * residual[v]; }) / curvature;
    for (std::size_t v = 0; v < peers; ++v) weights[v] += length * direction[v];
    if (step + 1 == steps) break;

    matrix.sum_present(weighted->data(), overlaps);
    const float overlap_unit = unit * weighted_unit;
    for (std::size_t v = 0; v < peers; ++v) {
      residual[v] -= length * ((overlap_unit * overlaps[v]) + (penalties[v] * direction[v]));
    }
  }
  return weights;
}

}  // namespace cairn::crn
