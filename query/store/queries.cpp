// Store's queries. Each takes a view of one state, resolves the rule into plans, and runs them.

#include <cairn/store.hpp>

#include "query/batches.hpp"
#include "query/estimates/pairs.hpp"
#include "query/peers/target.hpp"
#include "query/peers/trace.hpp"
#include "query/rules/refusals.hpp"
#include "query/store/list_query.hpp"
#include "query/store/parts.hpp"

namespace cairn {
namespace {

using crn::Net;
using crn::Number;
using crn::Side;
using query::Plans;
using query::StoreParts;
using Kind = query::Question::Kind;

template <Kind Of>
auto answer(const query::ListQuery& asked, const Net& net, const crn::TargetCase& target,
            std::string_view id) {
  if constexpr (Of == Kind::neighbors) {
    return asked.peers(net, target, id);
  } else {
    return asked.picks(net, target, id);
  }
}

/// The list for one target, which is on the side `about`.
template <Kind Of>
auto list_for(const StoreParts& parts, Side about, Target target, const ListOptions& options) {
  const auto net = parts.net();
  const query::ListQuery asked(net, {Of, about}, options,
                               parts.plans(net, options.rule, {Of, about}));
  return answer<Of>(asked, net, query::find_target(net, about, target, asked.plan()),
                    target.user());
}

/// The list for every user or every item that is not hidden.
template <Kind Of, class Entry>
void list_for_all(const StoreParts& parts, Side about, const ListOptions& options,
                  const ListVisitor<Entry>& visit) {
  const auto net = parts.net();
  const query::ListQuery asked(net, {Of, about}, options,
                               parts.plans(net, options.rule, {Of, about}));
  const auto make_list = [&](const Net& view, Number number) {
    return answer<Of>(asked, view, query::load_target(view, about, number, asked.plan()),
                      view.name(about, number));
  };
  query::visit_all(net, about, parts.engine.workers(), make_list, visit,
                   [&](Number number) { return asked.filter().hides(about, number); });
}

}  // namespace

std::vector<Pick> Store::recommend(Target target, const ListOptions& options) const {
  return list_for<Kind::list>(*parts_, Side::users, target, options);
}

std::vector<Pick> Store::next(Target target, const ListOptions& options) const {
  return list_for<Kind::next>(*parts_, Side::users, target, options);
}

std::vector<Pick> Store::trending(const ListOptions& options) const {
  return list_for<Kind::trending>(*parts_, Side::users, Profile(), options);
}

std::vector<Prospect> Store::audience(std::string_view item, const ListOptions& options) const {
  std::vector<Prospect> prospects;
  for (auto& [user, score, source, lag, because] :
       list_for<Kind::list>(*parts_, Side::items, item, options)) {
    prospects.push_back({std::move(user), score, source, lag, std::move(because)});
  }
  return prospects;
}

std::vector<Neighbor> Store::neighbors(Target target, const ListOptions& options) const {
  return list_for<Kind::neighbors>(*parts_, Side::users, target, options);
}

std::vector<Neighbor> Store::similar(std::string_view item, const ListOptions& options) const {
  return list_for<Kind::neighbors>(*parts_, Side::items, item, options);
}

Estimate Store::predict(Target target, std::string_view item, const Rule& rule) const {
  const auto net = parts_->net();
  return query::estimate_pair(net, parts_->plans(net, rule, {Kind::estimate}), target, item);
}

Trace Store::trace(Target target, const ListOptions& options) const {
  query::refuse_if(
      query::needs_arranging(options) || options.again || options.saved,
      "a trace follows a list of users, and takes none of the controls on lists of items");
  const query::Plan plan = query::make_plans(options.rule, {Kind::neighbors}).front();
  query::refuse_if(plan.latent.has_value(),
                   "a trace follows the net, and a latent model finds its peers without it");
  const auto net = parts_->net();
  return query::trace(net, target, plan, options.count, {net, Side::users, options});
}

void Store::recommend_all(const ListOptions& options, const ListVisitor<Pick>& visit) const {
  list_for_all<Kind::list>(*parts_, Side::users, options, visit);
}

void Store::neighbors_all(const ListOptions& options, const ListVisitor<Neighbor>& visit) const {
  list_for_all<Kind::neighbors>(*parts_, Side::users, options, visit);
}

void Store::similar_all(const ListOptions& options, const ListVisitor<Neighbor>& visit) const {
  list_for_all<Kind::neighbors>(*parts_, Side::items, options, visit);
}

std::vector<Estimate> Store::predict(std::span<const Pair> pairs, const Rule& rule) const {
  const auto net = parts_->net();
  const Plans plans = parts_->plans(net, rule, {Kind::estimate});
  return query::estimate_pairs(net, plans, query::numbered(net, pairs), parts_->engine.workers());
}

ModelSummary Store::precompute(const Rule& rule, const Progress& progress) {
  return parts_->writable().models.precompute(rule, progress);
}

Covariances Store::covariances(const Rule& rule) const {
  query::refuse_if(rule.method != Method::svd && rule.method != Method::pca,
                   "only the methods svd and pca have such a matrix");
  return query::covariance_table(parts_->net(),
                                 *query::make_plans(rule, {Kind::list}).front().latent);
}

bool Store::ranks_by_estimate(const Rule& rule) const {
  return cairn::ranks_by_estimate(
      query::with_saved(rule, parts_->state()->settings(), {Kind::list}));
}

}  // namespace cairn
