#pragma once

#include "storage/rocks/record_sink.hpp"
#include "storage/rocks/snapshot.hpp"

#include <map>

// The `items` family. Hidden ids have keys of their own, so that a list need not read every title.
namespace cairn::storage {

enum class Shelf : char { described = 'd', hidden = 'h' };

/// The entries of one shelf whose ids have one hash.
using CatalogBucket = std::vector<CatalogEntry>;

std::optional<CatalogEntry> read_entry(const Snapshot& snapshot, std::string_view item);
/// In id order.
std::vector<CatalogEntry> read_catalog(const Snapshot& snapshot);
bool has_descriptions(const Snapshot& snapshot);
/// In no order. An entry holds only what that shelf knows.
void scan_shelf(const Snapshot& snapshot, Shelf shelf,
                const std::function<void(CatalogEntry&)>& visit);

/// One commit's changes. Each call returns whether it had an effect.
class CatalogEdits {
 public:
  explicit CatalogEdits(const Snapshot& before) : before_(&before) {}

  bool describe(const CatalogEntry& entry);
  bool set_hidden(std::string_view item, bool hidden);
  bool erase(std::string_view item);

  [[nodiscard]] bool empty() const { return changed_.empty(); }
  [[nodiscard]] bool touches(Shelf shelf) const;
  void encode_into(RecordSink& sink) const;

 private:
  /// Null removes the item from the shelf.
  bool set(Shelf shelf, std::string_view item, const CatalogEntry* entry);

  const Snapshot* before_;
  std::map<std::string, CatalogBucket> changed_;
};

}  // namespace cairn::storage
