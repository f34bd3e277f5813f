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

Batch& Batch::unrate(std::string_view user, std::string_view item) {
  changes_.push_back({Action::unrate, {std::string(user), std::string(item)}});
  return *this;
}

}  // namespace cairn
