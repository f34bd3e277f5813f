#pragma once

#include "storage/rocks/record_sink.hpp"
#include "storage/rocks/snapshot.hpp"

#include <optional>

/// What `precompute` stores. To this layer a model is only options and arrays of numbers.
namespace cairn::storage {

struct ModelHeader {
  std::uint64_t stamp = 0;
  std::uint64_t writes = 0;
  std::string scale;
  std::vector<double> options;
};

struct ModelArrays {
  std::span<const std::uint32_t> integers;
  std::span<const float> floats;
};

std::optional<ModelHeader> read_model_header(const Snapshot& snapshot, std::string_view name);
void read_model_part(const Snapshot& snapshot, std::string_view name, Number part,
                     std::vector<std::uint32_t>& integers, std::vector<float>& floats);
/// Replaces whatever `current` holds under the name.
void encode_model(RecordSink& sink, const Snapshot& current, std::string_view name,
                  const ModelHeader& header, std::span<const ModelArrays> parts);

}  // namespace cairn::storage
