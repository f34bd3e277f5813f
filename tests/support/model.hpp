#pragma once

#include <cairn/store.hpp>

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace cairn::test {

/// What a store should hold after a series of writes, in one plain map.
class Model {
 public:
  explicit Model(Scale scale) : scale_(std::move(scale)) {}

  /// Every rate() in the batch must carry a time, as the model has no clock. Merges do not
  /// add counts up.
  void write(const Batch& batch);
  LoadSummary load(std::span<const Rating> rows);
  bool unrate(const std::string& user, const std::string& item);

  [[nodiscard]] const Scale& scale() const { return scale_; }
  /// Sorted by user, then item.
  [[nodiscard]] std::vector<Rating> ratings() const;
  /// Without the sizes in bytes.
  [[nodiscard]] Stats stats() const;

 private:
  using IdField = std::string Rating::*;

  std::vector<Rating> take(IdField side, const std::string& id);
  void merge(IdField side, const std::string& from, const std::string& into);

  Scale scale_;
  std::map<std::pair<std::string, std::string>, Rating> ratings_;
};

}  // namespace cairn::test
