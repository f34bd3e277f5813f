#pragma once

#include "storage/rocks/record_sink.hpp"
#include "storage/rocks/snapshot.hpp"

#include <cairn/evaluation.hpp>

/// The saved settings. Each option is kept under its name in options::rule_options().
namespace cairn::storage {

Settings read_settings(const Snapshot& snapshot);
void encode_settings(RecordSink& sink, const Settings& settings);

}  // namespace cairn::storage
