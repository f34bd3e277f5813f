#pragma once

#include "query/models/peer_groups.hpp"
#include "storage/cache/stored_net.hpp"
#include "storage/format/model_records.hpp"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace cairn::query {

/// What a model is to hold: short vectors, peer groups, or groups found among such vectors.
struct ModelSpec {
  std::optional<LatentSpec> latent;
  std::optional<PeerSpec> groups;

  bool operator==(const ModelSpec&) const = default;
};

/// The fitted parts of a model. Those that its spec does not ask for are null.
struct ModelParts {
  std::shared_ptr<const LatentModel> latent;
  std::shared_ptr<const PeerGroups> groups;

  [[nodiscard]] std::size_t bytes() const;
};

/// Refuses a latent model on a unary scale.
void require_contrast(const crn::Net& net, const std::optional<LatentSpec>& latent);
/// The net has at least one rating. `progress` may be empty.
ModelParts fit_parts(const crn::Net& net, const ModelSpec& spec, const crn::Workers& workers,
                     const Progress& progress);

/// A model of one state of a store. Later states can use it too: it keeps the id behind each of its
/// numbers, so that it can follow when the store renumbers its users or items.
struct Model {
  static Model fit(const storage::StoredNet& net, const ModelSpec& spec,
                   const crn::Workers& workers, const Progress& progress);

  /// Whether each of its numbers means the same user or item in the state.
  [[nodiscard]] bool has_numbers_of(const storage::State& state) const;
  /// The same model under the net's numbers, without the ids that the net lacks.
  [[nodiscard]] Model renumbered(const storage::StoredNet& net) const;
  /// How many ratings were written or removed between the model's state and this one.
  [[nodiscard]] std::uint64_t lag_behind(const storage::State& state) const;
  [[nodiscard]] std::size_t bytes() const;

  ModelSpec spec;
  ModelParts parts;
  storage::ModelOrigin origin;
  /// By number, and empty for a free one. A side that the parts do not mention has none.
  crn::PerSide<std::vector<std::string>> ids;
};

}  // namespace cairn::query
