#pragma once

#include "query/models/background.hpp"
#include "query/models/model.hpp"

#include <atomic>
#include <list>
#include <map>
#include <mutex>

namespace cairn::storage {
class Engine;
}

namespace cairn::query {

/// Makes plans for a net that is not a store's, and fits the models that they need.
Plans plans_with_models(const crn::Net& net, const Rule& rule, Question question,
                        const crn::Workers& workers);

/// The models of one open store: those that `precompute` stored, and those that queries asked for.
///
/// Only the first query to need a model waits for a fit. Later ones are answered from the model as
/// it is, with its lag, and set off its renewal in the background. Safe to share between threads.
class Models {
 public:
  explicit Models(const storage::Engine& engine) : engine_(&engine) {}

  /// Makes plans that are ready to run on `net`.
  Plans prepare(const storage::StoredNet& net, const Rule& rule, Question question);
  ModelSummary precompute(const Rule& rule, const Progress& progress);

  /// These two renew every model that was fitted before a rating was removed, and drop one that
  /// cannot be renewed. Compaction needs the first before it, and the second after it, when no
  /// query can still be fitting a model to an earlier state.
  void purge_stored();
  void purge_unstored();

 private:
  /// Holds the latest version of one model.
  struct Slot {
    explicit Slot(std::optional<ModelSpec> wanted) : unstored(wanted) {}
    void set(std::shared_ptr<const Model> latest);
    /// The model under the net's numbers. Null if there is none, or it is of another scale.
    std::shared_ptr<const Model> model_for(const storage::StoredNet& net);

    const std::optional<ModelSpec> unstored;  // Absent if the model is a stored one.
    std::atomic<bool> renewal_due = false;
    std::atomic<std::size_t> bytes = 0;
    std::timed_mutex mutex;  // Guards the rest. A query holds it while it reads or fits the model.
    std::shared_ptr<const Model> model;
    std::uint64_t serial = 0;         // Of the latest state that the model was checked against.
    std::uint64_t header_serial = 0;  // Of the latest state whose stored header was read.
    std::uint64_t stamp = 0;          // Of the stored model that it is, or was renewed from.
  };
  using SharedSlot = std::shared_ptr<Slot>;

  SharedSlot stored_slot(const std::string& name);
  SharedSlot unstored_slot(const ModelSpec& spec);
  /// Null if the store has none.
  static std::shared_ptr<const Model> stored_model(const storage::StoredNet& net, Slot& slot,
                                                   const std::string& name);
  std::shared_ptr<const Model> unstored_model(const storage::StoredNet& net,
                                              const SharedSlot& slot);
  /// Gives the plan whatever it can use of a stored model.
  void take_stored(const storage::StoredNet& net, const Rule& rule, bool needs_groups, Plan& plan);

  void renew_soon(const SharedSlot& slot);
  void renew_in_background(Slot& slot);
  // The callers of these three hold `fitting_`.
  [[nodiscard]] std::shared_ptr<const Model> fit(const ModelSpec& spec, const crn::Workers& workers,
                                                 const Progress& progress = {}) const;
  void store(const std::shared_ptr<const Model>& model);
  void replace(Slot& slot, std::shared_ptr<const Model> model,
               std::optional<std::uint64_t> stamp = {}) const;
  /// Takes `fitting_`, and makes a renewal that has it give way.
  std::unique_lock<std::timed_mutex> take_over_fitting();

  const storage::Engine* engine_;
  // Held from the start of a fit until its model is in place, so that no purge can miss one.
  std::timed_mutex fitting_;
  std::atomic<std::uint64_t> takeovers_ = 0;  // Rises while someone waits for `fitting_`.
  std::mutex mutex_;                          // Guards the two collections.
  std::map<std::string, SharedSlot> stored_;
  std::list<SharedSlot> unstored_;  // The most recently used first.
  Background background_;           // Last, so that its job ends before the rest is destroyed.
};

}  // namespace cairn::query
