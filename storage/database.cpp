#include "storage/database.hpp"

#include "storage/damage.hpp"
#include "storage/manifest.hpp"
#include "storage/rocks.hpp"

#include <rocksdb/sst_file_writer.h>
#include <rocksdb/wal_filter.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>

namespace cairn::storage {
namespace {

std::atomic<bool> exiting = false;

template <class Target, class... Handle>
rocksdb::Status apply(Target& target, Operation operation, std::string_view key,
                      std::string_view value, Handle... handle) {
  if (operation == Operation::put) return target.Put(handle..., key, value);
  if (operation == Operation::merge) return target.Merge(handle..., key, value);
  return target.Delete(handle..., key);
}

class NoReplay final : public rocksdb::WalFilter {
 public:
  [[nodiscard]] const char* Name() const override { return "cairn.no-replay"; }
  WalProcessingOption LogRecord(const rocksdb::WriteBatch& /*batch*/,
                                rocksdb::WriteBatch* /*changed*/,
                                bool* /*was_changed*/) const override {
    return WalProcessingOption::kStopReplay;
  }
};

rocksdb::Status open(const rocksdb::DBOptions& options, Database::Access access,
                     const std::string& folder, std::vector<rocksdb::ColumnFamilyHandle*>& handles,
                     std::unique_ptr<rocksdb::DB>& opened) {
  using enum Database::Access;
  const auto families = family_descriptors();
#if ROCKSDB_MAJOR >= 10
  std::unique_ptr<rocksdb::DB> db;
#else
  rocksdb::DB* db = nullptr;
#endif
  rocksdb::Status status;
  if (access == follow) {
    // A secondary writes only its log, and there is none, so it needs no folder of its own.
    status = rocksdb::DB::OpenAsSecondary(options, folder, folder, families, &handles, &db);
  } else if (access == tables || access == inspect || access == salvage) {
    status = rocksdb::DB::OpenForReadOnly(options, folder, families, &handles, &db);
  } else {
    status = rocksdb::DB::Open(options, folder, families, &handles, &db);
  }
  opened = std::unique_ptr<rocksdb::DB>(std::move(db));  // NOLINT(*-move-const-arg)
  return status;
}

// RocksDB moves a table that overlaps no other down whole, however small, and never joins it.
void join_small_tables(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* family) {
  constexpr std::uint64_t small_bytes = 256 * 1024;
  constexpr std::size_t too_many = 4;
  rocksdb::ColumnFamilyMetaData tables;
  db.GetColumnFamilyMetaData(family, &tables);
  rocksdb::CompactionOptions options;
  options.compression = rocksdb::kDisableCompressionOption;  // That is, the family's own.
  for (const rocksdb::LevelMetaData& level : std::span(tables.levels).subspan(1)) {
    std::vector<std::string> neighbours;
    for (const rocksdb::SstFileMetaData& table : level.files) {
      if (table.size < small_bytes) {
        neighbours.push_back(table.name);
      } else if (neighbours.size() < too_many) {
        neighbours.clear();
      } else {
        break;
      }
    }
    if (neighbours.size() >= too_many) db.CompactFiles(options, family, neighbours, level.level);
  }
}

// The least key above all that start with the prefix, or empty if there is none.
std::string after_prefix(std::string_view prefix) {
  std::string bound(prefix.substr(0, prefix.find_last_not_of('\xFF') + 1));
  if (!bound.empty()) bound.back() = static_cast<char>(bound.back() + 1);
  return bound;
}

}  // namespace

bool Database::process_is_exiting() { return exiting; }

Database::Database(std::filesystem::path folder, Access access, rocksdb::Env* env)
    : folder_(std::move(folder)), access_(access) {
  rocksdb::DBOptions options = database_options(env);
  options.create_if_missing = access == Access::create;
  options.create_missing_column_families = access == Access::create || access == Access::rebuild;
  if (access == Access::salvage) {
    options.paranoid_checks = false;
    options.skip_stats_update_on_db_open = true;
  }
  if (access == Access::rebuild) {
    check(rocksdb::RepairDB(folder_, options, family_descriptors()), "rebuild the manifest");
  }
  if (access == Access::tables) {
    static NoReplay no_replay;
    options.wal_filter = &no_replay;
  }
  rocksdb::Status status = open(options, access, folder_, handles_, db_);
  if (status.IsCorruption() && access != Access::follow) {
    env_ = without_torn_manifest(*options.env);
    options.env = env_.get();
    status = open(options, access, folder_, handles_, db_);
  }
  // These come of a manifest that has lost its families, or a table that has lost its footer.
  if (status.IsInvalidArgument() || status.IsNotSupported()) throw_damaged(status.ToString());
  check(status, "open the store");
  // Registered after RocksDB's statics, so it runs before they are destroyed.
  [[maybe_unused]] static const int registered = std::atexit([] { exiting = true; });
}

Database::~Database() {
  if (exiting) {
    // NOLINTNEXTLINE(*-exception-at-new): with no memory at exit there is nothing better to do.
    static auto* const left_open = new std::vector<std::unique_ptr<rocksdb::DB>>();
    left_open->push_back(std::move(db_));
    return;
  }
  if (writable() && !still_) settle();
  for (rocksdb::ColumnFamilyHandle* family : handles_) db_->DestroyColumnFamilyHandle(family);
}

// Closing cancels compaction, so a run of short-lived writers would pile up tables. A failure here
// loses nothing: the log still holds every write.
void Database::settle() {
  using namespace std::chrono_literals;
  if (!db_->Flush({}, handles_).ok()) return;
  const auto any = [&](const std::string& property) {
    std::uint64_t value = 0;
    return db_->GetAggregatedIntProperty(property, &value) && value > 0;
  };
  const auto deadline = std::chrono::steady_clock::now() + 2s;
  while ((any(rocksdb::DB::Properties::kCompactionPending) ||
          any(rocksdb::DB::Properties::kNumRunningCompactions)) &&
         std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(500us);
  }
  for (rocksdb::ColumnFamilyHandle* family : handles_) join_small_tables(*db_, family);
}

std::vector<std::uint64_t> Database::table_numbers() const {
  std::vector<rocksdb::LiveFileMetaData> tables;
  db_->GetLiveFilesMetaData(&tables);
  std::vector<std::uint64_t> numbers(tables.size());
  std::ranges::transform(tables, numbers.begin(), &rocksdb::LiveFileMetaData::file_number);
  std::ranges::sort(numbers);
  return numbers;
}

void Database::flush() { check(db_->Flush({}, handles_), "write the store's tables"); }

void Database::compact() {
  flush();
  rocksdb::CompactRangeOptions options;
  options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForce;
  for (rocksdb::ColumnFamilyHandle* family : handles_) {
    check(db_->CompactRange(options, family, nullptr, nullptr), "compact the store");
  }
}

bool Database::sync_log() { return db_->SyncWAL().ok(); }

void Database::resume() {
  const rocksdb::Status status = db_->Resume();
  if (status.ok()) return;
  throw Error(ErrorKind::io,
              "cannot write to the store after an earlier failure (" + status.ToString() +
                  "); free space or mend the disk, then try again or reopen the store");
}

void Database::stand_still(bool still) {
  still_ = still;
  check(still ? db_->PauseBackgroundWork() : db_->ContinueBackgroundWork(), "pause the store");
}

void Database::ingest(std::span<const TableFile> files, bool first_ratings) {
  std::vector<rocksdb::IngestExternalFileArg> families;
  for (const TableFile& file : files) {
    auto family = std::ranges::find(families, handle(file.family),
                                    &rocksdb::IngestExternalFileArg::column_family);
    if (family == families.end()) {
      family = families.emplace(family);
      family->column_family = handle(file.family);
      family->options.move_files = true;
      family->options.snapshot_consistency = !first_ratings || !holds_ratings(file.family);
      // Writing it into the file would leave bytes that no checksum covers.
      family->options.write_global_seqno = false;
    }
    family->external_files.push_back(file.path);
  }
  flush();
  check(db_->IngestExternalFiles(families), "add the new tables");
}

Snapshot::Snapshot(std::shared_ptr<Database> database) : database_(std::move(database)) {
  // A database opened to read needs none: it never moves.
  if (database_->writable()) snapshot_ = database_->db_->GetSnapshot();
}

Snapshot::~Snapshot() {
  if (snapshot_ != nullptr && !exiting) database_->db_->ReleaseSnapshot(snapshot_);
}

bool Snapshot::get(Family family, std::string_view key, std::string& value) const {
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
  walk(family, prefix, false, visit);
}

bool Snapshot::scan_around_damage(Family family, std::string_view prefix,
                                  const Visitor& visit) const {
  const auto gets_through = [&](bool backwards) {
    return survives([&] { walk(family, prefix, backwards, visit); }, [](const Error&) {});
  };
  return gets_through(false) || gets_through(true);
}

// Reading every record checks every block through descriptors that are already open, whereas
// RocksDB's own check opens tables by name, and a writer may have deleted them.
void Snapshot::verify_checksums() const {
  for (std::size_t family = 0; family < family_names.size(); ++family) {
    scan(static_cast<Family>(family), "", [](std::string_view, std::string_view) {});
  }
}

bool Snapshot::holds(Family family, std::string_view prefix) const {
  bool found = false;
  walk(family, prefix, false, [&](std::string_view, std::string_view) { found = true; }, 1);
  return found;
}

void Snapshot::walk(Family family, std::string_view prefix, bool backwards, const Visitor& visit,
                    std::size_t most) const {
  const std::string bound = after_prefix(prefix);
  const rocksdb::Slice bound_slice(bound);
  rocksdb::ReadOptions options;
  options.snapshot = snapshot_;
  options.fill_cache = false;
  if (!bound.empty()) options.iterate_upper_bound = &bound_slice;
  const std::unique_ptr<rocksdb::Iterator> cursor(
      database_->db_->NewIterator(options, database_->handle(family)));
  const auto advance = [&] {
    if (backwards) return cursor->Prev();
    if (database_->access_ != Database::Access::rebuild) return cursor->Next();
    // A rebuilt manifest gives every imported table sequence number 0, and Next() asserts that no
    // key has that twice.
    cursor->Seek(cursor->key().ToString() + '\0');
  };
  backwards ? cursor->SeekToLast() : cursor->Seek(prefix);
  for (; most-- > 0 && cursor->Valid() && cursor->key().starts_with(prefix); advance()) {
    visit(cursor->key().ToStringView(), cursor->value().ToStringView());
  }
  check(cursor->status(), "read the store");
}

RecordBatch::RecordBatch(Database& database)
    : database_(&database), batch_(std::make_unique<rocksdb::WriteBatch>()) {}

RecordBatch::~RecordBatch() = default;

void RecordBatch::add(Family family, Operation operation, std::string key, std::string value) {
  check(apply(*batch_, operation, key, value, database_->handle(family)), "prepare a write");
}

void RecordBatch::commit(bool sync) {
  rocksdb::WriteOptions options;
  options.sync = sync;
  check(database_->db_->Write(options, batch_.get()), "write to the store");
}

TableWriter::TableWriter(const Database& database, const TableFile& file) {
  rocksdb::ColumnFamilyHandle* const family = database.handle(file.family);
  writer_ = std::make_unique<rocksdb::SstFileWriter>(
      rocksdb::EnvOptions(database.db_->GetDBOptions()), database.db_->GetOptions(family), family,
      /*invalidate_page_cache=*/false);
  check(writer_->Open(file.path), "write a table");
}

TableWriter::~TableWriter() = default;

void TableWriter::add(Operation operation, std::string_view key, std::string_view value) {
  check(apply(*writer_, operation, key, value), "write a table");
}

void TableWriter::finish() { check(writer_->Finish(), "write a table"); }

}  // namespace cairn::storage
