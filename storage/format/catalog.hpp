#pragma once

#include "storage/format/id_order.hpp"
#include "storage/format/saved_lists.hpp"
#include "storage/rocks/record_sink.hpp"
#include "storage/rocks/snapshot.hpp"

#include <cairn/catalog.hpp>

#include <map>

// The catalogue's records, in the family `items`.
namespace cairn::storage {

/// An entry is stored in two parts, so that a list can find the hidden items without reading every
/// title. The value is the first byte of the part's keys.
enum class EntryPart : char { description = 'd', hidden = 'h' };

/// One part of each entry whose id has a given hash.
using CatalogBucket = std::vector<CatalogEntry>;

CatalogBucket read_bucket(const Snapshot& snapshot, EntryPart part, Number hash);
/// In rising order of hash.
void scan_buckets(const Snapshot& snapshot, EntryPart part,
                  const std::function<void(Number hash, CatalogBucket& bucket)>& visit);

/// Absent if the item has no title, tag or field. It does not say whether the item is hidden.
std::optional<CatalogEntry> read_description(const Snapshot& snapshot, std::string_view item);
std::optional<CatalogEntry> read_entry(const Snapshot& snapshot, std::string_view item);
/// In id order.
std::vector<CatalogEntry> read_catalog(const Snapshot& snapshot);
Page<CatalogEntry> read_catalog_page(const Snapshot& snapshot, const PageOptions& options);
bool has_descriptions(const Snapshot& snapshot);

/// Writes the order of ids afresh from the entries, in place of any that is stored.
void rebuild_id_order(const Snapshot& snapshot, RecordSink& sink);
/// Throws ErrorKind::damaged unless every entry can be read and the order holds exactly their ids.
void verify_catalog(const Snapshot& snapshot);

/// One commit's changes. Each call returns whether it had an effect.
class CatalogEdits {
 public:
  explicit CatalogEdits(const Snapshot& before)
      : before_(&before), order_(&before), lists_(before) {}

  bool update(const CatalogUpdate& update);
  bool set_hidden(std::string_view item, bool hidden);
  /// For an item that is forgotten, or merged `into` another.
  bool erase(std::string_view item, std::optional<std::string_view> into);
  bool save(const SavedList& list) { return lists_.save(list); }

  [[nodiscard]] bool empty() const { return changed_.empty() && lists_.empty(); }
  /// May name an item twice.
  [[nodiscard]] const std::vector<std::string>& changed_items() const { return changed_items_; }
  void encode_into(RecordSink& sink) const;

 private:
  [[nodiscard]] CatalogBucket bucket_of(EntryPart part, std::string_view item) const;
  /// Puts `entry` in the item's bucket or, without one, takes the item out.
  bool set(EntryPart part, std::string_view item, CatalogBucket bucket,
           std::optional<CatalogEntry> entry);

  const Snapshot* before_;
  std::map<std::string, CatalogBucket> changed_;
  std::vector<std::string> changed_items_;
  IdOrderEdits order_;
  SavedListEdits lists_;
};

}  // namespace cairn::storage
