#pragma once

#include "storage/migration/steps.hpp"

namespace cairn::storage {

/// Format 1 kept a position under this, followed by the source's name itself.
inline constexpr std::string_view format1_positions = "source/";

inline void migrate_positions(const State& old, RecordSink& sink) {
  old.snapshot.scan(
      Family::meta, format1_positions, [&](std::string_view key, std::string_view value) {
        const std::string_view source = key.substr(format1_positions.size());
        sink.add(Family::meta, Operation::put, keys::position(source), std::string(value));
        sink.add(Family::meta, Operation::erase, std::string(key), {});
      });
}

}  // namespace cairn::storage
