#include "query/peers/workspace.hpp"

#include "query/peers/recency.hpp"
#include "storage/write/checks.hpp"

#include <deque>

namespace cairn::query {
namespace {

struct ThreadWorkspaces {
  std::deque<Workspace> all;
  std::size_t lent = 0;
};

ThreadWorkspaces& thread_workspaces() {
  thread_local ThreadWorkspaces workspaces;
  return workspaces;
}

}  // namespace

Lease::Lease() {
  ThreadWorkspaces& workspaces = thread_workspaces();
  if (workspaces.lent == workspaces.all.size()) workspaces.all.emplace_back();
  workspace_ = &workspaces.all[workspaces.lent++];
}

Lease::~Lease() { --thread_workspaces().lent; }

std::map<std::string_view, Level> profile_levels(const Scale& scale, const Profile& profile) {
  std::map<std::string_view, Level> levels;
  for (const auto& [item, value] : profile) {
    storage::check_id(Side::items, item);
    levels[item] =
        static_cast<Level>(value ? storage::checked_level(scale, *value) : scale.levels());
  }
  storage::check_case_size("(the profile)", levels.size());
  return levels;
}

void Workspace::compare(const crn::Net& net, const Plan& plan) {
  shares.clear();
  weigh_by_age(net, plan, target);
  if (!plan.latent) return search.run(net, target, plan.peers.measure);
  search.adopt(net, target, plan.peers.measure.modifiers,
               [&](std::span<double> cosines) { plan.model->compare(net, target, cosines); });
}

void Workspace::find_neighbors(const crn::Net& net, const Plan& plan, std::size_t count) {
  compare(net, plan);
  search.choose(net, count, plan.peers.floor, neighbors);
}

void present(const crn::Net& net, Side side, std::optional<Number> number,
             crn::TargetCase& target) {
  number ? target.load(net, side, *number) : target.clear(side);
}

void present(const crn::Net& net, Side side, Target who, crn::TargetCase& target) {
  if (who.profile() == nullptr) return present(net, side, net.find(side, who.user()), target);
  target.clear(side);
  std::vector<std::pair<Number, Level>> known;
  for (const auto& [item, level] : profile_levels(net.scale(), *who.profile())) {
    target.tally.add(level);
    if (const auto number = net.find(Side::items, item)) known.emplace_back(*number, level);
  }
  std::ranges::sort(known);
  for (const auto& [number, level] : known) target.arcs.push_back(number, level);
}

}  // namespace cairn::query
