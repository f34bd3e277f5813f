#include <cairn/ratings.hpp>

namespace cairn {

Batch& Batch::rate(std::string_view user, std::string_view item, double value,
                   std::optional<Time> time) {
  changes_.push_back({Action::rate, {std::string(user), std::string(item), value, time}});
  return *this;
}

Batch& Batch::put(Rating rating) {
  changes_.push_back({Action::put, std::move(rating)});
  return *this;
}

Batch& Batch::add(std::string_view user, std::string_view item, double amount,
                  std::optional<Time> time) {
  changes_.push_back({Action::add, {std::string(user), std::string(item), amount, time}});
  return *this;
}

Batch& Batch::add_row(Rating event) {
  changes_.push_back({Action::add_row, std::move(event)});
  return *this;
}

Batch& Batch::push(Action action, std::string_view user, std::string_view item) {
  changes_.push_back({action, {std::string(user), std::string(item)}});
  return *this;
}

Batch& Batch::expire(std::string_view user, std::string_view item, Time before) {
  push(Action::expire, user, item).changes_.back().rating.time = before;
  return *this;
}

Batch& Batch::unrate(std::string_view user, std::string_view item) {
  return push(Action::unrate, user, item);
}
Batch& Batch::forget_user(std::string_view user) { return push(Action::forget_user, user, {}); }
Batch& Batch::forget_item(std::string_view item) { return push(Action::forget_item, {}, item); }
Batch& Batch::merge_user(std::string_view from, std::string_view into) {
  return push(Action::merge_user, from, into);
}
Batch& Batch::merge_item(std::string_view from, std::string_view into) {
  return push(Action::merge_item, from, into);
}

Batch& Batch::describe(std::string_view item, std::string title, std::vector<std::string> tags) {
  return update({std::string(item), std::move(title), std::move(tags)});
}
Batch& Batch::update(CatalogUpdate update) {
  descriptions_.push_back(std::move(update));
  return push(Action::describe, {}, descriptions_.back().item);
}
Batch& Batch::hide(std::string_view item) { return push(Action::hide, {}, item); }
Batch& Batch::unhide(std::string_view item) { return push(Action::unhide, {}, item); }

// Batch::save_list is in query/lists/saved_lists.cpp, where the options are known.
Batch& Batch::delete_list(std::string name) {
  saved_lists_.push_back({std::move(name)});
  return push(Action::save_list, {}, {});
}

Batch& Batch::set_position(std::string_view source, Position position) {
  positions_.insert_or_assign(std::string(source), std::move(position));
  return *this;
}

Batch& Batch::set_stamp(Time time) {
  stamp_ = time;
  return *this;
}

Batch& Batch::set_key(std::string key) {
  key_ = std::move(key);
  return *this;
}

}  // namespace cairn
