#pragma once

#include <cairn/store.hpp>

#include <string>
#include <string_view>
#include <unordered_map>

namespace cairn::wire {

/// Items' titles, each read once however many rows show it.
class Titles {
 public:
  explicit Titles(const Store& store) : store_(&store), any_(store.has_descriptions()) {}

  [[nodiscard]] bool any() const { return any_; }
  /// Empty if the item has none.
  std::string_view of(std::string_view item) {
    if (!any_) return {};
    const auto [known, is_new] = known_.try_emplace(std::string(item));
    if (is_new) known->second = store_->catalog_entry(item).value_or(CatalogEntry()).title;
    return known->second;
  }

  std::string_view of(const Explanation::Part& part) { return part.is_user ? "" : of(part.id); }

 private:
  const Store* store_;
  bool any_;
  std::unordered_map<std::string, std::string> known_;
};

}  // namespace cairn::wire
