#include "storage/cache/item_sets.hpp"

#include "storage/format/catalog.hpp"

#include <algorithm>

namespace cairn::storage {
namespace {

std::shared_ptr<const Marks> marks_of(const crn::Net& net, const std::vector<std::string>& ids) {
  auto marks = std::make_shared<Marks>(net.limit(Side::items));
  for (const std::string& id : ids) {
    if (const auto number = net.find(Side::items, id)) (*marks)[*number] = 1;
  }
  return marks;
}

// Numbers are never reused, so only those given out since can be new members.
std::shared_ptr<const Marks> extended(const crn::Net& net, const std::vector<std::string>& ids,
                                      const Marks& earlier) {
  auto marks = std::make_shared<Marks>(earlier);
  for (auto number = static_cast<Number>(earlier.size()); number < net.limit(Side::items);
       ++number) {
    marks->push_back(std::binary_search(ids.begin(), ids.end(), net.name(Side::items, number)) ? 1
                                                                                               : 0);
  }
  return marks;
}

}  // namespace

// One pass serves every tag, so that asking for unknown ones costs neither scans nor memory.
void ItemSets::read(const Snapshot& snapshot, bool tags) {
  sets_.clear();
  scan_shelf(snapshot, tags ? Shelf::described : Shelf::hidden, [&](const CatalogEntry& entry) {
    if (!tags) sets_[""].ids.push_back(entry.item);
    for (const std::string& tag : entry.tags) sets_[tag].ids.push_back(entry.item);
  });
  for (auto& [tag, set] : sets_) std::ranges::sort(set.ids);
  is_read_ = true;
}

std::shared_ptr<const Marks> ItemSets::find(const crn::Net& net, const Snapshot& snapshot,
                                            const std::optional<std::string>& tag) {
  if (!tag && is_empty_.load(std::memory_order_relaxed)) return nullptr;
  std::unique_lock lock(mutex_);
  if (!is_read_) read(snapshot, tag.has_value());
  is_empty_.store(sets_.empty(), std::memory_order_relaxed);
  const auto found = sets_.find(tag.value_or(""));
  if (found == sets_.end()) return nullptr;
  Set& set = found->second;
  if (net.serial() < set.serial) {
    // An earlier state may still have a number that was gone when the marks were made.
    lock.unlock();
    return marks_of(net, set.ids);
  }
  if (!set.marks || set.marks->size() < net.limit(Side::items)) {
    set.marks = set.marks ? extended(net, set.ids, *set.marks) : marks_of(net, set.ids);
    set.serial = net.serial();
  }
  return set.marks;
}

}  // namespace cairn::storage
