#include "query/workspace.hpp"

#include "storage/checks.hpp"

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

void Workspace::aim_at(const crn::Net& net, Target asker) {
  target.clear();
  if (asker.profile() == nullptr) {
    if (const auto user = net.find(Side::users, asker.user())) target.load(net, Side::users, *user);
    return;
  }
  std::vector<std::pair<Number, Level>> known;
  for (const auto& [item, level] : profile_levels(net.scale(), *asker.profile())) {
    target.tally.add(level);
    if (const auto number = net.find(Side::items, item)) known.emplace_back(*number, level);
  }
  std::ranges::sort(known);
  for (const auto& [number, level] : known) target.arcs.push_back(number, level);
}

}  // namespace cairn::query
