#include "storage/rocks/snapshot.hpp"

#include "storage/damage.hpp"
#include "storage/rocks/memory_reserve.hpp"
#include "storage/rocks/options.hpp"

namespace cairn::storage {
namespace {

// The least key above all that start with the prefix, or empty if there is none.
std::string after_prefix(std::string_view prefix) {
  std::string bound(prefix.substr(0, prefix.find_last_not_of('\xFF') + 1));
  if (!bound.empty()) bound.back() = static_cast<char>(bound.back() + 1);
  return bound;
}

Snapshot::StoppingVisitor never_stopping(const Snapshot::Visitor& visit) {
  return [&visit](std::string_view key, std::string_view value) {
    visit(key, value);
    return true;
  };
}

}  // namespace

Snapshot::Snapshot(std::shared_ptr<Database> database, std::shared_ptr<const Overlay> overlay)
    : database_(std::move(database)), overlay_(std::move(overlay)) {
  const ReserveScope reserve;
  // A database opened to read needs none: it never moves.
  if (database_->opened_to_write()) snapshot_ = database_->db_->GetSnapshot();
}

Snapshot::~Snapshot() {
  const ReserveScope reserve;
  if (snapshot_ != nullptr && !Database::process_is_exiting())
    database_->db_->ReleaseSnapshot(snapshot_);
}

bool Snapshot::get(Family family, std::string_view key, std::string& value) const {
  if (const auto* laid = overlay_ ? overlay_->seek(family, key, key) : nullptr;
      laid != nullptr && laid->first == key) {
    if (laid->second) value = *laid->second;
    return laid->second.has_value();
  }
  const ReserveScope reserve;
  rocksdb::ReadOptions options;
  options.snapshot = snapshot_;
  options.fill_cache = family != Family::entities && family != Family::summaries;  // Read once.
  const rocksdb::Status status =
      database_->db_->Get(options, database_->handle(family), key, &value);
  if (status.IsNotFound()) return false;
  check(status, "read the store");
  return true;
}

void Snapshot::scan(Family family, std::string_view prefix, const Visitor& visit) const {
  scan_from(family, prefix, prefix, never_stopping(visit));
}

void Snapshot::scan_from(Family family, std::string_view prefix, std::string_view from,
                         const StoppingVisitor& visit) const {
  const Overlay::Record* laid = overlay_ ? overlay_->seek(family, prefix, from) : nullptr;
  if (laid == nullptr) return walk(family, prefix, from, false, visit);
  bool going = true;
  const auto visit_laid = [&] {
    if (laid->second) going = visit(laid->first, *laid->second);
    laid = overlay_->seek(family, prefix, laid->first + '\0');
  };
  walk(family, prefix, from, false, [&](std::string_view key, std::string_view value) {
    bool replaced = false;
    while (going && laid != nullptr && laid->first <= key) {
      replaced = laid->first == key;
      visit_laid();
    }
    if (going && !replaced) going = visit(key, value);
    return going;
  });
  while (going && laid != nullptr) visit_laid();
}

void Snapshot::scan_stored(Family family, std::string_view prefix, const Visitor& visit) const {
  walk(family, prefix, prefix, false, never_stopping(visit));
}

bool Snapshot::scan_around_damage(Family family, std::string_view prefix,
                                  const Visitor& visit) const {
  const auto gets_through = [&](bool backwards) {
    return survives([&] { walk(family, prefix, prefix, backwards, never_stopping(visit)); },
                    [](const Error&) {});
  };
  return gets_through(false) || gets_through(true);
}

// Reading every record checks every block through descriptors that are already open, whereas
// RocksDB's own check opens tables by name, and a writer may have deleted them.
void Snapshot::verify_checksums() const {
  for (std::size_t family = 0; family < family_names.size(); ++family) {
    scan_stored(static_cast<Family>(family), "", [](std::string_view, std::string_view) {});
  }
}

bool Snapshot::holds(Family family, std::string_view prefix) const {
  bool found = false;
  scan_from(family, prefix, prefix, [&](std::string_view, std::string_view) {
    found = true;
    return false;
  });
  return found;
}

void Snapshot::walk(Family family, std::string_view prefix, std::string_view from, bool backwards,
                    const StoppingVisitor& visit) const {
  const std::string bound = after_prefix(prefix);
  const rocksdb::Slice bound_slice(bound);
  rocksdb::ReadOptions options;
  options.snapshot = snapshot_;
  options.fill_cache = false;
  if (!bound.empty()) options.iterate_upper_bound = &bound_slice;
  const ReserveScope reserve;
  const std::unique_ptr<rocksdb::Iterator> cursor(
      database_->db_->NewIterator(options, database_->handle(family)));
  const auto advance = [&] {
    if (backwards) return cursor->Prev();
    if (database_->access_ != Database::Access::rebuild) return cursor->Next();
    // A rebuilt manifest gives every imported table sequence number 0, and Next() asserts that no
    // key has that twice.
    cursor->Seek(cursor->key().ToString() + '\0');
  };
  backwards ? cursor->SeekToLast() : cursor->Seek(std::max(prefix, from));
  for (; cursor->Valid() && cursor->key().starts_with(prefix); advance()) {
    const ReserveScope callers_code(ReserveScope::Use::denied);
    if (!visit(cursor->key().ToStringView(), cursor->value().ToStringView())) break;
  }
  check(cursor->status(), "read the store");
}

}  // namespace cairn::storage
