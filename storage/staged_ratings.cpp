#include "storage/staged_ratings.hpp"

#include "storage/checks.hpp"

namespace cairn {
namespace storage {

void StagedRatings::add(std::string_view user, std::string_view item, double value,
                        std::optional<Time> time) {
  const auto number_for = [&](Side side, std::string_view id) {
    const auto found = ids[side].numbers.find(id);
    if (found != ids[side].numbers.end()) return found->second;
    check_id(side, id);
    auto limit = static_cast<Number>(ids[side].rows.size());
    return take_number(side, limit);
  };
  const auto count_row = [&](Side side, std::string_view id, Number number) {
    if (number == ids[side].rows.size()) {
      ids[side].numbers.emplace(id, number);
      ids[side].rows.push_back(0);
    }
    ++ids[side].rows[number];
  };

  // Whatever can fail comes before anything changes.
  const bool same_user = user == last_user_ && !user.empty();
  const Number user_number = same_user ? last_user_number_ : number_for(Side::users, user);
  const Number item_number = number_for(Side::items, item);
  if (user_number < ids.users.rows.size() && !sums) {
    check_case_size(user, ids.users.rows[user_number] + 1);
  }
  const Time stored_time = checked_time(time);
  if (scale_) {
    checked_level(*scale_, value);
  } else {
    check_finite(value);
  }
  rows.push_back(user_number, item_number, value, stored_time);

  if (!scale_) census_.add(value);
  count_row(Side::users, user, user_number);
  count_row(Side::items, item, item_number);
  last_user_number_ = user_number;
  if (!same_user) last_user_ = user;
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

std::uint64_t Bulk::size() const { return staged_->rows.size(); }
Scale Bulk::scale() const { return staged_->scale(); }

}  // namespace cairn
