#include "tools/bench/soak/traffic.hpp"

#include <fmt/core.h>

#include <tuple>
#include <unordered_map>

namespace cairn::soak {
namespace {

constexpr std::uint64_t writes_per_forget = 500;
constexpr std::size_t rows_per_missing_row = 1000;

}  // namespace

Traffic::Traffic(Store& store) : store_(&store) {
  std::unordered_map<std::string, std::uint32_t> item_numbers;
  store.all_ratings([&](std::string_view user, const std::vector<Rating>& ratings) {
    for (const Rating& rating : ratings) {
      const auto [item, is_new] = item_numbers.try_emplace(rating.item, items_.size());
      if (is_new) items_.push_back(rating.item);
      rows_.push_back({static_cast<std::uint32_t>(users_.size()), item->second, rating.value});
    }
    users_.push_back({std::string(user), rows_.size() - ratings.size(), rows_.size()});
  });
  if (rows_.empty()) throw Error(ErrorKind::invalid_input, "there are no ratings to work on");
  stored_.resize(rows_.size(), true);
}

void Traffic::query() {
  const std::string& user = users_[below(users_.size())].id;
  const std::string& item = items_[rows_[below(rows_.size())].item];
  switch (below(8)) {
    case 0:
      std::ignore = store_->similar(item);
      break;
    case 1:
    case 2:
      std::ignore = store_->predict(user, item);
      break;
    default:
      std::ignore = store_->recommend(user);
  }
}

void Traffic::write() {
  if (++writes_ % writes_per_forget == 0) return forget(users_[below(users_.size())]);
  const std::size_t row = below(rows_.size());
  if (missing_.size() > rows_.size() / rows_per_missing_row || !stored_[row]) {
    rate(missing_.front(), rows_[missing_.front()].value);
    missing_.pop_front();
  } else if (below(2) == 0) {
    rate(row, rows_[below(rows_.size())].value);
  } else {
    store_->unrate(users_[rows_[row].user].id, items_[rows_[row].item]);
    note_missing(row);
  }
}

void Traffic::rate(std::size_t row, double value) {
  store_->rate(users_[rows_[row].user].id, items_[rows_[row].item], value);
  stored_[row] = true;
}

void Traffic::forget(User& user) {
  store_->write(Batch().forget_user(user.id));
  user.id = fmt::format("newcomer-{}", writes_);
  for (std::size_t row = user.first_row; row < user.end_row; ++row) {
    if (stored_[row]) note_missing(row);
  }
}

void Traffic::note_missing(std::size_t row) {
  stored_[row] = false;
  missing_.push_back(row);
}

}  // namespace cairn::soak
