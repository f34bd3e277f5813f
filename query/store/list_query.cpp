#include "query/store/list_query.hpp"

#include "query/content/lookalikes.hpp"
#include "query/lists/again.hpp"
#include "query/lists/controls.hpp"
#include "query/lists/lists.hpp"
#include "query/lists/saved_lists.hpp"
#include "query/peers/neighbors.hpp"
#include "query/rules/refusals.hpp"

namespace cairn::query {
namespace {

using Kind = Question::Kind;

void refuse_misplaced(const ListOptions& options, Question question, Side listed) {
  refuse_if(options.include_rated && question.kind == Kind::neighbors,
            "include-rated applies to recommend, next and audience, not to who or what is similar");
  refuse_if(
      listed == Side::users && needs_arranging(options),
      "pins, variety, caps and new items apply to lists of items, and this is a list of users");
  if (!options.again) return;
  refuse_if(question.kind != Kind::list || listed != Side::items,
            "again applies only to recommend");
  refuse_if(
      !may_use_content(options.rule),
      "again goes by the user's own purchases, so it takes no method, similarity, center or k");
}

}  // namespace

ListQuery::ListQuery(const storage::StoredNet& stored_net, Question question,
                     const ListOptions& options, Plans plans)
    : stored_net_(&stored_net), given_(&options), plans_(std::move(plans)) {
  if (options.saved) with_saved_ = with_saved_list(stored_net.state(), options);
  const Side listed = question.kind == Kind::neighbors ? question.about : opposite(question.about);
  check_controls(this->options());
  refuse_misplaced(this->options(), question, listed);
  filter_ = Filter(stored_net, listed, this->options());
}

std::vector<Pick> ListQuery::picks(const crn::Net& net, const crn::TargetCase& target,
                                   std::string_view id) const {
  if (target.side == Side::items) {
    const auto lookalikes = may_use_content(options().rule)
                                ? Lookalikes::of(*stored_net_, net, id, target)
                                : std::nullopt;
    if (!lookalikes) return make_list(net, target, plans_, options().count, filter_);
    return make_list(net, target, lookalikes->audience(plans_), plans_, options().count, filter_);
  }
  return arrange<Pick>({*stored_net_, net, options(), filter_, target}, [&](std::size_t count,
                                                                            const Filter& filter) {
    if (!options().again) return make_list(net, target, plans_, count, filter);
    return list_again(net, stored_net_->state(), target, plan(), count, filter);
  });
}

std::vector<Neighbor> ListQuery::peers(const crn::Net& net, const crn::TargetCase& target,
                                       std::string_view id) const {
  if (target.side == Side::users) return neighbors(net, target, plan(), options().count, filter_);
  const auto lookalikes = may_use_content(options().rule)
                              ? Lookalikes::of(*stored_net_, net, id, target)
                              : std::nullopt;
  return arrange<Neighbor>({*stored_net_, net, options(), filter_, target, id},
                           [&](std::size_t count, const Filter& filter) {
                             return lookalikes ? lookalikes->similar(plan(), count, filter)
                                               : neighbors(net, target, plan(), count, filter);
                           });
}

}  // namespace cairn::query
