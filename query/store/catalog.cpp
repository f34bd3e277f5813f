#include <cairn/store.hpp>

#include "query/store/parts.hpp"
#include "storage/format/catalog.hpp"

namespace cairn {

bool Store::hide(std::string_view item) { return write(Batch().hide(item)) > 0; }
bool Store::unhide(std::string_view item) { return write(Batch().unhide(item)) > 0; }

std::optional<CatalogEntry> Store::catalog_entry(std::string_view item) const {
  return storage::read_entry(parts_->net().state().snapshot, item);
}

std::vector<CatalogEntry> Store::catalog() const {
  return storage::read_catalog(parts_->net().state().snapshot);
}

bool Store::has_descriptions() const {
  // A server asks this for every answer.
  thread_local std::pair<std::uint64_t, bool> known;
  const auto net = parts_->net();
  if (known.first != net.serial())
    known = {net.serial(), storage::has_descriptions(net.state().snapshot)};
  return known.second;
}

}  // namespace cairn
