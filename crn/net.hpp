#pragma once

#include "crn/activity.hpp"
#include "crn/arcs.hpp"
#include "crn/history.hpp"
#include "crn/names.hpp"
#include "crn/tallies.hpp"
#include "crn/workers.hpp"

#include <cairn/ratings.hpp>

#include <atomic>
#include <memory>
#include <optional>
#include <string_view>

namespace cairn::crn {

/// One thread's view of one state of the net. References stay valid until release().
class Net {
 public:
  Net() = default;
  Net(const Net&) = delete;
  Net& operator=(const Net&) = delete;
  Net(Net&&) = delete;
  Net& operator=(Net&&) = delete;
  virtual ~Net() = default;

  [[nodiscard]] virtual const Scale& scale() const = 0;
  [[nodiscard]] virtual const Totals& totals() const = 0;
  /// Unique to this state within the process, so that derived values can be remembered under it.
  [[nodiscard]] virtual std::uint64_t serial() const = 0;
  /// Another view of the same state, for another thread.
  [[nodiscard]] virtual std::unique_ptr<Net> fork() const = 0;
  /// Lets the cache drop the nodes read so far. Long jobs call it between queries.
  virtual void release() const {}

  /// The threads that one query may use, if any. A fork has none.
  [[nodiscard]] virtual const Workers* workers() const { return nullptr; }

  /// The number of a user or item that has a rating.
  [[nodiscard]] virtual std::optional<Number> find(Side side, std::string_view id) const = 0;
  [[nodiscard]] virtual const Arcs& arcs(Side side, Number number) const = 0;
  /// Replaces `out` with a node's arcs. A pass over a whole side uses this, since it holds on to no
  /// more nodes than the cache has room for.
  virtual void list_arcs(Side side, Number number, ArcList& out) const {
    arcs(side, number).list(out);
  }
  /// Sets `found` to the arcs of each of some distinct numbers. Together, their reads can overlap.
  virtual void gather(Side side, std::span<const Number> numbers,
                      std::vector<const Arcs*>& found) const {
    found.clear();
    for (const Number number : numbers) found.push_back(&arcs(side, number));
  }
  /// A rating as it was given, which on counts and continuous scales is finer than its level. The
  /// rating must exist.
  [[nodiscard]] virtual double value(Number user, Number item) const {
    return scale().value_of(arcs(Side::users, user).level_of(item));
  }
  /// For each of a user's arcs, with no_time for none; empty if none has one.
  [[nodiscard]] virtual std::vector<Time> times(Number user) const = 0;
  [[nodiscard]] virtual const History& history(Number user) const = 0;
  [[nodiscard]] virtual const LatestRaters& latest_raters(Number item) const = 0;
  [[nodiscard]] virtual std::shared_ptr<const Activity> activity(const Recency& recency) const = 0;
  [[nodiscard]] virtual const TallyPage& tally_page(Side side, Number page) const = 0;
  [[nodiscard]] virtual const NamePage& name_page(Side side, Number page) const = 0;

  [[nodiscard]] Number limit(Side side) const { return totals().limit[side]; }
  [[nodiscard]] Tally tally(Side side, Number number) const {
    return tally_page(side, number / TallyPage::size).at(number);
  }
  [[nodiscard]] std::string_view name(Side side, Number number) const {
    return name_page(side, number / NamePage::size).name(number);
  }
};

inline std::uint64_t new_serial() {
  static std::atomic<std::uint64_t> last;
  return ++last;
}

}  // namespace cairn::crn
