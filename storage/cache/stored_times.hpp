#pragma once

#include "crn/activity.hpp"
#include "crn/history.hpp"

#include <deque>
#include <mutex>

/// How a stored net gets what follows from times.
namespace cairn::storage {

struct State;

/// Reads the day records of one state.
class StoredDays final : public crn::DaySource {
 public:
  explicit StoredDays(const State& state) : state_(&state) {}

  [[nodiscard]] crn::Calendar calendar() const override;
  [[nodiscard]] std::vector<crn::DayTally> tallies_of(crn::Day day) const override;

 private:
  const State* state_;
};

/// Every rater of an item, with the minute of the rating.
std::vector<crn::LatestRaters::Rater> read_raters(const State& state, crn::Number item);

/// Makes each state's Activity from that of another state, so that a query after a write pays only
/// for what the write changed. The writer merely notes its changes here. Threads may share it.
class ActivityLog {
 public:
  /// Notes how the state `serial` differs from the one before it.
  void record(std::uint64_t serial, std::span<const crn::DayTally> changes);
  /// Notes that the state `serial` differs from the one before it in unknown ways.
  void restart(std::uint64_t serial);

  [[nodiscard]] std::shared_ptr<const crn::Activity> activity(const State& state,
                                                              const crn::Recency& recency);

 private:
  struct Change {
    std::uint64_t serial;
    crn::DayTally tally;
  };

  /// What must be added to one state to get the other, if the log reaches both.
  std::optional<std::vector<crn::DayTally>> difference(std::uint64_t from, std::uint64_t to);

  crn::RecentActivities latest_;
  std::mutex mutex_;  // Guards the members below.
  std::deque<Change> changes_;
  std::uint64_t complete_after_ = 0;  // The log has every change of the states after this one.
  bool is_wanted_ = false;            // Nothing is noted until some query has asked.
};

}  // namespace cairn::storage
