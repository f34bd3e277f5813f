#include "storage/bulk/staged_ratings.hpp"

#include "storage/write/checks.hpp"
#include "storage/write/counts.hpp"

#include <boost/container_hash/hash.hpp>

#include <bit>

namespace cairn {
namespace storage {

void StagedRatings::add(std::string_view user, std::string_view item, double value,
                        std::optional<Time> time, std::uint32_t nanoseconds) {
  const auto number_for = [&](Side side, std::string_view id, const StagedIds::Slot* known) {
    if (known != nullptr) return known->number;
    check_id(side, id);
    Number limit = ids[side].size();
    return take_number(side, limit);
  };

  // Whatever can fail comes before anything changes.
  StagedIds::Slot* const known_user = ids.users.find(user);
  StagedIds::Slot* const known_item = ids.items.find(item);
  const Number user_number = number_for(Side::users, user, known_user);
  const Number item_number = number_for(Side::items, item, known_item);
  if (known_user != nullptr && !sums) check_case_size(user, known_user->rows + 1);
  const Time stored_time = checked_time(time);
  if (sums) {
    check_amount(value);
  } else if (scale_) {
    checked_level(*scale_, value);
  } else {
    check_finite(value);
  }
  rows.push_back(user_number, item_number, value, stored_time, nanoseconds);

  boost::hash_combine(rows_hash, (std::uint64_t{user_number} << 32U) | item_number);
  boost::hash_combine(rows_hash, std::bit_cast<std::uint64_t>(value));
  boost::hash_combine(rows_hash, stored_time);
  if (!scale_) census_.add(value);
  ++(known_user != nullptr ? *known_user : ids.users.add(user)).rows;
  ++(known_item != nullptr ? *known_item : ids.items.add(item)).rows;
}

}  // namespace storage

Bulk::Bulk(std::optional<Scale> scale)
    : staged_(std::make_unique<storage::StagedRatings>(std::move(scale))) {}

Bulk Bulk::of_events() {
  Bulk bulk(Scale::counts());
  bulk.staged_->sums = true;
  return bulk;
}

Bulk::Bulk(Bulk&&) noexcept = default;
Bulk& Bulk::operator=(Bulk&&) noexcept = default;
Bulk::~Bulk() = default;

void Bulk::add(std::string_view user, std::string_view item, double value,
               std::optional<Time> time) {
  staged_->add(user, item, value, time);
}

void Bulk::set_key(std::string key) {
  storage::check_retry_key(key);
  staged_->key = std::move(key);
}

std::uint64_t Bulk::size() const { return staged_->rows.size(); }
Scale Bulk::scale() const { return staged_->scale(); }

}  // namespace cairn
