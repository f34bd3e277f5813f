#pragma once

#include "storage/rocks/snapshot.hpp"

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::query {

/// A limit on how many items of a list may share a value in a column, as in brand=2.
struct Cap {
  /// Throws invalid_input, saying what is wrong with the text.
  static Cap parse(std::string_view text);

  std::string column;
  std::size_t most = 0;
};

/// Counts the values of one list's items against its caps.
class Caps {
 public:
  Caps(const storage::Snapshot& snapshot, std::span<const std::string> texts);

  /// Counts the item and returns true, unless that would break a cap and it is not `forced`.
  bool add(std::string_view item, bool forced = false);

 private:
  const storage::Snapshot* snapshot_;
  std::vector<Cap> caps_;
  std::map<std::pair<std::size_t, std::string>, std::size_t> counts_;  // By cap and value.
};

}  // namespace cairn::query
