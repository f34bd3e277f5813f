#pragma once

#include "crn/net.hpp"

#include <span>
#include <string>
#include <vector>

namespace cairn::crn {

/// A net held wholly in memory, for evaluation and tests. Safe to share between threads.
class MemoryNet final : public Net {
 public:
  /// `cases[user]` holds that user's arcs; `names` gives the id of every number. Each rating
  /// is tallied under the day of its time, and `corrections` mends that for counts of several days.
  MemoryNet(const Scale& scale, PerSide<std::vector<std::string>> names,
            std::span<const ArcList> cases, std::vector<std::vector<Time>> times = {},
            DayChanges corrections = {});

  [[nodiscard]] const Scale& scale() const override;
  [[nodiscard]] const Totals& totals() const override;
  [[nodiscard]] std::uint64_t serial() const override;
  [[nodiscard]] std::unique_ptr<Net> fork() const override;
  [[nodiscard]] std::optional<Number> find(Side side, std::string_view id) const override;
  [[nodiscard]] const Arcs& arcs(Side side, Number number) const override;
  [[nodiscard]] std::vector<Time> times(Number user) const override;
  [[nodiscard]] const History& history(Number user) const override;
  [[nodiscard]] const LatestRaters& latest_raters(Number item) const override;
  [[nodiscard]] std::shared_ptr<const Activity> activity(const Recency& recency) const override;
  [[nodiscard]] const TallyPage& tally_page(Side side, Number page) const override;
  [[nodiscard]] const NamePage& name_page(Side side, Number page) const override;

 private:
  struct Nodes;
  explicit MemoryNet(std::shared_ptr<const Nodes> nodes) : nodes_(std::move(nodes)) {}
  std::shared_ptr<const Nodes> nodes_;
};

}  // namespace cairn::crn
