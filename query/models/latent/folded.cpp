#include "crn/kernels/finish.hpp"
#include "query/models/latent/model.hpp"
#include "query/models/latent/ridge.hpp"

#include <utility>

namespace cairn::query {

struct LatentModel::Folded::Solution {
  Solution(std::shared_ptr<const ModelData> model, const crn::TargetCase& target)
      : data(std::move(model)),
        side(opposite(target.side)),
        partners(latent::vectors_of(*data, side)),
        units(latent::units_of(*data)),
        ridge(*data, target.side),
        arcs(latent::known_arcs(partners, target.arcs)),
        weights(partners.width()) {
    std::ranges::copy(ridge.solve(arcs), weights.begin());
    bias = std::exchange(weights[partners.dimensions], 1);
  }

  /// Rounded as similarities are, so that equal estimates tie.
  [[nodiscard]] double level(double product) const {
    return crn::rounded_score(units.level(bias + product));
  }

  std::shared_ptr<const ModelData> data;
  crn::Side side;  ///< Of the partners.
  latent::Vectors partners;
  latent::Units units;
  latent::Ridge ridge;
  crn::ArcList arcs;
  std::vector<double> weights;  ///< The target's factors, then 1 for the partner's bias.
  double bias;
};

LatentModel::Folded::Folded(const LatentModel& model, const crn::Net& /*net*/,
                            const crn::TargetCase& target)
    : solution_(std::make_shared<Solution>(model.data_, target)) {}

std::uint32_t LatentModel::Folded::support() const {
  return static_cast<std::uint32_t>(solution_->arcs.size());
}

std::optional<double> LatentModel::Folded::level(crn::Number partner) const {
  if (!solution_->partners.has(partner)) return std::nullopt;
  double product = 0;
  latent::multiply_rows(solution_->partners[partner], solution_->weights, {&product, 1});
  return solution_->level(product);
}

void LatentModel::Folded::levels(const crn::Net& net, std::span<double> out) const {
  latent::multiply(solution_->partners, solution_->weights, out);
  for (double& product : out) product = solution_->level(product);
  latent::exclude_absent(net, solution_->side, solution_->partners, out);
}

void LatentModel::Folded::contributions(crn::Number partner, std::vector<Contribution>& out) const {
  const Solution& solution = *solution_;
  if (!solution.partners.has(partner)) return;
  const std::vector<double> shares = solution.ridge.shares(solution.arcs, partner);
  for (std::size_t i = 0; i < shares.size(); ++i) {
    out.push_back({solution.side, solution.arcs.numbers[i], shares[i] * solution.units.deviation});
  }
}

}  // namespace cairn::query
