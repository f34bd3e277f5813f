#include "query/models/model.hpp"

#include "query/progress.hpp"
#include "query/rules/refusals.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>

namespace cairn::query {
namespace {

bool mentions(const ModelSpec& spec, Side side) { return spec.latent || spec.groups->side == side; }

std::vector<std::string> ids_of(const crn::Net& net, Side side) {
  std::vector<std::string> ids(net.limit(side));
  for (Number number = 0; number < ids.size(); ++number) ids[number] = net.name(side, number);
  net.release();
  return ids;
}

NumberMap map_between(const std::vector<std::string>& before, const std::vector<std::string>& now) {
  // Most ids keep their numbers, so only the others need to be looked up.
  boost::unordered_flat_map<std::string_view, Number, std::hash<std::string_view>> elsewhere;
  NumberMap map{std::vector<Number>(before.size(), NumberMap::gone),
                static_cast<Number>(now.size())};
  for (Number number = 0; number < now.size(); ++number) {
    if (now[number].empty()) continue;
    if (number < before.size() && before[number] == now[number]) {
      map.numbers[number] = number;
    } else {
      elsewhere.emplace(now[number], number);
    }
  }
  for (Number number = 0; number < before.size(); ++number) {
    if (map.numbers[number] != NumberMap::gone) continue;
    const auto moved = elsewhere.find(before[number]);
    if (moved != elsewhere.end()) map.numbers[number] = moved->second;
  }
  return map;
}

std::size_t bytes_of(const ModelData& data) {
  return std::span(data.integers).size_bytes() + std::span(data.floats).size_bytes();
}

}  // namespace

std::size_t ModelParts::bytes() const {
  return (latent ? bytes_of(latent->data()) : 0) + (groups ? bytes_of(groups->data()) : 0);
}

void require_contrast(const crn::Net& net, const std::optional<LatentSpec>& latent) {
  refuse_if(latent && net.scale().levels() == 1,
            "svd, pca and mf model how ratings differ, and on a unary scale none do; take the "
            "method user or item");
}

ModelParts fit_parts(const crn::Net& net, const ModelSpec& spec, const crn::Workers& workers,
                     const Progress& progress) {
  double latent_share = spec.latent ? 1 : 0;
  if (spec.latent && spec.groups) latent_share = 0.5;
  ModelParts parts;
  if (spec.latent) {
    parts.latent = std::make_shared<LatentModel>(
        LatentModel::fit(net, *spec.latent, workers, part_of(progress, 0, latent_share)));
  }
  if (spec.groups) {
    const Plan plan{.peers = *spec.groups, .latent = spec.latent, .model = parts.latent};
    parts.groups = std::make_shared<PeerGroups>(
        PeerGroups::compute(net, plan, workers, part_of(progress, latent_share, 1)));
  }
  return parts;
}

Model Model::fit(const storage::StoredNet& net, const ModelSpec& spec, const crn::Workers& workers,
                 const Progress& progress) {
  const storage::Ledger& ledger = net.state().ledger;
  Model model{spec,
              fit_parts(net, spec, workers, progress),
              {ledger.writes, ledger.removals, ledger.numbering, net.scale().to_string()},
              {}};
  for (const Side side : crn::both_sides) {
    if (mentions(spec, side)) model.ids[side] = ids_of(net, side);
  }
  return model;
}

bool Model::has_numbers_of(const storage::State& state) const {
  // A query's state can be older than the model, and then lack its highest numbers.
  return std::ranges::all_of(crn::both_sides, [&](Side side) {
    return !mentions(spec, side) || (origin.numbering[side] == state.ledger.numbering[side] &&
                                     ids[side].size() <= state.ledger.totals.limit[side]);
  });
}

Model Model::renumbered(const storage::StoredNet& net) const {
  Model next{spec, {}, origin, {}};
  next.origin.numbering = net.state().ledger.numbering;
  crn::PerSide<NumberMap> maps;
  for (const Side side : crn::both_sides) {
    if (!mentions(spec, side)) continue;
    next.ids[side] = ids_of(net, side);
    maps[side] = map_between(ids[side], next.ids[side]);
  }
  if (parts.latent)
    next.parts.latent = std::make_shared<LatentModel>(parts.latent->renumbered(maps));
  if (parts.groups) {
    next.parts.groups =
        std::make_shared<PeerGroups>(parts.groups->renumbered(maps[spec.groups->side]));
  }
  return next;
}

std::uint64_t Model::lag_behind(const storage::State& state) const {
  return std::max(origin.writes, state.ledger.writes) -
         std::min(origin.writes, state.ledger.writes);
}

std::size_t Model::bytes() const {
  std::size_t total = parts.bytes();
  for (const Side side : crn::both_sides) {
    for (const std::string& id : ids[side]) total += sizeof(std::string) + id.size();
  }
  return total;
}

}  // namespace cairn::query
