#include "storage/migration/models.hpp"

#include "storage/format/message.hpp"
#include "storage/format/model_records.hpp"
#include "storage/migration/stored_option.hpp"

#include <schema.capnp.h>

namespace cairn::storage {
namespace {

constexpr std::array format1_names{
    "user", "item", "svd", "pca", "mf", "svd --reduce users", "pca --reduce users"};

ModelOptions options_of(std::span<const double> numbers, bool has_vectors, bool has_groups) {
  constexpr std::size_t option_count = 15;
  if (numbers.size() != option_count) throw_damaged("a stored model cannot be read");
  ModelOptions options;
  ModelOptions::Groups groups;
  crn::Modifiers& modifiers = groups.measure.modifiers;
  Side group_side = Side::users;
  double floor = 0;
  std::size_t next = 0;
  const auto read_all = [&]<class... T>(T&... fields) {
    ((fields = read_option<T>(numbers[next++])), ...);
  };
  read_all(group_side, groups.k, floor, groups.measure.similarity, groups.measure.idf,
           groups.measure.on_preference, modifiers.shrink, modifiers.amplify,
           modifiers.significance, options.method, options.dimensions, options.peers, options.fill,
           options.covariance, options.project);
  groups.negative = floor < 0;
  if (has_groups) options.groups = groups;
  if (!has_vectors) {
    options.method = group_side == Side::users ? Method::user : Method::item;
    options.peers = group_side;
  }
  return options;
}

void migrate_model(const State& old, const std::string& old_name, const Format1Model& model,
                   RecordSink& sink) {
  const auto has = [&](ModelPart part) {
    return old.snapshot.holds(Family::models, model_key(old_name, part));
  };
  const bool has_vectors = has(ModelPart::latent);
  // Format 1 did not count removals. Unless nothing was written since, compact must assume some.
  const std::uint64_t removals = model.writes == old.ledger.writes ? 0 : UINT64_MAX;
  const ModelHeader header{model.stamp,
                           {model.writes, removals, old.ledger.numbering, model.scale},
                           options_of(model.options, has_vectors, has(ModelPart::groups))};
  encode_model_header(sink, header);

  const std::string name = model_name(header.options);
  const auto copy = [&](Family family, const std::string& prefix, ModelPart part) {
    old.snapshot.scan(family, prefix, [&](std::string_view key, std::string_view value) {
      sink.add(Family::models, Operation::put,
               model_key(name, part).append(key.substr(prefix.size())), std::string(value));
    });
  };
  if (name != old_name) {
    for (const ModelPart part : {ModelPart::latent, ModelPart::groups}) {
      copy(Family::models, model_key(old_name, part), part);
    }
    erase_model(sink, old.snapshot, old_name);
  }
  // Format 1 never gave a number twice, so each id that remains still has the model's number.
  for (const Side side : crn::both_sides) {
    if (has_vectors || side == header.options.peers) {
      copy(Family::ids, keys::name_pages(side), ids_part(side));
    }
  }
}

}  // namespace

Format1Model decode_format1_model(std::string_view bytes) {
  Format1Model model;
  read_message<schema::Model>(bytes, [&](auto root) {
    model = {root.getStamp(), root.getWrites(), root.getScale(), {}};
    for (const double option : root.getFormat1Options()) model.options.push_back(option);
  });
  return model;
}

void migrate_models(const State& old, RecordSink& sink) {
  for (const char* name : format1_names) {
    if (std::string bytes; old.snapshot.get(Family::models, model_key(name), bytes)) {
      migrate_model(old, name, decode_format1_model(bytes), sink);
    }
  }
}

}  // namespace cairn::storage
