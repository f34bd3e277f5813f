#pragma once

#include "crn/scratch.hpp"
#include "crn/search.hpp"
#include "query/rules/plan.hpp"

namespace cairn::query {

/// How similar a target is to every user, or every item, on its own side.
using Similarities = crn::Scratch<crn::Search>;

/// Compares the target with its whole side: through the net, or by the plan's latent model.
inline Similarities compare(const crn::Net& net, const crn::TargetCase& target, const Plan& plan) {
  Similarities search;
  if (plan.latent) {
    search->adopt(net, target, plan.peers.measure.modifiers,
                  [&](std::span<double> cosines) { plan.model->compare(net, target, cosines); });
  } else {
    search->run(net, target, plan.peers.measure);
  }
  return search;
}

}  // namespace cairn::query
