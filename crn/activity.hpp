#pragma once

#include "crn/days.hpp"

#include <array>
#include <memory>
#include <mutex>

namespace cairn::crn {

/// Says how much each day counts as recent.
///
/// Days are counted back from the latest one that has ratings, so a store that has stopped growing
/// keeps its answers. Days after tomorrow are taken for mistakes and do not count, unless there are
/// no others.
struct Recency {
  enum class Kind : std::uint8_t {
    window,     ///< The last `days` days count in full, and earlier ones not at all.
    half_life,  ///< A day's weight halves for every `days` days of its age.
  };
  Kind kind = Kind::window;
  double days = 0;
  Day today = crn::today();

  bool operator==(const Recency&) const = default;
};

/// The day tallies of one state of a net.
class DaySource {
 public:
  DaySource() = default;
  DaySource(const DaySource&) = delete;
  DaySource& operator=(const DaySource&) = delete;
  DaySource(DaySource&&) = delete;
  DaySource& operator=(DaySource&&) = delete;
  virtual ~DaySource() = default;

  [[nodiscard]] virtual Calendar calendar() const = 0;
  /// The tallies of one day, or of all_days, in order of item.
  [[nodiscard]] virtual std::vector<DayTally> tallies_of(Day day) const = 0;
};

/// How much each item has been rated lately, in one state of a net. Immutable.
///
/// Every weight is a multiple of 2^-12, so the sums are exact and do not depend on the order in
/// which their terms arrived.
class Activity {
 public:
  /// The figures of consecutive items.
  struct Page {
    static constexpr Number size = 1024;

    std::array<double, size> recent{};         ///< Σ weight of the day × count
    std::array<double, size> recent_levels{};  ///< Σ weight of the day × sum of levels
    std::array<double, size> dated{};          ///< Σ count, over every day
  };

  /// `serial` is that of the state that `source` reads.
  Activity(const Recency& recency, std::uint64_t serial, const DaySource& source);
  /// The same for a state that differs from that of `other` by `changes`. It shares the pages that
  /// they leave alone, and reads only the days whose weights have moved.
  Activity(const Activity& other, std::span<const DayTally> changes, std::uint64_t serial,
           const DaySource& source);

  [[nodiscard]] const Recency& recency() const { return recency_; }
  [[nodiscard]] std::uint64_t serial() const { return serial_; }
  [[nodiscard]] const Calendar& calendar() const { return calendar_; }
  /// The page that holds an item. Any number has one.
  [[nodiscard]] const Page& page_of(Number item) const {
    const Number page = item / Page::size;
    return page < pages_.size() && pages_[page] ? *pages_[page] : empty_page;
  }
  /// The sums of Page::recent and Page::dated over all items.
  [[nodiscard]] double recent() const { return recent_; }
  [[nodiscard]] double dated() const { return dated_; }

 private:
  struct DayWeight {
    Day day;
    double weight;
  };
  static const Page empty_page;

  [[nodiscard]] std::vector<DayWeight> weigh_days() const;
  static double weight_of(std::span<const DayWeight> weights, Day day);
  void add(const DayTally& tally, double weight);
  void reweigh(const DaySource& source);

  Recency recency_;
  std::uint64_t serial_;
  Calendar calendar_;
  std::vector<DayWeight> weights_;  // Those above zero, latest day first.
  std::vector<std::shared_ptr<Page>> pages_;
  std::vector<bool> owned_;  // Whether this object made the page, and so may still change it.
  double recent_ = 0;
  double dated_ = 0;
};

/// Remembers the Activity of the last few recencies that were asked for. Threads may share it.
class RecentActivities {
 public:
  /// Null if there is none.
  [[nodiscard]] std::shared_ptr<const Activity> find(const Recency& recency);
  /// Replaces the one of the same recency, unless that is of a later state.
  void keep(std::shared_ptr<const Activity> activity);

 private:
  std::mutex mutex_;
  std::vector<std::shared_ptr<const Activity>> kept_;  // The most recently used first.
};

}  // namespace cairn::crn
