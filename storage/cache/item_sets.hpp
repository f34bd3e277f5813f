#pragma once

#include "crn/net.hpp"

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace cairn::storage {

class Snapshot;

/// By number: 1 for a member, and otherwise 0. Numbers past its end are not members.
using Marks = std::vector<std::uint8_t>;

/// The hidden items, or those with a tag, as numbers. States share one for as long as their
/// catalogue and their numbering stay the same.
class ItemSets {
 public:
  /// The hidden items if `tag` is absent; an object serves either those or tags, not both.
  /// Null if the catalogue has none.
  std::shared_ptr<const Marks> find(const crn::Net& net, const Snapshot& snapshot,
                                    const std::optional<std::string>& tag);

 private:
  struct Set {
    std::vector<std::string> ids;  // In order.
    std::shared_ptr<const Marks> marks;
    std::uint64_t serial = 0;  // Of the state that last extended the marks.
  };

  void read(const Snapshot& snapshot, bool tags);

  std::mutex mutex_;
  bool is_read_ = false;
  std::atomic<bool> is_empty_ = false;  // Spares most queries the lock.
  std::map<std::string, Set, std::less<>> sets_;
};

}  // namespace cairn::storage
