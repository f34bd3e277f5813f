#pragma once

#include <cairn/store.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "tools/bench/generate.hpp"
#include "tools/bench/questions.hpp"
#include "tools/bench/table.hpp"
#include "tools/support/temp_folder.hpp"

namespace cairn::bench {

struct Settings {
  std::filesystem::path file;   ///< Empty for generated ratings.
  std::filesystem::path store;  ///< An existing store, in place of a file. It is only read.
  Shape shape;
  std::optional<Scale> scale;
  std::size_t queries = 500;
  std::optional<std::string> user;
  std::size_t threads = 0;  ///< Cairn's. Rivals use one.
  std::size_t cache_mb = OpenOptions{}.cache_bytes >> 20U;

  [[nodiscard]] OpenOptions open_options(OpenMode mode, std::optional<Scale> new_scale = {}) const;
};

enum class Offline : std::uint8_t { none, stored };

/// The ratings that every workload runs on. Copies and the table are made on first use.
class Dataset {
 public:
  explicit Dataset(Settings settings);

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] const Store& store() const { return store_; }
  [[nodiscard]] const Questions& questions() const { return questions_; }
  /// store(), or a copy that holds the rule's model until the next call.
  [[nodiscard]] const Store& store_for(const Rule& rule, Offline offline) const;
  /// That copy, for workloads that store models themselves.
  [[nodiscard]] Store& spare() const;
  /// Another copy, which keeps whatever ratings workloads write to it.
  [[nodiscard]] Store& writable() const;
  /// Every rating, in memory. Only rivals should need it.
  [[nodiscard]] const Table& table() const;

  /// The store again, read-only and with nothing cached.
  [[nodiscard]] Store reopen() const;
  [[nodiscard]] Store copy_to(const std::filesystem::path& folder) const;
  /// Imports the file into a new store.
  [[nodiscard]] Store import_to(const std::filesystem::path& folder) const;

 private:
  [[nodiscard]] std::filesystem::path existing_or_imported() const;

  TempFolder scratch_;
  Settings settings_;
  std::filesystem::path folder_;
  Store store_;
  Questions questions_;
  mutable std::optional<Table> table_;
  mutable std::optional<Store> spare_;
  mutable std::optional<Rule> modelled_;
  mutable std::optional<Store> writable_;
};

}  // namespace cairn::bench
