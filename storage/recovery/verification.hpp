#pragma once

#include "storage/recovery/opening.hpp"

#include <cairn/upkeep.hpp>

namespace cairn::storage {

Verification verify_state(const State& state);
/// Opens the files afresh, so that a log or manifest damaged since an earlier open is noticed.
Verification verify_store(const Place& place);

}  // namespace cairn::storage
