#pragma once

#include <cairn/store.hpp>

#include "query/batches.hpp"
#include "query/lists/lists.hpp"
#include "query/models/models.hpp"
#include "query/peers/neighbors.hpp"
#include "query/peers/target.hpp"
#include "query/rules/refusals.hpp"
#include "query/rules/resolve.hpp"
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

  Plans plans(const storage::StoredNet& net, const ListOptions& options, Question question) {
    query::refuse_if(
        options.include_rated && question.kind == Kind::neighbors,
        "include-rated applies to recommend, next and audience, not to who or what is similar");
    return plans(net, options.rule, question);
  }

  // A list about a target, of either kind.
  template <Kind Of>
  static auto list(const Net& net, const crn::TargetCase& target, const Plans& plans,
                   std::size_t count, const query::Filter& filter) {
    if constexpr (Of != Kind::neighbors) {
      return query::make_list(net, target, plans, count, filter);
    } else {
      return query::neighbors(net, target, plans.front(), count, filter);
    }
  }

  template <Kind Of>
  static query::Filter filter(const storage::StoredNet& net, Side about,
                              const ListOptions& options) {
    return {net, Of != Kind::neighbors ? opposite(about) : about, options};
  }

  template <Kind Of>
  auto list_about(Side side, Target target, const ListOptions& options) {
    const auto view = net();
    const Plans ready = plans(view, options, {Of, side});
    return list<Of>(view, query::find_target(view, side, target, ready.front()), ready,
                    options.count, filter<Of>(view, side, options));
  }

  template <Kind Of, class Entry>
  void list_all(Side side, const ListOptions& options, const ListVisitor<Entry>& visit) {
    const auto whole = net();
    const Plans ready = plans(whole, options, {Of, side});
    const query::Filter admitted = filter<Of>(whole, side, options);
    const auto make_list = [&](const Net& view, Number number) {
      return list<Of>(view, query::load_target(view, side, number, ready.front()), ready,
                      options.count, admitted);
    };
    query::visit_all(whole, side, engine.workers(), make_list, visit,
                     [&](Number number) { return admitted.hides(side, number); });
  }

  storage::Engine engine;
  query::Retention retention;
  query::Models models{engine};
};

}  // namespace cairn
