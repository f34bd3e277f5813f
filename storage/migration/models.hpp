#pragma once

#include "storage/migration/steps.hpp"

namespace cairn::storage {

/// Format 1 kept a model's options as a list of numbers, and no ids. This gives each option its
/// name, and each model a copy of the ids.
void migrate_models(const State& old, RecordSink& sink);

/// A model's header as format 1 kept it.
struct Format1Model {
  std::uint64_t stamp = 0;
  std::uint64_t writes = 0;
  std::string scale;
  std::vector<double> options;
};
Format1Model decode_format1_model(std::string_view bytes);

}  // namespace cairn::storage
