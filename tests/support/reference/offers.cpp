#include <algorithm>
#include <cmath>

#include "tests/support/reference/formulas.hpp"

namespace cairn::test::reference {
namespace {

double best_of(const Answers& answers) {
  double best = 0;
  for (const auto& [id, answer] : answers) best = std::max(best, answer.value);
  return best;
}

/// A neighbour, and what the fit keeps for it.
struct Peer {
  const Row* rated;
  double prior;
  double weight = 0, residual = 0, direction = 0;
};

double raters_of(const Matrix& matrix, const std::string& item) {
  return static_cast<double>(matrix.item(item).row.size());
}

/// Σ importance × value over the items that a peer rated.
double overlap(const Matrix& matrix, const Peer& peer, const Row& values) {
  double total = 0;
  for (const auto& [item, rating] : *peer.rated) {
    if (values.contains(item))
      total += std::pow(raters_of(matrix, item) + 2, -0.2) * values.at(item);
  }
  return total;
}

/// Conjugate gradients as the textbooks have them, preconditioned by the priors.
void fit(const Matrix& matrix, const Row& target, double ridge, std::size_t steps,
         std::vector<Peer>& peers) {
  for (Peer& peer : peers) peer.residual = overlap(matrix, peer, target);
  double last_size = 0;
  for (std::size_t step = 0; step < steps; ++step) {
    double size = 0;
    for (const Peer& peer : peers) size += peer.prior * peer.residual * peer.residual;
    if (size < 1e-20) return;
    Row blended;
    for (Peer& peer : peers) {
      peer.direction =
          (peer.prior * peer.residual) + (step > 0 ? size / last_size * peer.direction : 0);
      for (const auto& [item, rating] : *peer.rated) blended[item] += peer.direction;
    }
    std::vector<double> bent;
    double curvature = 0;
    for (const Peer& peer : peers) {
      bent.push_back(overlap(matrix, peer, blended) + (ridge / peer.prior * peer.direction));
      curvature += peer.direction * bent.back();
    }
    for (std::size_t i = 0; i < peers.size(); ++i) {
      peers[i].weight += size / curvature * peers[i].direction;
      peers[i].residual -= size / curvature * bent[i];
    }
    last_size = size;
  }
}

double chance_of(const Matrix& matrix, const Subject& subject, const std::vector<Peer>& peers) {
  Row counts;
  double ratings = 0;
  for (const Peer& peer : peers) {
    ratings += static_cast<double>(peer.rated->size());
    for (const auto& [item, rating] : *peer.rated) counts[item] += 1;
  }
  double in_store = 0;
  double sampled = 0;
  double coincidences = 0;
  for (const auto& [item, column] : matrix.items()) {
    if (subject.row.contains(item)) continue;
    const double count = counts[item];
    const double raters = raters_of(matrix, item);
    in_store += raters - 1;
    sampled += count * (raters - 1) / raters;
    coincidences += count * (count - 1) / raters;
  }
  if (sampled == 0) return 0;
  const double lift = coincidences * in_store / (sampled * sampled);
  return std::max(0.0, 1 - (ratings / 10'000)) * (1 - (sampled / in_store)) *
         std::clamp(1 - ((lift - 1) / 0.4), 0.0, 1.0);
}

}  // namespace

Answers offers(const Matrix& matrix, const Subject& subject, const Answers& neighbors,
               const Method& method) {
  if (neighbors.empty()) return {};
  Row target;
  double importances = 0;
  for (const auto& [item, value] : subject.row) {
    if (!matrix.items().contains(item)) continue;
    target[item] = (0.6 + (0.4 * matrix.preference(value))) * subject.weight(item);
    importances += std::pow(raters_of(matrix, item) + 2, -0.2);
  }
  const auto rated = static_cast<double>(target.size());

  std::vector<Peer> peers;
  double total = 0;
  for (const auto& [user, similarity] : neighbors) {
    peers.push_back({&matrix.users().at(user).row, std::pow(similarity.value, method.sharpness)});
    total += peers.back().prior;
  }
  double size = 0;
  double weighted_size = 0;
  for (Peer& peer : peers) {
    peer.prior /= total;
    size += static_cast<double>(peer.rated->size()) / static_cast<double>(peers.size());
    weighted_size += peer.prior * static_cast<double>(peer.rated->size());
  }
  const double shortness = matrix.is_transposed() ? 0 : 1 / (1 + std::pow(100 * rated / size, 2));
  fit(matrix, target,
      method.ridge * 0.0033 * importances / rated * std::pow(weighted_size, 0.3) *
          (1 + (30 * shortness)),
      method.steps, peers);
  const double chance =
      matrix.is_transposed() || method.steps == 0 ? 0 : chance_of(matrix, subject, peers);
  double weights = 0;
  for (const Peer& peer : peers) weights += std::abs(peer.weight);
  for (Peer& peer : peers) peer.weight += chance * ((weights * peer.prior) - peer.weight);

  Answers scores;
  for (const Peer& peer : peers) {
    for (const auto& [item, value] : *peer.rated) {
      if (subject.row.contains(item) || matrix.preference(value) == 0) continue;
      scores[item].value += (method.steps > 0 ? peer.weight : peer.prior) *
                            std::min(1.0, 2 * matrix.preference(value)) *
                            std::pow(raters_of(matrix, item) + 2 + (30 * shortness),
                                     chance - method.novelty - (0.6 * shortness));
    }
  }
  // Rounding decides the sign of a score that is all but zero.
  const double noise = 1e-3 * best_of(scores);
  std::erase_if(scores, [&](const auto& entry) { return entry.second.value < -noise; });
  for (auto& [item, score] : scores) score.settled = method.steps == 0 || score.value > noise;
  return scores;
}

Answers item_offers(const Matrix& matrix, const Subject& subject, const Method& method) {
  const Matrix turned = matrix.transposed();
  Answers scores;
  for (const auto& [id, candidate] : matrix.items()) {
    if (subject.row.contains(id) || matrix.preference(candidate.mean) < 1e-9) continue;
    Answers peers = similarities(turned, candidate, method);
    Answer score{.settled = keep_nearest(peers, method)};
    for (const auto& [item, similarity] : peers) {
      if (subject.row.contains(item))
        score.value +=
            similarity.value * subject.weight(item) * matrix.preference(subject.row.at(item));
    }
    if (score.value > 0 || !score.settled) scores[id] = score;
  }
  return scores;
}

Answers blended_offers(const Answers& by_users, const Answers& by_items, double item_share) {
  Answers scores;
  const auto add = [&](const Answers& side, double share) {
    const double best = best_of(side);
    for (const auto& [id, answer] : side) {
      Answer& score = scores[id];
      if (answer.value > 0) score.value += share * answer.value / best;
      score.settled = score.settled && answer.settled;
    }
  };
  add(by_users, 1 - item_share);
  add(by_items, item_share);
  return scores;
}

}  // namespace cairn::test::reference
