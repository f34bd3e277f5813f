#pragma once

#include <cairn/ratings.hpp>

#include "storage/format/keys.hpp"
#include "storage/format/records.hpp"

/// What a rating must satisfy to be stored. Each throws ErrorKind::invalid_input with the cause.
namespace cairn::storage {

bool is_utf8(std::string_view text);
void check_id(Side side, std::string_view id);
void check_update(const CatalogUpdate& update);
/// The time to store, which is no_time for none.
Time checked_time(std::optional<Time> time);
void check_finite(double value);
int checked_level(const Scale& scale, double value);
/// Only counts add up.
void check_summable(const Scale& scale);
void check_position(std::string_view source, const Position& position);
void check_retry_key(std::string_view key);
void check_case_size(std::string_view user, std::uint64_t ratings);
/// All that can be checked without the stored ratings. Store::check and every write call this.
void check_batch(const Scale& scale, const Batch& batch);
/// Hands out the next number.
Number take_number(Side side, Number& limit);

}  // namespace cairn::storage
