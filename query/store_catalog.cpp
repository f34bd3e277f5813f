#include <cairn/store.hpp>

#include "query/store_parts.hpp"
#include "storage/catalog.hpp"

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
  return storage::has_descriptions(parts_->net().state().snapshot);
}

}  // namespace cairn
