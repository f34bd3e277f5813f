#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "tests/support/reference/formulas.hpp"

namespace cairn::test::reference {
namespace {

struct Peer {
  double similarity;
  double deviation;
};

double center_of(const Matrix& matrix, const Subject& user, const std::string& item,
                 Center center) {
  if (center == Center::none) return 0;
  return center == Center::mean ? user.mean : matrix.baseline(user, item);
}

}  // namespace

Answer estimate(const Matrix& matrix, const Subject& subject, const Answers& similar,
                const std::string& item, const Method& method) {
  std::vector<Peer> peers;
  for (const auto& [user, value] : matrix.raters(item)) {
    if (!similar.contains(user)) continue;
    const double center = center_of(matrix, matrix.users().at(user), item, method.center);
    peers.push_back({similar.at(user).value, value - center});
  }
  std::ranges::sort(peers, std::greater{}, &Peer::similarity);

  Answer answer;
  if (peers.size() > method.k) {
    answer.settled = peers[method.k - 1].similarity - peers[method.k].similarity > 1e-9;
    peers.resize(method.k);
  }

  double sum = 0;
  double weight = 0;
  for (const auto& [similarity, deviation] : peers) {
    sum += similarity * deviation;
    weight += std::abs(similarity);
  }
  if (weight == 0) {
    answer.value = method.baseline_fallback ? matrix.baseline(subject, item) : subject.mean;
  } else {
    if (method.center == Center::baseline) weight += method.damping;
    answer.value = center_of(matrix, subject, item, method.center) + (sum / weight);
    answer.support = static_cast<std::uint32_t>(peers.size());
  }

  const Scale& scale = matrix.scale();
  if (method.clip) answer.value = std::clamp(answer.value, scale.low(), scale.high());
  return answer;
}

Answers estimates(const Matrix& matrix, const Subject& subject, const Method& method) {
  const Answers similar = similarities(matrix, subject, method);
  Answers all;
  for (const auto& [item, raters] : matrix.items()) {
    const Answer answer = estimate(matrix, subject, similar, item, method);
    if (answer.support > 0 && !subject.row.contains(item)) all[item] = answer;
  }
  return all;
}

}  // namespace cairn::test::reference
