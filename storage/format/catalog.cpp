#include "storage/format/catalog.hpp"

#include "storage/format/message.hpp"
#include "storage/write/checks.hpp"

#include <schema.capnp.h>

#include <algorithm>

namespace cairn::storage {
namespace {

std::string prefix_of(Shelf shelf) { return {static_cast<char>(shelf)}; }

std::string encode_bucket(const CatalogBucket& bucket) {
  // Each text has a pointer and some padding.
  constexpr std::size_t overhead = 2 * sizeof(capnp::word);
  std::size_t bytes = 0;
  for (const CatalogEntry& entry : bucket) {
    bytes += entry.item.size() + entry.title.size() + (3 * overhead);
    for (const std::string& tag : entry.tags) bytes += tag.size() + overhead;
  }
  return build_message<schema::Catalog>(bytes, [&](auto root) {
    auto entries = root.initEntries(list_size(bucket.size()));
    for (unsigned i = 0; i < entries.size(); ++i) {
      entries[i].setId(as_data(bucket[i].item));
      entries[i].setTitle(as_data(bucket[i].title));
      auto tags = entries[i].initTags(list_size(bucket[i].tags.size()));
      for (unsigned j = 0; j < tags.size(); ++j) tags.set(j, as_data(bucket[i].tags[j]));
    }
  });
}

CatalogBucket decode_bucket(std::string_view bytes) {
  CatalogBucket bucket;
  read_message<schema::Catalog>(bytes, [&](auto root) {
    for (const auto entry : root.getEntries()) {
      bucket.push_back({as_string(entry.getId()), as_string(entry.getTitle())});
      for (const auto tag : entry.getTags()) bucket.back().tags.push_back(as_string(tag));
    }
  });
  return bucket;
}

CatalogBucket read_bucket(const Snapshot& snapshot, std::string_view key) {
  std::string value;
  return snapshot.get(Family::items, key, value) ? decode_bucket(value) : CatalogBucket();
}

std::optional<CatalogEntry> find_on(const Snapshot& snapshot, Shelf shelf, std::string_view item) {
  CatalogBucket bucket = read_bucket(snapshot, keys::hashed(prefix_of(shelf), item));
  const auto found = std::ranges::find(bucket, item, &CatalogEntry::item);
  return found == bucket.end() ? std::nullopt : std::optional(std::move(*found));
}

}  // namespace

std::optional<CatalogEntry> read_entry(const Snapshot& snapshot, std::string_view item) {
  auto entry = find_on(snapshot, Shelf::described, item);
  if (!find_on(snapshot, Shelf::hidden, item)) return entry;
  if (!entry) entry = CatalogEntry{std::string(item)};
  entry->hidden = true;
  return entry;
}

std::vector<CatalogEntry> read_catalog(const Snapshot& snapshot) {
  std::map<std::string, CatalogEntry> by_id;
  scan_shelf(snapshot, Shelf::described,
             [&](const CatalogEntry& entry) { by_id.emplace(entry.item, entry); });
  scan_shelf(snapshot, Shelf::hidden, [&](const CatalogEntry& entry) {
    by_id.try_emplace(entry.item, entry).first->second.hidden = true;
  });
  std::vector<CatalogEntry> entries;
  entries.reserve(by_id.size());
  for (auto& [id, entry] : by_id) entries.push_back(std::move(entry));
  return entries;
}

bool has_descriptions(const Snapshot& snapshot) {
  return snapshot.holds(Family::items, prefix_of(Shelf::described));
}

void scan_shelf(const Snapshot& snapshot, Shelf shelf,
                const std::function<void(CatalogEntry&)>& visit) {
  snapshot.scan(Family::items, prefix_of(shelf), [&](std::string_view, std::string_view value) {
    for (CatalogEntry& entry : decode_bucket(value)) visit(entry);
  });
}

bool CatalogEdits::describe(const CatalogEntry& entry) {
  check_entry(entry);
  const bool is_blank = entry.title.empty() && entry.tags.empty();
  return set(Shelf::described, entry.item, is_blank ? nullptr : &entry);
}

bool CatalogEdits::set_hidden(std::string_view item, bool hidden) {
  check_id(Side::items, item);
  const CatalogEntry entry{std::string(item)};
  return set(Shelf::hidden, item, hidden ? &entry : nullptr);
}

bool CatalogEdits::erase(std::string_view item) {
  const bool was_described = set(Shelf::described, item, nullptr);
  return set(Shelf::hidden, item, nullptr) || was_described;
}

bool CatalogEdits::set(Shelf shelf, std::string_view item, const CatalogEntry* entry) {
  const std::string key = keys::hashed(prefix_of(shelf), item);
  const auto pending = changed_.find(key);
  CatalogBucket bucket = pending == changed_.end() ? read_bucket(*before_, key) : pending->second;
  const auto old = std::ranges::find(bucket, item, &CatalogEntry::item);
  if (old == bucket.end() ? entry == nullptr : entry != nullptr && *old == *entry) return false;
  if (old != bucket.end()) bucket.erase(old);
  if (entry != nullptr) bucket.push_back(*entry);
  changed_[key] = std::move(bucket);
  return true;
}

bool CatalogEdits::touches(Shelf shelf) const {
  const std::string prefix = prefix_of(shelf);
  const auto first = changed_.lower_bound(prefix);
  return first != changed_.end() && first->first.starts_with(prefix);
}

void CatalogEdits::encode_into(RecordSink& sink) const {
  for (const auto& [key, bucket] : changed_) {
    if (bucket.empty()) {
      sink.add(Family::items, Operation::erase, key, {});
    } else {
      sink.add(Family::items, Operation::put, key, encode_bucket(bucket));
    }
  }
}

}  // namespace cairn::storage
