#pragma once

#include "crn/net.hpp"
#include "storage/rocks/snapshot.hpp"

#include <cairn/evaluation.hpp>

#include <mutex>

namespace cairn::storage {

/// One committed state of the store, and how its nodes are read from disk.
struct State {
  State(std::shared_ptr<Database> database, Scale of, const Ledger& at,
        std::shared_ptr<const Overlay> overlay = nullptr)
      : snapshot(std::move(database), std::move(overlay)), scale(std::move(of)), ledger(at) {}

  [[nodiscard]] std::optional<Number> find(Side side, std::string_view id) const;
  [[nodiscard]] Links read_case(Number user) const;
  /// Visits the case of each of some rising users. That is quicker than one at a time if they lie
  /// close.
  void read_cases(std::span<const Number> users,
                  const std::function<void(Number user, const Links&)>& visit) const;
  [[nodiscard]] crn::Arcs read_arcs(Side side, Number number) const;
  [[nodiscard]] Entities read_entities(Number page) const;
  [[nodiscard]] crn::TallyPage read_tallies(Side side, Number page) const;
  [[nodiscard]] crn::NamePage read_names(Side side, Number page) const;

  /// False for a store of format 1 that is open to read.
  [[nodiscard]] bool has_times_in_arcs() const { return !snapshot.has_overlay(); }

  /// Read on first use.
  [[nodiscard]] const Settings& settings() const;

  Snapshot snapshot;
  Scale scale;
  Ledger ledger;
  /// Rises from each state to the next.
  std::uint64_t serial = crn::new_serial();
  mutable crn::RecentActivities activities;

 private:
  mutable std::once_flag settings_read_;
  mutable Settings settings_;
};

}  // namespace cairn::storage
