#include <algorithm>
#include <cmath>
#include <ranges>

#include "tests/support/reference/formulas.hpp"

namespace cairn::test::reference {
namespace {

double elected(const Answers& peers, const Subject& item) {
  std::map<double, double> votes;
  for (const auto& [user, similarity] : peers) votes[item.row.at(user)] += similarity.value;
  const double most = std::ranges::max(votes | std::views::values);
  std::erase_if(votes, [&](const auto& entry) { return entry.second < most * (1 - 1e-12); });
  return votes.rbegin()->first;
}

double averaged(const Matrix& matrix, const Subject& user, const Answers& peers,
                const Subject& item, const Method& method) {
  const auto center = [&](const Subject& rater) {
    if (method.center == Center::none) return 0.0;
    return method.center == Center::baseline ? matrix.baseline(rater, item) : rater.mean;
  };
  const auto unit = [&](const Subject& rater) {
    return method.center == Center::zscore ? rater.deviation : 1;
  };

  double sum = 0;
  double weight = method.center == Center::baseline ? method.damping : 0;
  for (const auto& [id, similarity] : peers) {
    const Subject& peer = matrix.users().at(id);
    if (unit(peer) > 0) sum += similarity.value * (item.row.at(id) - center(peer)) / unit(peer);
    weight += std::abs(similarity.value);
  }
  return center(user) + (unit(user) * sum / weight);
}

/// With no peers it has no support, and no value.
Answer from_peers(const Matrix& matrix, const Subject& user, const Answers& similar,
                  const Subject& item, const Method& method) {
  Answers peers;
  for (const auto& [rater, value] : item.row) {
    if (const auto peer = similar.find(rater); peer != similar.end())
      peers.insert(peers.end(), *peer);
  }
  const bool settled = keep_nearest(peers, method);
  for (auto& [id, peer] : peers) peer.value *= item.weight(id);
  if (std::ranges::all_of(peers, [](const auto& peer) { return peer.second.value == 0; }))
    return {};
  return {method.vote ? elected(peers, item) : averaged(matrix, user, peers, item, method),
          static_cast<std::uint32_t>(peers.size()), settled};
}

}  // namespace

Estimates::Estimates(const Matrix& matrix, const Subject& user, const Blend& blend)
    : matrix_(&matrix), user_(&user), blend_(blend) {
  if (blend.user) similar_users_ = similarities(matrix, user, *blend.user);
}

Answer Estimates::of(const Subject& item) const {
  const double user_mean = matrix_->is_transposed() ? item.mean : user_->mean;
  Answer total;
  const auto add = [&](Answer side, const Method& method, double share) {
    if (side.support == 0)
      side.value = method.baseline_fallback ? matrix_->baseline(*user_, item) : user_mean;
    const Scale& scale = matrix_->scale();
    if (method.vote)
      side.value =
          scale.low() + (scale.step() * std::round((side.value - scale.low()) / scale.step()));
    if (method.clip) side.value = std::clamp(side.value, scale.low(), scale.high());
    total = {total.value + (share * side.value), total.support + side.support,
             total.settled && side.settled};
  };
  if (const auto& method = blend_.user) {
    add(from_peers(*matrix_, *user_, similar_users_, item, *method), *method,
        1 - blend_.item_share);
  }
  if (const auto& method = blend_.item) {
    const Matrix turned = matrix_->transposed();
    add(from_peers(turned, item, similarities(turned, item, *method), *user_, *method), *method,
        blend_.item_share);
  }
  return total;
}

Answers Estimates::of_unrated() const {
  Answers all;
  for (const auto& [id, item] : matrix_->items()) {
    if (user_->row.contains(id)) continue;
    if (const Answer answer = of(item); answer.support > 0) all[id] = answer;
  }
  return all;
}

}  // namespace cairn::test::reference
