#pragma once

#include <cairn/store.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "tests/support/temp_folder.hpp"
#include "tools/bench/generate.hpp"
#include "tools/bench/table.hpp"

namespace cairn::bench {

struct Settings {
  std::filesystem::path file;  ///< Empty for generated ratings.
  Shape shape;
  std::optional<Scale> scale;
  std::size_t queries = 500;
  std::size_t threads = 0;  ///< For imports and batches. Single queries use one.
};

enum class Offline : std::uint8_t { none, stored };

/// The ratings that every workload runs on.
class Dataset {
 public:
  explicit Dataset(Settings settings);

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Store& store() const { return store_; }
  /// store(), or a copy that holds the rule's model until the next call.
  [[nodiscard]] const Store& store_for(const Rule& rule, Offline offline) const;
  /// The copy, for workloads that store models themselves.
  [[nodiscard]] Store& spare() const;
  [[nodiscard]] const Table& table() const { return table_; }
  /// Positions in table().cases, drawn evenly and shuffled.
  [[nodiscard]] const std::vector<std::uint32_t>& targets() const { return targets_; }

  /// Imports the file into a new store.
  [[nodiscard]] Store import_to(const std::filesystem::path& folder) const;

 private:
  test::TempFolder folder_;
  Settings settings_;
  Store store_;
  Table table_;
  std::vector<std::uint32_t> targets_;
  mutable std::optional<Store> spare_;
  mutable std::optional<Rule> modelled_;
};

}  // namespace cairn::bench
