#pragma once

#include "query/models/model.hpp"

/// Between a Model and its records.
namespace cairn::query {

/// Takes a spec whose groups, if any, are on the side of its vectors.
std::string stored_name_of(const ModelSpec& spec);
ModelSpec spec_of(const storage::ModelOptions& options);

/// Throws ErrorKind::damaged if the records do not fit together.
Model read_model(const storage::Snapshot& snapshot, const storage::ModelHeader& header);
/// Replaces whatever `current` holds under the model's name.
void write_model(storage::RecordSink& sink, const storage::Snapshot& current, const Model& model,
                 std::uint64_t stamp);

}  // namespace cairn::query
