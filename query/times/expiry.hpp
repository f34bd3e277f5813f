#pragma once

#include "query/models/background.hpp"
#include "storage/engine.hpp"

#include <mutex>

namespace cairn::query {

/// Does the work of Store::expire.
std::uint64_t expire(storage::Engine& engine, Time before, const Progress& progress);

/// The retention period that a state has saved, in days.
std::optional<std::size_t> retention_of(const storage::State& state);

/// Applies the saved retention period, if there is one, while a store is open to write: when it
/// opens, every few minutes, and when it closes.
class Retention {
 public:
  /// The engine must outlive this.
  Retention(storage::Engine& engine, OpenMode mode);
  Retention(const Retention&) = delete;
  Retention& operator=(const Retention&) = delete;
  Retention(Retention&&) = delete;
  Retention& operator=(Retention&&) = delete;
  ~Retention();

  /// Does the work of Store::set_retention.
  std::uint64_t set(std::optional<std::size_t> days, const Progress& progress);

 private:
  std::uint64_t apply(const Progress& progress);
  void start();
  void apply_after(Background::Clock::duration delay);

  storage::Engine* engine_;
  std::mutex mutex_;  // Guards the two flags.
  bool is_started_ = false;
  bool is_closing_ = false;
  Background background_;
};

}  // namespace cairn::query
