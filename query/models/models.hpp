#pragma once

#include "query/models/peer_groups.hpp"
#include "storage/cache/state.hpp"

#include <map>
#include <mutex>

namespace cairn::storage {
class Writer;
}

namespace cairn::query {

/// Finds the peer groups and latent models that plans need: stored ones, or else ones computed from
/// the state at hand. It keeps the latest of each in memory. Safe to share between threads.
class Models {
 public:
  explicit Models(const crn::Workers& workers) : workers_(&workers) {}

  /// Makes plans that are ready to run on `net`. Without a `state`, nothing is stored.
  Plans prepare(const crn::Net& net, const storage::State* state, const Rule& rule,
                Question question);
  ModelSummary precompute(storage::Writer& writer, const Rule& rule,
                          const Progress& progress) const;

 private:
  struct Model {
    std::uint64_t version = 0;  // A stored model's stamp, or the serial of the state it came from.
    Plan plan = {};
    std::uint64_t writes = 0;
  };
  struct Shelf {
    std::mutex mutex;
    std::uint64_t looked_at = 0;
    std::shared_ptr<const Model> model;
  };

  Shelf& shelf(const std::string& name);
  std::shared_ptr<const Model> stored(const storage::State& state, const std::string& name);
  void take_stored(const storage::State& state, const Rule& rule, bool needs_groups, Plan& plan);
  void compute_missing(const crn::Net& net, bool needs_groups, Plan& plan);

  const crn::Workers* workers_;
  std::mutex mutex_;
  std::map<std::string, Shelf> shelves_;
};

}  // namespace cairn::query
