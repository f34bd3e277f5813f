#pragma once

#include "crn/search.hpp"
#include "query/models/latent/model.hpp"

namespace cairn::query {

using crn::Level;
using crn::Number;
using crn::Side;

class PeerGroups;

struct Question {
  enum class Kind : std::uint8_t { list, neighbors, estimate, next, trending };
  Kind kind;
  /// Whom it is about: `recommend` is a list about a user, `audience` a list about an item.
  Side about = Side::users;
};

/// How peers are chosen.
struct PeerSpec {
  Side side = Side::users;
  crn::Measure measure = {};
  std::size_t k = 0;
  /// Peers must be more similar than this.
  double floor = 0;

  bool operator==(const PeerSpec&) const = default;
};

/// One method of a Rule, with nothing left unset.
struct Plan {
  Question::Kind kind = Question::Kind::list;
  PeerSpec peers = {};
  std::optional<LatentSpec> latent = {};

  /// Whether a list is ranked by estimated rating, not by its peers' support.
  bool by_estimate = false;
  // As in Rule, for lists by the support of live peers.
  double sharpness = 1;
  double novelty = 0;
  std::size_t fit_steps = 0;  ///< The option `refit`.
  double ridge = 0;
  std::optional<double> half_life = {};
  /// The half-life of the trend, in days, or 0 for none.
  double trend = 0;

  Center center = Center::mean;
  bool vote = false;
  /// Is added to the peers' total weight, which pulls a thinly supported estimate to its baseline.
  double damping = 0;
  bool clip = false;
  /// With no peers: the baseline, or else the user's mean.
  bool baseline_fallback = false;

  /// Its share of a blend.
  double share = 1;
  bool explain = false;
  bool name_users = false;

  /// Never `unified`, which becomes one plan for `user` and one for `item`.
  Method method = Method::user;
  /// The rule that the plan was made from. An option whose default is the same under every preset
  /// needs no field above: read it from here.
  Rule rule = {};

  // Filled in by Models, if the plan needs them.
  std::shared_ptr<const LatentModel> model = {};
  std::shared_ptr<const PeerGroups> groups = {};
  Lag lag = {};

  [[nodiscard]] bool factorises() const { return latent && latent->method == Method::mf; }
};

/// The plans whose answers are blended: two for `unified`, and otherwise one. `next` has two
/// as well, of which the second answers only where the first cannot.
using Plans = std::vector<Plan>;

/// Fills in the preset. Refuses options that make no sense together or for the question.
Plans make_plans(const Rule& rule, Question question);

/// Whether the rule leaves a choice open that a stored model has made; if so, takes it.
bool adopt(const LatentSpec& stored, const Rule& rule, Plan& plan);
bool adopt(const PeerSpec& stored, const Rule& rule, Plan& plan);

}  // namespace cairn::query
