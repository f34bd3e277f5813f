#include "storage/format/catalog.hpp"

#include "crn/cancellation.hpp"
#include "storage/format/message.hpp"

#include <schema.capnp.h>

#include <algorithm>
#include <cmath>

namespace cairn::storage {
namespace {

std::string prefix_of(EntryPart part) { return {static_cast<char>(part)}; }

std::size_t encoded_size(const CatalogBucket& bucket) {
  // Each text has a pointer and some padding.
  constexpr std::size_t overhead = 2 * sizeof(capnp::word);
  std::size_t bytes = 0;
  for (const CatalogEntry& entry : bucket) {
    bytes += entry.item.size() + entry.title.size() + (4 * overhead);
    for (const std::string& tag : entry.tags) bytes += tag.size() + overhead;
    for (const auto& [name, value] : entry.fields) {
      const std::string* const text = std::get_if<std::string>(&value);
      bytes += name.size() + (text == nullptr ? 0 : text->size()) + (3 * overhead);
    }
  }
  return bytes;
}

void encode_entry(const CatalogEntry& entry, schema::Catalog::Entry::Builder stored) {
  stored.setId(as_data(entry.item));
  stored.setTitle(as_data(entry.title));
  auto tags = stored.initTags(list_size(entry.tags.size()));
  for (unsigned i = 0; i < tags.size(); ++i) tags.set(i, as_data(entry.tags[i]));
  if (entry.fields.empty()) return;
  auto fields = stored.initFields(list_size(entry.fields.size()));
  for (unsigned i = 0; const auto& [name, value] : entry.fields) {
    auto field = fields[i++];
    field.setName(as_data(name));
    if (const double* const number = std::get_if<double>(&value)) {
      field.setNumber(*number);
    } else {
      field.setText(as_data(std::get<std::string>(value)));
    }
  }
}

std::string encode_bucket(const CatalogBucket& bucket) {
  return build_message<schema::Catalog>(encoded_size(bucket), [&](auto root) {
    auto entries = root.initEntries(list_size(bucket.size()));
    for (unsigned i = 0; i < entries.size(); ++i) encode_entry(bucket[i], entries[i]);
  });
}

CatalogEntry decode_entry(schema::Catalog::Entry::Reader stored) {
  CatalogEntry entry{as_string(stored.getId()), as_string(stored.getTitle())};
  for (const auto tag : stored.getTags()) entry.tags.push_back(as_string(tag));
  for (const auto field : stored.getFields()) {
    if (!std::isfinite(field.getNumber())) throw_damaged("a field holds a number that cannot be");
    entry.fields.emplace_hint(entry.fields.end(), as_string(field.getName()),
                              field.getText().size() > 0 ? FieldValue(as_string(field.getText()))
                                                         : FieldValue(field.getNumber()));
  }
  return entry;
}

CatalogBucket decode_bucket(std::string_view bytes) {
  CatalogBucket bucket;
  read_message<schema::Catalog>(bytes, [&](auto root) {
    for (const auto entry : root.getEntries()) bucket.push_back(decode_entry(entry));
  });
  return bucket;
}

auto find_in(auto& bucket, std::string_view item) {
  return std::ranges::find(bucket, item, &CatalogEntry::item);
}

std::optional<CatalogEntry> read_part(const Snapshot& snapshot, EntryPart part,
                                      std::string_view item) {
  CatalogBucket bucket = read_bucket(snapshot, part, keys::hash_of(item));
  const auto found = find_in(bucket, item);
  return found == bucket.end() ? std::nullopt : std::optional(std::move(*found));
}

std::vector<std::string> sorted_ids(const Snapshot& snapshot) {
  std::vector<std::string> ids;
  for (const EntryPart part : {EntryPart::description, EntryPart::hidden}) {
    scan_buckets(snapshot, part, [&](Number, CatalogBucket& bucket) {
      for (CatalogEntry& entry : bucket) ids.push_back(std::move(entry.item));
    });
  }
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  return ids;
}

}  // namespace

CatalogBucket read_bucket(const Snapshot& snapshot, EntryPart part, Number hash) {
  std::string value;
  const bool exists = snapshot.get(Family::items, prefix_of(part) + keys::number(hash), value);
  return exists ? decode_bucket(value) : CatalogBucket();
}

void scan_buckets(const Snapshot& snapshot, EntryPart part,
                  const std::function<void(Number, CatalogBucket&)>& visit) {
  snapshot.scan(Family::items, prefix_of(part), [&](std::string_view key, std::string_view value) {
    CatalogBucket bucket = decode_bucket(value);
    visit(keys::number_in(key, 1), bucket);
  });
}

std::optional<CatalogEntry> read_description(const Snapshot& snapshot, std::string_view item) {
  return read_part(snapshot, EntryPart::description, item);
}

std::optional<CatalogEntry> read_entry(const Snapshot& snapshot, std::string_view item) {
  auto entry = read_description(snapshot, item);
  if (!read_part(snapshot, EntryPart::hidden, item)) return entry;
  if (!entry) entry = CatalogEntry{std::string(item)};
  entry->hidden = true;
  return entry;
}

// Two scans and a sort are much quicker than looking every id up.
std::vector<CatalogEntry> read_catalog(const Snapshot& snapshot) {
  std::map<std::string, CatalogEntry> by_id;
  scan_buckets(snapshot, EntryPart::description, [&](Number, CatalogBucket& bucket) {
    for (CatalogEntry& entry : bucket) by_id[entry.item] = entry;
  });
  scan_buckets(snapshot, EntryPart::hidden, [&](Number, const CatalogBucket& bucket) {
    for (const CatalogEntry& entry : bucket) {
      by_id.try_emplace(entry.item, entry).first->second.hidden = true;
    }
  });
  std::vector<CatalogEntry> entries;
  entries.reserve(by_id.size());
  for (auto& [id, entry] : by_id) entries.push_back(std::move(entry));
  return entries;
}

Page<CatalogEntry> read_catalog_page(const Snapshot& snapshot, const PageOptions& options) {
  const Page<std::string> ids = read_id_page(snapshot, options);
  Page<CatalogEntry> page{{}, ids.total, ids.next};
  page.entries.reserve(ids.entries.size());
  for (const std::string& id : ids.entries) {
    crn::check_cancelled();
    auto entry = read_entry(snapshot, id);
    if (!entry) throw_damaged("the catalogue's order names an item that has no entry");
    page.entries.push_back(*std::move(entry));
  }
  return page;
}

bool has_descriptions(const Snapshot& snapshot) {
  return snapshot.holds(Family::items, prefix_of(EntryPart::description));
}

void rebuild_id_order(const Snapshot& snapshot, RecordSink& sink) {
  IdOrderEdits order(nullptr);
  for (const std::string& id : sorted_ids(snapshot)) order.insert(id);
  order.replace_stored(snapshot, sink);
}

void verify_catalog(const Snapshot& snapshot) {
  read_saved_lists(snapshot);
  const std::vector<std::string> ids = sorted_ids(snapshot);
  const Page<std::string> ordered = read_id_page(snapshot, {.count = SIZE_MAX});
  if (ordered.entries != ids || ordered.total != ids.size()) {
    throw_damaged("the catalogue's order disagrees with its entries");
  }
}

bool CatalogEdits::update(const CatalogUpdate& update) {
  CatalogBucket bucket = bucket_of(EntryPart::description, update.item);
  const auto old = find_in(bucket, update.item);
  std::optional entry = old == bucket.end() ? CatalogEntry{update.item} : *old;
  if (update.title) entry->title = *update.title;
  if (update.tags) entry->tags = *update.tags;
  for (const auto& [name, value] : update.fields) {
    if (value && *value != FieldValue(std::string())) {
      entry->fields[name] = *value;
    } else {
      entry->fields.erase(name);
    }
  }
  if (entry->title.empty() && entry->tags.empty() && entry->fields.empty()) entry.reset();
  return set(EntryPart::description, update.item, std::move(bucket), std::move(entry));
}

bool CatalogEdits::set_hidden(std::string_view item, bool hidden) {
  return set(EntryPart::hidden, item, bucket_of(EntryPart::hidden, item),
             hidden ? std::optional(CatalogEntry{std::string(item)}) : std::nullopt);
}

bool CatalogEdits::erase(std::string_view item, std::optional<std::string_view> into) {
  const bool was_in_a_list = lists_.forget_item(item, into);
  const bool was_described =
      set(EntryPart::description, item, bucket_of(EntryPart::description, item), {});
  return set_hidden(item, false) || was_described || was_in_a_list;
}

CatalogBucket CatalogEdits::bucket_of(EntryPart part, std::string_view item) const {
  const auto pending = changed_.find(keys::hashed(prefix_of(part), item));
  return pending == changed_.end() ? read_bucket(*before_, part, keys::hash_of(item))
                                   : pending->second;
}

bool CatalogEdits::set(EntryPart part, std::string_view item, CatalogBucket bucket,
                       std::optional<CatalogEntry> entry) {
  const auto old = find_in(bucket, item);
  const bool existed = old != bucket.end();
  if (existed ? entry == *old : !entry) return false;
  if (existed) bucket.erase(old);
  if (entry) {
    bucket.push_back(*std::move(entry));
    if (!existed) order_.insert(item);
  } else {
    const CatalogBucket other =
        bucket_of(part == EntryPart::hidden ? EntryPart::description : EntryPart::hidden, item);
    if (find_in(other, item) == other.end()) order_.erase(item);
  }
  changed_[keys::hashed(prefix_of(part), item)] = std::move(bucket);
  changed_items_.emplace_back(item);
  return true;
}

void CatalogEdits::encode_into(RecordSink& sink) const {
  for (const auto& [key, bucket] : changed_) {
    if (bucket.empty()) {
      sink.add(Family::items, Operation::erase, key, {});
    } else {
      sink.add(Family::items, Operation::put, key, encode_bucket(bucket));
    }
  }
  order_.encode_into(sink);
  lists_.encode_into(sink);
}

}  // namespace cairn::storage
