#include "query/lists/caps.hpp"

#include "storage/catalog/condition.hpp"
#include "storage/catalog/fields.hpp"
#include "storage/format/catalog.hpp"

#include <cairn/error.hpp>

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace cairn::query {

Cap Cap::parse(std::string_view text) {
  const std::size_t sign = text.find_last_of("=:");
  Cap cap{storage::column_named(text.substr(0, sign))};
  if (sign == std::string_view::npos ||
      !absl::SimpleAtoi(std::string(text.substr(sign + 1)), &cap.most) || cap.most == 0 ||
      cap.column.empty() || cap.column.find_first_of("=!<>") != std::string::npos) {
    throw Error(ErrorKind::invalid_input,
                fmt::format("the cap \"{}\" must be a column and a count from 1 up, as in brand=2",
                            text.substr(0, max_id_bytes)));
  }
  return cap;
}

Caps::Caps(const storage::Snapshot& snapshot, std::span<const std::string> texts)
    : snapshot_(&snapshot) {
  for (const std::string& text : texts) caps_.push_back(Cap::parse(text));
}

bool Caps::add(std::string_view item, bool forced) {
  if (caps_.empty()) return true;
  const auto entry = storage::read_description(*snapshot_, item);
  if (!entry) return true;
  std::set<std::pair<std::size_t, std::string>> values;
  for (std::size_t cap = 0; cap < caps_.size(); ++cap) {
    for (const FieldValue& value : storage::values_in(*entry, caps_[cap].column)) {
      values.emplace(cap, to_string(value));
    }
  }
  const auto is_full = [&](const auto& value) { return counts_[value] >= caps_[value.first].most; };
  if (!forced && std::ranges::any_of(values, is_full)) return false;
  for (const auto& value : values) ++counts_[value];
  return true;
}

}  // namespace cairn::query
