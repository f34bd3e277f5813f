#pragma once

#include "crn/activity.hpp"
#include "crn/history.hpp"

#include <mutex>
#include <vector>

namespace cairn::crn {

/// The part of a MemoryNet that follows from times. Each piece is made when it is first asked for.
class MemoryTimes final : public DaySource {
 public:
  /// The arguments are those of MemoryNet.
  MemoryTimes(std::span<const ArcList> cases, std::vector<std::vector<Time>> times,
              DayChanges corrections);

  [[nodiscard]] const std::vector<Time>& times(Number user) const { return times_[user]; }
  [[nodiscard]] const History& history(const Net& net, Number user) const;
  [[nodiscard]] const LatestRaters& latest_raters(const Net& net, Number item) const;
  [[nodiscard]] std::shared_ptr<const Activity> activity(const Net& net,
                                                         const Recency& recency) const;

  [[nodiscard]] Calendar calendar() const override;
  [[nodiscard]] std::vector<DayTally> tallies_of(Day day) const override;

 private:
  void put_in_order(const Net& net) const;

  std::vector<std::vector<Time>> times_;
  std::vector<DayTally> days_;
  mutable RecentActivities activities_;
  mutable std::once_flag ordered_;
  mutable std::vector<History> histories_;
  mutable std::vector<LatestRaters> latest_raters_;
};

}  // namespace cairn::crn
