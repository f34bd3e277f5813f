#include "query/times/recent_items.hpp"

#include "storage/write/checks.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

#include <algorithm>
#include <ranges>

namespace cairn::query {
namespace {

using crn::RecentItem;

struct Seen {
  std::string_view id;
  Level level;
  std::optional<Number> number;
};

// Takes the asker's items from the newest back, those of one time together.
class Collector {
 public:
  explicit Collector(const crn::Net& net) : net_(&net) {}

  [[nodiscard]] bool is_full() const { return items_.size() >= most_recent_items; }

  void add(std::string_view id, Level level, std::optional<Number> number = {}) {
    if (ids_.insert(id).second) tied_.push_back({id, level, number});
  }

  // If not all the items of one time fit, the lowest ids do.
  void end_time() {
    std::ranges::sort(tied_, {}, &Seen::id);
    const double age = static_cast<double>(later_) + ((static_cast<double>(tied_.size()) - 1) / 2);
    for (auto seen = tied_.begin(); seen != tied_.end() && !is_full(); ++seen) {
      const auto item = seen->number ? seen->number : net_->find(Side::items, seen->id);
      if (item) items_.push_back({*item, seen->level, age});
    }
    later_ += tied_.size();
    tied_.clear();
  }

  std::vector<RecentItem> take() { return std::move(items_); }

 private:
  const crn::Net* net_;
  boost::unordered_flat_set<std::string_view, std::hash<std::string_view>> ids_;
  std::vector<Seen> tied_;
  std::size_t later_ = 0;
  std::vector<RecentItem> items_;
};

void collect_basket(const Scale& scale, const Profile& basket, Collector& collector) {
  std::vector<const ProfileEntry*> entries;
  for (const ProfileEntry& entry : basket | std::views::reverse) entries.push_back(&entry);
  const auto time_of = [](const ProfileEntry* entry) { return entry->time; };
  const bool by_time =
      std::ranges::all_of(basket, &std::optional<Time>::has_value, &ProfileEntry::time);
  if (by_time) std::ranges::stable_sort(entries, std::greater(), time_of);
  for (std::size_t i = 0; i < entries.size() && !collector.is_full(); ++i) {
    const ProfileEntry& entry = *entries[i];
    const int level = entry.value ? storage::checked_level(scale, *entry.value) : scale.levels();
    collector.add(entry.item, static_cast<Level>(level));
    if (!by_time || i + 1 == entries.size() || entries[i + 1]->time != entry.time) {
      collector.end_time();
    }
  }
}

}  // namespace

std::vector<crn::RecentItem> recent_items(const crn::Net& net, std::optional<Number> user,
                                          const Profile& basket) {
  Collector collector(net);
  collect_basket(net.scale(), basket, collector);
  if (!user) return collector.take();
  for (const crn::History::Entry& entry : net.history(*user).entries() | std::views::reverse) {
    if (collector.is_full()) break;
    collector.add(net.name(Side::items, entry.item), entry.level, entry.item);
    if (entry.tied_before == 0) collector.end_time();
  }
  return collector.take();
}

}  // namespace cairn::query
