#include "storage/rocks/database.hpp"

#include "storage/damage.hpp"
#include "storage/rocks/manifest.hpp"
#include "storage/rocks/options.hpp"

#include <rocksdb/wal_filter.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>

namespace cairn::storage {
namespace {

std::atomic<bool> exiting = false;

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
  if (writable() && !still_) tidy_before_closing();
  for (rocksdb::ColumnFamilyHandle* family : handles_) db_->DestroyColumnFamilyHandle(family);
}

// Closing cancels compaction, so a run of short-lived writers would pile up tables. A failure here
// loses nothing: the log still holds every write.
void Database::tidy_before_closing() {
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

}  // namespace cairn::storage
