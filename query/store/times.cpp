// Store's calls that go by time.

#include "query/store/parts.hpp"

namespace cairn {

std::vector<Pick> Store::next(Target target, const ListOptions& options) const {
  return parts_->list_about<Kind::next>(Side::users, target, options);
}

std::vector<Pick> Store::trending(const ListOptions& options) const {
  return parts_->list_about<Kind::trending>(Side::users, Profile(), options);
}

std::uint64_t Store::expire(Time before, const Progress& progress) {
  return query::expire(parts_->engine, before, progress);
}

std::uint64_t Store::set_retention(std::optional<std::size_t> days, const Progress& progress) {
  return parts_->retention.set(days, progress);
}

std::optional<std::size_t> Store::retention() const {
  return query::retention_of(parts_->net().state());
}

}  // namespace cairn
