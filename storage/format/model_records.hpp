#pragma once

#include "crn/search.hpp"
#include "storage/rocks/record_sink.hpp"
#include "storage/rocks/snapshot.hpp"

#include <optional>
#include <span>
#include <string>
#include <vector>

/// What `precompute` stores. To this layer a model is options, ids and arrays of numbers.
namespace cairn::storage {

/// The state that a model was fitted to. The counts and stamps are those of its Ledger.
struct ModelOrigin {
  std::uint64_t writes = 0;
  std::uint64_t removals = 0;
  crn::PerSide<std::uint64_t> numbering;
  std::string scale;
};

struct ModelOptions {
  struct Groups {
    crn::Measure measure;
    std::uint64_t k = 0;
    bool negative = false;
  };

  Method method = Method::item;
  Side peers = Side::users;
  std::optional<Groups> groups;
  // These are for svd, pca and mf.
  std::uint64_t dimensions = 0;
  Fill fill = Fill::row;
  Entries covariance = Entries::filled;
  Entries project = Entries::filled;
};

struct ModelHeader {
  std::uint64_t stamp = 0;  ///< Random, to tell the model from the one that it replaced.
  ModelOrigin origin;
  ModelOptions options;
};

enum class ModelPart : std::uint8_t { latent, groups, user_ids, item_ids };

constexpr ModelPart ids_part(Side side) {
  return side == Side::users ? ModelPart::user_ids : ModelPart::item_ids;
}

/// A store keeps one model for each method and side of peers, under this name.
std::string model_name(const ModelOptions& options);

/// The key of the model's header, with which the keys of its parts start.
std::string model_key(std::string_view name);
/// A piece's key is this, then the piece's number.
std::string model_key(std::string_view name, ModelPart part);

std::optional<ModelHeader> read_model_header(const Snapshot& snapshot, std::string_view name);
std::vector<ModelHeader> read_model_headers(const Snapshot& snapshot);
/// Appends to both lists.
void read_model_part(const Snapshot& snapshot, std::string_view name, ModelPart part,
                     std::vector<std::uint32_t>& integers, std::vector<float>& floats);
/// One id for each number below `limit`, empty for a free one.
std::vector<std::string> read_model_ids(const Snapshot& snapshot, std::string_view name, Side side,
                                        Number limit);

void erase_model(RecordSink& sink, const Snapshot& current, std::string_view name);
void encode_model_header(RecordSink& sink, const ModelHeader& header);
void encode_model_part(RecordSink& sink, std::string_view name, ModelPart part,
                       std::span<const std::uint32_t> integers, std::span<const float> floats);
void encode_model_ids(RecordSink& sink, std::string_view name, Side side,
                      std::span<const std::string> ids);

}  // namespace cairn::storage
