#include "tools/bench/dataset.hpp"

#include <cairn/files.hpp>

#include <utility>

namespace cairn::bench {
namespace {

Settings with_file(Settings settings, const std::filesystem::path& generated) {
  if (settings.file.empty() && settings.store.empty()) {
    generate_csv(settings.shape, generated);
    settings.file = generated;
    settings.scale = settings.scale.value_or(Scale::interval(1, 5));
  }
  return settings;
}

}  // namespace

OpenOptions Settings::open_options(OpenMode mode, std::optional<Scale> new_scale) const {
  return {.scale = std::move(new_scale),
          .mode = mode,
          .cache_bytes = cache_mb << 20U,
          .threads = threads};
}

Dataset::Dataset(Settings settings)
    : settings_(with_file(std::move(settings), scratch_ / "generated.csv")),
      folder_(existing_or_imported()),
      store_(reopen()),
      questions_(Questions::about(reopen(), settings_.queries, settings_.user)) {}

std::filesystem::path Dataset::existing_or_imported() const {
  if (!settings_.store.empty()) return settings_.store;
  const Store imported = import_to(scratch_ / "store");
  return scratch_ / "store";
}

const Store& Dataset::store_for(const Rule& rule, Offline offline) const {
  if (offline == Offline::none) return store_;
  if (spare_ && modelled_ == rule) return *spare_;
  Store& store = spare();
  store.precompute(rule);
  modelled_ = rule;
  return store;
}

Store& Dataset::spare() const {
  modelled_.reset();
  if (!spare_) spare_ = copy_to(scratch_ / "spare");
  return *spare_;
}

Store& Dataset::writable() const {
  if (!writable_) writable_ = copy_to(scratch_ / "writable");
  return *writable_;
}

const Table& Dataset::table() const {
  if (!table_) table_ = Table::of(reopen());
  return *table_;
}

Store Dataset::reopen() const {
  return Store::open(folder_, settings_.open_options(OpenMode::read_only));
}

// A backup would take longer, since it checks the copy.
Store Dataset::copy_to(const std::filesystem::path& folder) const {
  std::filesystem::copy(folder_, folder, std::filesystem::copy_options::recursive);
  return Store::open(folder, settings_.open_options(OpenMode::must_exist));
}

Store Dataset::import_to(const std::filesystem::path& folder) const {
  Bulk bulk(settings_.scale);
  read_ratings(settings_.file, bulk, settings_.scale);
  Store store =
      Store::open(folder, settings_.open_options(OpenMode::create_if_missing, bulk.scale()));
  store.load(std::move(bulk));
  return store;
}

}  // namespace cairn::bench
