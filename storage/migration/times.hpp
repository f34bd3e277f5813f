#pragma once

#include "storage/migration/steps.hpp"

/// Format 1 keeps times only in the cases. These steps derive the other records that hold them.
namespace cairn::storage {

void migrate_days(const State& old, RecordSink& sink);
/// Only a writer runs this, since every query reads arcs and few need their times. A reader of
/// format 1 looks those up in the cases.
void migrate_arc_times(const State& old, RecordSink& sink);

}  // namespace cairn::storage
