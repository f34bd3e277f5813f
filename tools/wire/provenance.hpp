#pragma once

#include <cairn/query.hpp>

#include "tools/wire/json_writer.hpp"
#include "tools/wire/titles.hpp"

// Where an answer came from, in the words that the command line and HTTP share.

namespace cairn::wire {

/// The remainder is an entry too, so that the contributions alone add up to the score.
void write_explanation(const Explanation& because, Titles& titles, JsonWriter& json);

}  // namespace cairn::wire
