#include <cairn/store.hpp>

#include "query/lists/controls.hpp"
#include "query/lists/saved_lists.hpp"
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

Page<CatalogEntry> Store::catalog_page(const PageOptions& options) const {
  return storage::read_catalog_page(parts_->net().state().snapshot, options);
}

std::map<std::string, ListOptions> Store::saved_lists() const {
  std::map<std::string, ListOptions> lists;
  for (const auto& [name, texts] : storage::read_saved_lists(parts_->net().state().snapshot)) {
    lists.emplace(name, query::options_from(texts));
  }
  return lists;
}

std::vector<std::string> Store::notes(const ListOptions& options) const {
  const auto net = parts_->net();
  if (!options.saved) return query::notes_on_controls(net, options);
  return query::notes_on_controls(net, query::with_saved_list(net.state(), options));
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
