#include "tools/bench/dataset.hpp"

#include <cairn/files.hpp>

#include <algorithm>
#include <numeric>
#include <random>
#include <stdexcept>
#include <utility>

namespace cairn::bench {
namespace {

Settings with_file(Settings settings, const std::filesystem::path& generated) {
  if (settings.file.empty()) {
    generate_csv(settings.shape, generated);
    settings.file = generated;
    settings.scale = settings.scale.value_or(Scale::interval(1, 5));
  }
  return settings;
}

}  // namespace

Dataset::Dataset(Settings settings)
    : settings_(with_file(std::move(settings), folder_ / "generated.csv")),
      store_(import_to(folder_ / "store")),
      table_(Table::of(store_)),
      targets_(table_.cases.size()) {
  if (targets_.empty()) throw std::runtime_error(settings_.file.string() + " holds no ratings");
  std::iota(targets_.begin(), targets_.end(), 0);
  std::ranges::shuffle(targets_, std::mt19937(1));
  targets_.resize(std::min(targets_.size(), settings_.queries));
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
  if (!spare_) spare_ = import_to(folder_ / "spare");
  return *spare_;
}

Store Dataset::import_to(const std::filesystem::path& folder) const {
  Bulk bulk(settings_.scale);
  read_ratings(settings_.file, bulk, settings_.scale);
  Store store = Store::open(folder, {.scale = bulk.scale(), .threads = settings_.threads});
  store.load(std::move(bulk));
  return store;
}

}  // namespace cairn::bench
