#pragma once

#include <cairn/store.hpp>

#include "query/batches.hpp"
#include "query/models/models.hpp"
#include "query/peers/target.hpp"
#include "query/rules/refusals.hpp"
#include "query/rules/resolve.hpp"
#include "query/store/list_query.hpp"
#include "query/times/expiry.hpp"
#include "storage/cache/stored_net.hpp"
#include "storage/engine.hpp"

namespace cairn {

using crn::Net;
using crn::Number;
using crn::Side;
using query::Plans;
using query::Question;
using Kind = Question::Kind;

struct Store::Parts {
  Parts(const std::filesystem::path& folder, const OpenOptions& options)
      : engine(folder, options), retention(engine, options.mode) {}

  [[nodiscard]] storage::StoredNet net() const {
    return storage::StoredNet(engine.cache(), &engine.workers());
  }

  Plans plans(const storage::StoredNet& net, const Rule& rule, Question question) {
    return query::resolve(rule, question, net.state().settings(), net, models);
  }

  // A list about a target, of either kind.
  template <Kind Of>
  static auto answer(const query::ListQuery& asked, const Net& net, const crn::TargetCase& target,
                     std::string_view id) {
    if constexpr (Of == Kind::neighbors) {
      return asked.peers(net, target, id);
    } else {
      return asked.picks(net, target, id);
    }
  }

  template <Kind Of>
  auto list_about(Side side, Target target, const ListOptions& options) {
    const auto view = net();
    const query::ListQuery asked(view, {Of, side}, options, plans(view, options.rule, {Of, side}));
    return answer<Of>(asked, view, query::find_target(view, side, target, asked.plan()),
                      target.user());
  }

  template <Kind Of, class Entry>
  void list_all(Side side, const ListOptions& options, const ListVisitor<Entry>& visit) {
    const auto whole = net();
    const query::ListQuery asked(whole, {Of, side}, options,
                                 plans(whole, options.rule, {Of, side}));
    const auto make_list = [&](const Net& view, Number number) {
      return answer<Of>(asked, view, query::load_target(view, side, number, asked.plan()),
                        view.name(side, number));
    };
    query::visit_all(whole, side, engine.workers(), make_list, visit,
                     [&](Number number) { return asked.filter().hides(side, number); });
  }

  storage::Engine engine;
  query::Retention retention;
  query::Models models{engine};
};

}  // namespace cairn
