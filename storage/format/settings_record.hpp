#pragma once

#include "storage/rocks/record_sink.hpp"
#include "storage/rocks/snapshot.hpp"

#include <cairn/evaluation.hpp>

namespace cairn::storage {

/// Calls visit(field of a, the same field of b) for each optional field of a Rule. The order is
/// part of the disk format, so new fields go last.
template <class A, class B, class Visit>
void for_each_choice(A& a, B& b, Visit visit) {
  const auto each = [&](auto... field) { (visit(a.*field, b.*field), ...); };
  each(&Rule::method, &Rule::similarity, &Rule::k, &Rule::center, &Rule::idf, &Rule::shrink,
       &Rule::amplify, &Rule::significance, &Rule::negative, &Rule::vote, &Rule::clip, &Rule::blend,
       &Rule::dimensions, &Rule::fill, &Rule::reduce, &Rule::covariance, &Rule::project,
       &Rule::damping, &Rule::sharpness, &Rule::novelty, &Rule::refit, &Rule::ridge,
       &Rule::half_life);
}

Settings read_settings(const Snapshot& snapshot);
void encode_settings(RecordSink& sink, const Settings& settings);

}  // namespace cairn::storage
