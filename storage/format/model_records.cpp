#include "storage/format/model_records.hpp"

#include "storage/format/message.hpp"

#include <cairn/options.hpp>

#include <schema.capnp.h>

#include <cmath>

namespace cairn::storage {
namespace {

constexpr std::size_t piece_entries = 65'536;

// A choice is stored as the word that users write for it, so the order of an enum does not matter.
std::span<const options::Choice> choices_of(std::string_view option) {
  return options::find(options::rule_options(), option)->choices;
}

template <class Enum>
std::string word_for(std::string_view option, Enum value) {
  return std::string(
      std::ranges::find(choices_of(option), static_cast<int>(value), &options::Choice::value)
          ->name);
}

template <class Enum>
Enum choice_of(std::string_view option, capnp::Text::Reader word) {
  const auto choices = choices_of(option);
  const auto found = std::ranges::find(choices, word.cStr(), &options::Choice::name);
  if (found == choices.end()) throw_damaged("an option of a stored model is out of range");
  return static_cast<Enum>(found->value);
}

double checked(double modifier) {
  if (!std::isfinite(modifier)) throw_damaged("an option of a stored model is out of range");
  return modifier;
}

ModelOptions read_options(schema::Model::Reader root) {
  ModelOptions options{.method = choice_of<Method>("method", root.getMethod()),
                       .peers = root.getItemPeers() ? Side::items : Side::users,
                       .groups = {},
                       .dimensions = root.getDimensions(),
                       .fill = choice_of<Fill>("fill", root.getFill()),
                       .covariance = choice_of<Entries>("covariance", root.getCovariance()),
                       .project = choice_of<Entries>("project", root.getProject())};
  if (root.hasGroups()) {
    const auto groups = root.getGroups();
    const crn::Measure measure{choice_of<Similarity>("similarity", groups.getSimilarity()),
                               {checked(groups.getShrink()), checked(groups.getAmplify()),
                                checked(groups.getSignificance())},
                               groups.getIdf(),
                               groups.getOnPreference()};
    options.groups = {measure, groups.getK(), groups.getNegative()};
  }
  return options;
}

void write_options(schema::Model::Builder root, const ModelOptions& options) {
  root.setMethod(word_for("method", options.method));
  root.setItemPeers(options.peers == Side::items);
  root.setDimensions(options.dimensions);
  root.setFill(word_for("fill", options.fill));
  root.setCovariance(word_for("covariance", options.covariance));
  root.setProject(word_for("project", options.project));
  if (!options.groups) return;
  const crn::Measure& measure = options.groups->measure;
  auto groups = root.initGroups();
  groups.setK(options.groups->k);
  groups.setNegative(options.groups->negative);
  groups.setSimilarity(word_for("similarity", measure.similarity));
  groups.setIdf(measure.idf);
  groups.setOnPreference(measure.on_preference);
  groups.setShrink(measure.modifiers.shrink);
  groups.setAmplify(measure.modifiers.amplify);
  groups.setSignificance(measure.modifiers.significance);
}

ModelHeader decode_header(std::string_view bytes) {
  ModelHeader header;
  read_message<schema::Model>(bytes, [&](auto root) {
    header = {root.getStamp(),
              {root.getWrites(),
               root.getRemovals(),
               {root.getUserNumbering(), root.getItemNumbering()},
               root.getScale()},
              read_options(root)};
  });
  return header;
}

template <class T>
kj::ArrayPtr<const T> piece_of(std::span<const T> all, std::size_t piece) {
  const auto rest = all.subspan(std::min(all.size(), piece * piece_entries));
  return {rest.data(), std::min(rest.size(), piece_entries)};
}

}  // namespace

std::string model_name(const ModelOptions& options) {
  const bool has_either_side = options.method == Method::svd || options.method == Method::pca;
  return word_for("method", options.method) +
         (has_either_side && options.peers == Side::items ? ".item-peers" : "");
}

std::string model_key(std::string_view name) { return std::string(name) + '/'; }
std::string model_key(std::string_view name, ModelPart part) {
  return model_key(name) + keys::number(static_cast<Number>(part));
}

std::optional<ModelHeader> read_model_header(const Snapshot& snapshot, std::string_view name) {
  std::string bytes;
  if (!snapshot.get(Family::models, model_key(name), bytes)) return {};
  return decode_header(bytes);
}

std::vector<ModelHeader> read_model_headers(const Snapshot& snapshot) {
  std::vector<ModelHeader> headers;
  snapshot.scan(Family::models, "", [&](std::string_view key, std::string_view bytes) {
    if (key.find('/') + 1 == key.size()) headers.push_back(decode_header(bytes));
  });
  return headers;
}

void read_model_part(const Snapshot& snapshot, std::string_view name, ModelPart part,
                     std::vector<std::uint32_t>& integers, std::vector<float>& floats) {
  snapshot.scan(Family::models, model_key(name, part), [&](auto /*key*/, std::string_view bytes) {
    read_message<schema::ModelPiece>(bytes, [&](auto root) {
      for (const std::uint32_t integer : root.getIntegers()) integers.push_back(integer);
      for (const float number : root.getFloats()) floats.push_back(number);
    });
  });
}

std::vector<std::string> read_model_ids(const Snapshot& snapshot, std::string_view name, Side side,
                                        Number limit) {
  std::vector<std::string> ids(limit);
  snapshot.scan(Family::models, model_key(name, ids_part(side)),
                [&](auto /*key*/, std::string_view bytes) {
                  Names page;
                  decode(bytes, page);
                  for (Name& entry : page) {
                    if (entry.number < limit) ids[entry.number] = std::move(entry.id);
                  }
                });
  return ids;
}

void erase_model(RecordSink& sink, const Snapshot& current, std::string_view name) {
  current.scan(Family::models, model_key(name), [&](std::string_view key, std::string_view) {
    sink.add(Family::models, Operation::erase, std::string(key), {});
  });
}

void encode_model_header(RecordSink& sink, const ModelHeader& header) {
  constexpr std::size_t options_bytes = 256;
  const auto fill = [&](auto root) {
    root.setStamp(header.stamp);
    root.setWrites(header.origin.writes);
    root.setRemovals(header.origin.removals);
    root.setUserNumbering(header.origin.numbering.users);
    root.setItemNumbering(header.origin.numbering.items);
    root.setScale(header.origin.scale);
    write_options(root, header.options);
  };
  sink.add(Family::models, Operation::put, model_key(model_name(header.options)),
           build_message<schema::Model>(header.origin.scale.size() + options_bytes, fill));
}

void encode_model_part(RecordSink& sink, std::string_view name, ModelPart part,
                       std::span<const std::uint32_t> integers, std::span<const float> floats) {
  const std::size_t pieces = crn::parts_of(std::max(integers.size(), floats.size()), piece_entries);
  for (Number piece = 0; piece < pieces; ++piece) {
    const auto own_integers = piece_of(integers, piece);
    const auto own_floats = piece_of(floats, piece);
    const auto fill = [&](auto root) {
      root.setIntegers(own_integers);
      root.setFloats(own_floats);
    };
    sink.add(Family::models, Operation::put, model_key(name, part) + keys::number(piece),
             build_message<schema::ModelPiece>(
                 own_integers.asBytes().size() + own_floats.asBytes().size(), fill));
  }
}

void encode_model_ids(RecordSink& sink, std::string_view name, Side side,
                      std::span<const std::string> ids) {
  constexpr Number page_size = crn::NamePage::size;
  Names page;
  for (Number number = 0; number < ids.size(); ++number) {
    if (!ids[number].empty()) page.push_back({number, ids[number]});
    const bool ends_page = (number + 1) % page_size == 0 || number + 1 == ids.size();
    if (!ends_page || page.empty()) continue;
    sink.add(Family::models, Operation::put,
             model_key(name, ids_part(side)) + keys::number(number / page_size), encode(page));
    page.clear();
  }
}

}  // namespace cairn::storage
