#include "storage/write/deferred_removals.hpp"

#include "storage/damage.hpp"
#include "storage/write/counts.hpp"

#include <boost/container/flat_map.hpp>
#include <boost/container/flat_set.hpp>
#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <utility>

namespace cairn::storage {

std::optional<StoredRating> merged_rating(const Scale& scale, const StoredRating& held,
                                          const StoredRating& arriving) {
  if (scale.kind() != Scale::Kind::counts || held.level == 0) {
    return held.outlasts(arriving.time) ? std::nullopt : std::optional(arriving);
  }
  Count count(held);
  count.add(Count(arriving));
  return count.rating();
}

DeferredRemovals::DeferredRemovals(const State& state)
    : state_(&state), waiting_(state.ledger.totals.limit.users) {}

bool DeferredRemovals::remove(Number item, std::optional<Number> into,
                              std::vector<Number>& left_to_caller) {
  std::vector<Number> sources = std::exchange(sources_[item], {});
  if (const auto [left, is_first] = raters_left_.try_emplace(item, 0); is_first) {
    sources.push_back(item);
    crn::ArcList raters;
    state_->snapshot.scan(Family::arcs, keys::number(item),
                          [&, &count = left->second](auto /*key*/, auto block) {
                            raters.resize(0);
                            decode(block, raters);
                            for (const Number user : raters.numbers) {
                              if (user >= waiting_.size())
                                throw_damaged("a record holds a rating that cannot be");
                              if (taken_over_.contains(user)) {
                                left_to_caller.push_back(user);
                              } else {
                                waiting_[user] = true;
                                ++count;
                              }
                            }
                          });
  }
  if (into) sources_[*into].insert(sources_[*into].end(), sources.begin(), sources.end());
  removals_of_[item].push_back(removals_.size());
  removals_.push_back({item, into});
  return std::ranges::any_of(sources, [&](Number source) { return raters_left_.at(source) > 0; });
}

std::vector<Edit> DeferredRemovals::take_over(Number user) {
  std::vector<Edit> edits;
  if (!taken_over_.insert(user).second || user >= waiting_.size() || !waiting_[user]) return edits;
  waiting_[user] = false;
  const Links stored = state_->read_case(user);
  for (const Number item : stored.arcs.numbers) {
    if (const auto left = raters_left_.find(item); left != raters_left_.end()) --left->second;
  }
  edits_of(user, stored, edits);
  return edits;
}

// Replays, in order, only those removals that find a rating of this user's.
void DeferredRemovals::edits_of(Number user, const Links& stored, std::vector<Edit>& edits) const {
  namespace bc = boost::container;
  bc::small_flat_set<std::size_t, 4> due;
  const auto await_removal = [&](Number item, std::size_t from) {
    const auto places = removals_of_.find(item);
    if (places == removals_of_.end()) return;
    const auto next = std::ranges::lower_bound(places->second, from);
    if (next != places->second.end()) due.insert(*next);
  };
  for (const Number item : stored.arcs.numbers) await_removal(item, 0);

  bc::small_flat_map<Number, StoredRating, 4> changed;
  const auto held = [&](Number item) -> StoredRating& {
    return changed.try_emplace(item, stored.find(item)).first->second;
  };
  while (!due.empty()) {
    const std::size_t place = *due.begin();
    due.erase(due.begin());
    const auto& [item, into] = removals_[place];
    const StoredRating rating = std::exchange(held(item), {});
    if (!into) continue;
    StoredRating& target = held(*into);
    target = merged_rating(state_->scale, target, rating).value_or(target);
    await_removal(*into, place + 1);
  }
  for (auto& [item, after] : changed) {
    const StoredRating before = stored.find(item);
    if (before.level != 0 || after.level != 0)
      edits.emplace_back(user, item, before, std::move(after));
  }
}

void DeferredRemovals::for_each_user(
    const std::function<void(std::span<const Edit>)>& visit) const {
  std::vector<Edit> edits;
  const auto visit_user = [&](Number user, const Links& stored) {
    edits.clear();
    edits_of(user, stored, edits);
    visit(edits);
  };
  std::vector<Number> users;
  for (std::size_t first = 0; first < waiting_.size(); first += crn::block_size) {
    users.clear();
    for (std::size_t user = first; user < std::min(first + crn::block_size, waiting_.size());
         ++user) {
      if (waiting_[user]) users.push_back(static_cast<Number>(user));
    }
    state_->read_cases(users, visit_user);
  }
}

}  // namespace cairn::storage
