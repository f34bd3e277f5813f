#pragma once

#include <cairn/store.hpp>

#include "query/models/models.hpp"
#include "query/rules/resolve.hpp"
#include "query/times/expiry.hpp"
#include "storage/cache/stored_net.hpp"
#include "storage/engine.hpp"

#include <memory>

namespace cairn::query {

/// What lies behind a Store. The files of this folder define Store's calls in terms of it.
class StoreParts {
  /// Shared by a store and its snapshots.
  struct OpenFolder {
    OpenFolder(const std::filesystem::path& folder, const OpenOptions& options)
        : engine(folder, options), retention(engine, options.mode) {}

    storage::Engine engine;
    Retention retention;
    Models models{engine};
  };

  std::shared_ptr<OpenFolder> folder_;
  /// Set only in a snapshot.
  std::shared_ptr<const storage::State> fixed_state_;

 public:
  StoreParts(const std::filesystem::path& folder, const OpenOptions& options)
      : folder_(std::make_shared<OpenFolder>(folder, options)) {}

  [[nodiscard]] std::unique_ptr<StoreParts> snapshot() const {
    auto fixed = std::make_unique<StoreParts>(*this);
    fixed->fixed_state_ = state();
    return fixed;
  }
  [[nodiscard]] bool is_snapshot() const { return fixed_state_ != nullptr; }

  /// The state that a query reads: the latest, or else the snapshot's.
  [[nodiscard]] std::shared_ptr<const storage::State> state() const {
    return fixed_state_ ? fixed_state_ : engine.cache().current();
  }
  [[nodiscard]] storage::StoredNet net() const {
    return {engine.cache(), state(), &engine.workers()};
  }
  [[nodiscard]] Plans plans(const storage::StoredNet& net, const Rule& rule,
                            Question question) const {
    return resolve(rule, question, net.state().settings(), net, models);
  }

  /// Every call that changes the store goes through this, which a snapshot refuses.
  [[nodiscard]] OpenFolder& writable() const {
    if (is_snapshot()) throw snapshot_is_fixed();
    return *folder_;
  }
  static Error snapshot_is_fixed() {
    return {ErrorKind::read_only, "a snapshot cannot be changed"};
  }

  // NOLINTBEGIN(*-ref-data-members): they point into folder_, which every copy shares.
  const storage::Engine& engine = folder_->engine;
  Models& models = folder_->models;
  // NOLINTEND(*-ref-data-members)
};

}  // namespace cairn::query
