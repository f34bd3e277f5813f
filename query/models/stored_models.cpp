#include "query/models/stored_models.hpp"

#include "query/rules/methods.hpp"
#include "storage/damage.hpp"

namespace cairn::query {
namespace {

using storage::ModelPart;

storage::ModelOptions options_of(const ModelSpec& spec) {
  storage::ModelOptions options;
  if (spec.groups) {
    options.method = spec.groups->side == Side::users ? Method::user : Method::item;
    options.peers = spec.groups->side;
    options.groups = {spec.groups->measure, spec.groups->k, spec.groups->floor < 0};
  }
  if (spec.latent) {
    options.method = spec.latent->method;
    options.peers = spec.latent->peers;
    options.dimensions = spec.latent->dimensions;
    options.fill = spec.latent->fill;
    options.covariance = spec.latent->covariance;
    options.project = spec.latent->project;
  }
  return options;
}

}  // namespace

std::string stored_name_of(const ModelSpec& spec) { return storage::model_name(options_of(spec)); }

ModelSpec spec_of(const storage::ModelOptions& options) {
  ModelSpec spec;
  if (row_of(options.method).is_latent()) {
    spec.latent = {options.method, options.dimensions, options.peers,
                   options.fill,   options.covariance, options.project};
  }
  if (const auto& groups = options.groups) {
    spec.groups = {options.peers, groups->measure, groups->k, groups->negative ? crn::excluded : 0};
  }
  if (!spec.latent && !spec.groups) storage::throw_damaged("a stored model holds nothing");
  return spec;
}

Model read_model(const storage::Snapshot& snapshot, const storage::ModelHeader& header) {
  const std::string name = storage::model_name(header.options);
  const auto read = [&](ModelPart part) {
    ModelData data;
    storage::read_model_part(snapshot, name, part, data.integers, data.floats);
    return data;
  };
  Model model{spec_of(header.options), {}, header.origin, {}};
  // has_numbers_of() judges by the ids alone, so there must be one for each number in the parts.
  const auto read_ids = [&](Side side, Number limit) {
    if (model.ids[side].empty())
      model.ids[side] = storage::read_model_ids(snapshot, name, side, limit);
    if (model.ids[side].size() != limit) storage::throw_damaged("a stored model's parts disagree");
  };
  if (model.spec.latent) {
    model.parts.latent = std::make_shared<LatentModel>(*model.spec.latent, read(ModelPart::latent));
    for (const Side side : crn::both_sides) read_ids(side, model.parts.latent->limit(side));
  }
  if (model.spec.groups) {
    model.parts.groups = std::make_shared<PeerGroups>(read(ModelPart::groups));
    read_ids(model.spec.groups->side, model.parts.groups->limit());
  }
  return model;
}

void write_model(storage::RecordSink& sink, const storage::Snapshot& current, const Model& model,
                 std::uint64_t stamp) {
  const std::string name = stored_name_of(model.spec);
  storage::erase_model(sink, current, name);
  storage::encode_model_header(sink, {stamp, model.origin, options_of(model.spec)});
  const auto write = [&](ModelPart part, const ModelData& data) {
    storage::encode_model_part(sink, name, part, data.integers, data.floats);
  };
  if (model.parts.latent) write(ModelPart::latent, model.parts.latent->data());
  if (model.parts.groups) write(ModelPart::groups, model.parts.groups->data());
  for (const Side side : crn::both_sides)
    storage::encode_model_ids(sink, name, side, model.ids[side]);
}

}  // namespace cairn::query
