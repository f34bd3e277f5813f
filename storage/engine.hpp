#pragma once

#include "crn/workers.hpp"
#include "storage/cache/node_cache.hpp"
#include "storage/recovery/opening.hpp"

#include <cairn/store.hpp>

namespace cairn::storage {

class CommitQueue;
class Writer;

/// An open store: its cache and, unless it is read-only, its writer.
class Engine {
 public:
  /// `env` lets tests put a file system of their own underneath.
  Engine(const std::filesystem::path& folder, const OpenOptions& options,
         rocksdb::Env* env = nullptr);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  Engine(Engine&&) = delete;
  Engine& operator=(Engine&&) = delete;
  ~Engine();

  [[nodiscard]] NodeCache& cache() const;
  [[nodiscard]] const crn::Workers& workers() const { return workers_; }
  [[nodiscard]] const Place& place() const { return place_; }
  /// Throws if the store is read-only.
  [[nodiscard]] Writer& writer() const;

  std::size_t write(const Batch& batch);
  void submit(Batch batch, WriteHandler done);
  [[nodiscard]] std::optional<Error> write_fault() const;
  LoadSummary load(StagedRatings& staged);
  void compact();
  void refresh();

 private:
  [[nodiscard]] CommitQueue& queue() const;

  Place place_;
  crn::Workers workers_;
  std::unique_ptr<Writer> writer_;
  std::unique_ptr<CommitQueue> queue_;
  std::unique_ptr<NodeCache> reader_cache_;
  std::mutex refreshing_;
};

}  // namespace cairn::storage
