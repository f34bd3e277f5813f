#pragma once

#include "query/estimates/estimates.hpp"

#include <variant>

namespace cairn::query {

/// By number; `excluded` for a candidate that nothing speaks for. Support needs only floats.
using Scores = std::variant<std::span<float>, std::span<double>>;

/// Scores everything on the other side for the workspace's target, by one plan.
class Scorer {
 public:
  Scorer(const crn::Net& of, Workspace& in, const Plan& by) : net(of), work(in), plan(by) {}
  Scorer(const Scorer&) = delete;
  Scorer& operator=(const Scorer&) = delete;
  Scorer(Scorer&&) = delete;
  Scorer& operator=(Scorer&&) = delete;
  virtual ~Scorer() = default;

  /// The target has ratings. The scores live in the workspace.
  virtual Scores score() = 0;
  /// After score(): what makes up one candidate's.
  virtual void explain(Number candidate, double score, Contributions& parts) = 0;

  /// After score(): if not empty, every candidate that is not `excluded`.
  [[nodiscard]] virtual std::span<const Number> reached() const { return {}; }
  /// After score(): whether any peer stands behind a candidate's.
  [[nodiscard]] virtual bool has_peers(Number /*candidate*/) const { return true; }

  const crn::Net& net;
  Workspace& work;
  const Plan& plan;

 protected:
  [[nodiscard]] Side candidates() const { return opposite(work.target.side); }
};

std::unique_ptr<Scorer> make_scorer(const crn::Net& net, Workspace& work, const Plan& plan);
/// For plans whose peers are on the candidates' side.
std::unique_ptr<Scorer> make_group_scorer(const crn::Net& net, Workspace& work, const Plan& plan);

}  // namespace cairn::query
