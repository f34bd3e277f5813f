#pragma once

#include <cairn/store.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

#include "tests/support/reference/matrix.hpp"

namespace cairn::test::reference {

/// A Rule with nothing left to its preset.
struct Method {
  Similarity similarity = Similarity::pearson;
  std::size_t k = 40;
  Center center = Center::mean;
  double shrink = 0;
  double damping = 0;
  bool negative = false;
  bool clip = false;
  /// With no peers: the baseline, or else the mean.
  bool baseline_fallback = false;
  /// Whether lists come from estimates() or from offers().
  bool by_estimate = true;
  /// The power on a neighbour's weight in offers().
  double sharpness = 1;
};

/// What a Rule means to predict().
Method rating_method(const Rule& rule);
/// What a Rule means to neighbors() and recommend().
Method list_method(const Rule& rule);

struct Answer {
  double value = 0;
  /// Common ratings for a similarity; peers for an estimate.
  std::uint32_t support = 0;
  /// False when the last peer taken ties with the first left out, and rounding may choose either.
  bool settled = true;
};
using Answers = std::map<std::string, Answer>;

/// Every user who may be the subject's peer, by a flat scan.
Answers similarities(const Matrix& matrix, const Subject& subject, const Method& method);

Answer estimate(const Matrix& matrix, const Subject& subject, const Answers& similar,
                const std::string& item, const Method& method);

/// Estimates of the unrated items that some peer has rated.
Answers estimates(const Matrix& matrix, const Subject& subject, const Method& method);

/// The default list rule's scores of the unrated items that these neighbours offer.
Answers offers(const Matrix& matrix, const Subject& subject, const Answers& neighbors,
               const Method& method);

}  // namespace cairn::test::reference
