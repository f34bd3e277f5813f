#pragma once

#include <cairn/store.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "tests/support/reference/matrix.hpp"

namespace cairn::test::reference {

/// One side of a Rule, with nothing left to its preset.
struct Method {
  Similarity similarity = Similarity::pearson;
  bool on_preference = false;
  std::size_t k = 40;
  Center center = Center::mean;
  bool idf = false;
  /// If not 0, IDF weights are rounded to multiples of this.
  double idf_unit = 0;
  double shrink = 0;
  double amplify = 1;
  double significance = 0;
  double damping = 0;
  bool negative = false;
  bool vote = false;
  bool clip = false;
  /// With no peers: the baseline, or else the mean.
  bool baseline_fallback = false;
  /// Whether lists are ranked by estimate or by support.
  bool by_estimate = true;
  // For offers(), where they are not the defaults of a vote.
  double sharpness = 1;
  double novelty = 0.1;
  std::size_t steps = 0;
  bool takes_more_peers = false;  ///< If they have few ratings.
  double ridge = 60;
};

/// A Rule's sides. `unified` has both.
struct Blend {
  std::optional<Method> user, item;
  double item_share = 0;

  [[nodiscard]] Blend transposed() const { return {item, user, 1 - item_share}; }
  [[nodiscard]] const Method& either() const { return user ? *user : item.value(); }
};

/// What a Rule means to predict().
Blend rating_blend(const Rule& rule);
/// What it means to the other questions.
Blend list_blend(const Rule& rule);

struct Answer {
  double value = 0;
  /// Common ratings for a similarity; peers for an estimate.
  std::uint32_t support = 0;
  /// False when the last peer taken is so close to the first left out that rounding may choose
  /// either.
  bool settled = true;
};
using Answers = std::map<std::string, Answer>;

/// Every user who may be the subject's peer.
Answers similarities(const Matrix& matrix, const Subject& subject, const Method& method);

/// Keeps the method's k greatest, ties going by id. Returns whether that choice is settled.
bool keep_nearest(Answers& similar, const Method& method);

/// A user's estimates by a rule.
class Estimates {
 public:
  Estimates(const Matrix& matrix, const Subject& user, const Blend& blend);

  [[nodiscard]] Answer of(const Subject& item) const;
  /// Of the unrated items that have a peer.
  [[nodiscard]] Answers of_unrated() const;

 private:
  const Matrix* matrix_;
  const Subject* user_;
  Blend blend_;
  Answers similar_users_;
};

/// The support that these neighbours give to the subject's unrated items.
Answers offers(const Matrix& matrix, const Subject& subject, const Answers& neighbors,
               const Method& method);
/// The support that the subject's ratings give to each unrated item that has them as peers.
Answers item_offers(const Matrix& matrix, const Subject& subject, const Method& method);
/// Each side's support over its best, blended.
Answers blended_offers(const Answers& by_users, const Answers& by_items, double item_share);

}  // namespace cairn::test::reference
