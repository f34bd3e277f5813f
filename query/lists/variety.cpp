#include "query/lists/variety.hpp"

#include "crn/cancellation.hpp"
#include "storage/format/catalog.hpp"

#include <algorithm>
#include <cmath>

namespace cairn::query {
namespace {

// Of two sorted sets.
template <class T>
double cosine(const std::vector<T>& one, const std::vector<T>& other) {
  std::size_t common = 0;
  // Without branches, which the processor would mispredict half of the time.
  for (std::size_t i = 0, j = 0; i < one.size() && j < other.size();) {
    const T left = one[i];
    const T right = other[j];
    common += static_cast<std::size_t>(left == right);
    i += static_cast<std::size_t>(left <= right);
    j += static_cast<std::size_t>(right <= left);
  }
  return static_cast<double>(common) / std::sqrt(one.size() * other.size());
}

// What only one of the two has says nothing about how alike they are.
double likeness(const auto& one, const auto& other) {
  double sum = 0;
  int kinds = 0;
  const auto add = [&](const auto& first, const auto& second) {
    if (first.empty() || second.empty()) return;
    sum += cosine(first, second);
    ++kinds;
  };
  add(one.raters, other.raters);
  add(one.terms, other.terms);
  return sum / std::max(kinds, 1);
}

}  // namespace

Variety::Variety(const crn::Net& net, const storage::State& state, double variety,
                 std::span<const Pick> ranking)
    : net_(&net), state_(&state), variety_(variety) {
  ranking = ranking.first(std::min(depth, ranking.size()));
  // A discount would raise a negative score.
  const double zero = ranking.empty() ? 0 : std::min(0.0, ranking.back().score);
  for (const Pick& pick : ranking)
    waiting_.push_back({pick.item, waiting_.size(), pick.score - zero});
}

Variety::Features Variety::features_of(std::string_view item) const {
  Features features;
  if (const auto number = net_->find(crn::Side::items, item)) {
    crn::ArcList raters;
    net_->arcs(crn::Side::items, *number).list(raters);
    features.raters.assign(raters.numbers.begin(), raters.numbers.end());
  }
  if (const auto entry = storage::read_description(state_->snapshot, item)) {
    features.terms = storage::content_terms(*entry);
  }
  return features;
}

// Values only fall, so an item is compared with a placed one only while it is in the lead.
std::optional<std::size_t> Variety::take() {
  while (!waiting_.empty()) {
    crn::check_cancelled();
    const auto best = std::ranges::max_element(waiting_, {}, &Waiting::value);
    if (best->compared == placed_.size()) {
      const std::size_t position = best->position;
      waiting_.erase(best);
      return position;
    }
    if (!best->features) best->features = features_of(best->item);
    best->value *= 1 - (variety_ * likeness(*best->features, placed_[best->compared++]));
  }
  return {};
}

void Variety::place(std::string_view item) {
  if (!waiting_.empty()) placed_.push_back(features_of(item));
}

}  // namespace cairn::query
