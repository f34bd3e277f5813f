#include "query/peers/reason_ratings.hpp"

#include "crn/preference.hpp"

#include <algorithm>

namespace cairn::query {
namespace {

// Zero if there is no such rating.
Level level_behind(const crn::Net& net, const crn::TargetCase& target,
                   std::optional<Number> partner, Side side, Number reason) {
  if (side == target.side) return partner ? net.arcs(side, reason).level_of(*partner) : 0;
  const auto& rated = target.arcs.numbers;
  const auto arc = std::ranges::lower_bound(rated, reason);
  if (arc == rated.end() || *arc != reason) return 0;
  return target.arcs.levels[static_cast<std::size_t>(arc - rated.begin())];
}

// The last entry for an item wins. An entry with no value has no rating to show.
const ProfileEntry* entry_for(const Profile* profile, std::string_view item) {
  if (profile == nullptr) return nullptr;
  const auto found =
      std::ranges::find(profile->rbegin(), profile->rend(), item, &ProfileEntry::item);
  return found == profile->rend() ? nullptr : &*found;
}

// A harsh rater's better ratings may lie below the middle of the scale, but not in its bottom
// quarter.
bool is_dislike(const Scale& scale, Level level, const crn::Tally& rater) {
  if (level == 0 || crn::has_no_dislikes(scale)) return false;
  const double preference = crn::Preference(scale).of(level);
  return preference <= 0.25 || (preference < 0.5 && level <= rater.mean());
}

}  // namespace

void add_ratings(const crn::Net& net, const crn::TargetCase& target, std::optional<Number> partner,
                 Explanation& because) {
  for (Explanation::Part& part : because.parts) {
    const Side side = part.is_user ? Side::users : Side::items;
    const auto reason = part.is_boost ? std::nullopt : net.find(side, part.id);
    if (!reason || level_behind(net, target, partner, side, *reason) == 0) continue;
    if (const auto* entry = part.is_user ? nullptr : entry_for(target.profile, part.id)) {
      part.rating = entry->value;
    } else if (const auto other = side == target.side ? partner : target.self) {
      part.rating = part.is_user ? net.value(*reason, *other) : net.value(*other, *reason);
    }
  }
}

Contributions without_dislikes(const crn::Net& net, const crn::TargetCase& target, Number partner,
                               Contributions reasons) {
  std::erase_if(reasons, [&](const Contribution& reason) {
    const Level level = level_behind(net, target, partner, reason.side, reason.number);
    if (reason.side == Side::users) {
      return is_dislike(net.scale(), level, net.tally(Side::users, reason.number));
    }
    return is_dislike(net.scale(), level,
                      target.side == Side::users ? target.tally : net.tally(Side::users, partner));
  });
  return reasons;
}

}  // namespace cairn::query
