#pragma once

#include "crn/workers.hpp"
#include "storage/node_cache.hpp"

#include <cairn/store.hpp>

namespace cairn::storage {

class WriterLock;
struct WriterMemory;

/// An open store: its database, its cache and its one writer.
class Engine {
 public:
  Engine(const std::filesystem::path& folder, const OpenOptions& options);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  Engine(Engine&&) = delete;
  Engine& operator=(Engine&&) = delete;
  ~Engine();

  [[nodiscard]] NodeCache& cache() const { return *cache_; }
  [[nodiscard]] const crn::Workers& workers() const { return workers_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return database_->folder(); }

  /// Returns how many of the changes had an effect.
  std::size_t write(const Batch& batch);
  LoadSummary load(StagedRatings& staged);

 private:
  std::unique_lock<std::mutex> lock_for_writing();

  std::unique_ptr<WriterLock> lock_;
  std::shared_ptr<Database> database_;
  std::unique_ptr<NodeCache> cache_;
  crn::Workers workers_;
  std::mutex writing_;
  std::unique_ptr<WriterMemory> memory_;
};

}  // namespace cairn::storage
