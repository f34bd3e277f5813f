#include "storage/rocks/database.hpp"

#include "storage/damage.hpp"
#include "storage/rocks/fenced_files.hpp"
#include "storage/rocks/manifest.hpp"
#include "storage/rocks/memory_reserve.hpp"
#include "storage/rocks/options.hpp"

#include <rocksdb/convenience.h>
#include <rocksdb/listener.h>
#include <rocksdb/wal_filter.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <system_error>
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

// RocksDB's own recovery from a full disk looks for space every five seconds, and until then
// refuses to close. The writer opens another instance instead.
class FailureListener final : public rocksdb::EventListener {
 public:
  explicit FailureListener(std::shared_ptr<std::atomic<bool>> failed)
      : failed_(std::move(failed)) {}

  void OnBackgroundError(rocksdb::BackgroundErrorReason /*reason*/,
                         rocksdb::Status* /*error*/) override {
    *failed_ = true;
  }
  void OnErrorRecoveryBegin(rocksdb::BackgroundErrorReason /*reason*/, rocksdb::Status /*error*/,
                            bool* recover) override {
    *recover = false;
  }

 private:
  std::shared_ptr<std::atomic<bool>> failed_;
};

// Keeps an object reachable for ever, so that leak checkers pass over it.
void never_destroy(std::shared_ptr<void> object) {
  static std::mutex mutex;
  static auto* const kept = new std::vector<std::shared_ptr<void>>();
  const std::lock_guard lock(mutex);
  kept->push_back(std::move(object));
}

rocksdb::Status open_db(const rocksdb::DBOptions& options, Database::Access access,
                        const std::string& folder,
                        std::vector<rocksdb::ColumnFamilyHandle*>& handles,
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
    : folder_(std::move(folder)),
      access_(access),
      files_(std::make_shared<FencedFiles>(env_or_default(env)->GetFileSystem())) {
  constexpr std::size_t replay_bytes = std::size_t{16} << 20U;
  fill_memory_reserve(replay_bytes);
  const ReserveScope reserve;
  try {
    open();
  } catch (const std::system_error& failure) {
    throw Error(ErrorKind::io, "cannot start the store's threads: " + failure.code().message());
  }
  // Registered after RocksDB's statics, so it runs before they are destroyed.
  [[maybe_unused]] static const int registered = std::atexit([] { exiting = true; });
}

void Database::open() {
  rocksdb::DBOptions options =
      database_options(envs_.emplace_back(rocksdb::NewCompositeEnv(files_)).get());
  options.listeners.push_back(std::make_shared<FailureListener>(background_failed_));
  options.create_if_missing = access_ == Access::create;
  options.create_missing_column_families = access_ == Access::create || access_ == Access::rebuild;
  if (access_ == Access::salvage) {
    options.paranoid_checks = false;
    options.skip_stats_update_on_db_open = true;
  }
  if (access_ == Access::rebuild) {
    check(rocksdb::RepairDB(folder_, options, family_descriptors()), "rebuild the manifest");
  }
  if (access_ == Access::tables) {
    static NoReplay no_replay;
    options.wal_filter = &no_replay;
  }
  rocksdb::Status status = open_db(options, access_, folder_, handles_, db_);
  if (status.IsCorruption() && access_ != Access::follow) {
    options.env = envs_.emplace_back(without_torn_manifest(*options.env)).get();
    status = open_db(options, access_, folder_, handles_, db_);
  }
  // RocksDB opens one file twice, and blames direct I/O if only the first attempt fails.
  if (status.ToString().find("Direct I/O") != std::string::npos) {
    status = rocksdb::Status::IOError("a file could not be opened");
  }
  // These come of a manifest that has lost its families, or a table that has lost its footer.
  if (status.IsInvalidArgument() || status.IsNotSupported()) {
    status = rocksdb::Status::Corruption(status.ToString());
  }
  check(status, "open the store");
  // A database opened to read does not know its own, and a store opens without the file.
  rocksdb::ReadFileToString(options.env, folder_ / "IDENTITY", &identity_).PermitUncheckedError();
  files_->acknowledge().PermitUncheckedError();  // The writer asks require_writable().
}

Database::~Database() {
  const ReserveScope reserve;
  close();
  if (exiting || interrupted_) {
    never_destroy(std::move(db_));
    for (auto& env : envs_) never_destroy(std::move(env));
    return;
  }
  for (rocksdb::ColumnFamilyHandle* family : handles_) db_->DestroyColumnFamilyHandle(family);
  db_.reset();
}

bool Database::takes_writes() const {
  return opened_to_write() && !*background_failed_ && !interrupted_ && files_->status().ok();
}

void Database::require_writable() const { check(files_->status(), "open the store"); }

void Database::retire() noexcept {
  if (!opened_to_write()) return;
  const ReserveScope reserve;
  files_->fence(rocksdb::IOStatus::IOError("it was closed or opened again meanwhile"));
  if (!exiting && !interrupted_) rocksdb::CancelAllBackgroundWork(db_.get(), /*wait=*/true);
  files_->roll_back();
}

void Database::close() noexcept {
  const ReserveScope reserve;
  if (!exiting && takes_writes()) {
    try {
      tidy_before_closing();
    } catch (...) {
      interrupted_ = true;
    }
  }
  retire();
}

void Database::change(std::string_view doing, const std::function<rocksdb::Status()>& call) {
  const ReserveScope reserve;
  rocksdb::Status status = files_->status();
  try {
    if (status.ok()) status = call();
  } catch (...) {
    interrupted_ = true;
    retire();
    throw;
  }
  if (status.ok()) return;
  retire();
  check(status, doing);
}

void Database::commit(std::string_view doing, const std::function<rocksdb::Status()>& call) {
  try {
    change(doing, call);
  } catch (const Error& fault) {
    if (files_->roll_back()) throw;
    throw Error(fault.kind(), std::string(fault.what()) +
                                  "; it could not be undone either, so it may yet appear, whole");
  }
  ++commits_;
}

void Database::write(rocksdb::WriteBatch& batch, bool sync) {
  constexpr std::size_t index_bytes_per_record = 64;
  // The memtables take a copy of the batch.
  fill_memory_reserve(batch.GetDataSize() + (batch.Count() * index_bytes_per_record));
  const ReserveScope reserve;
  commit("write to the store", [&]() -> rocksdb::Status {
    rocksdb::WriteOptions options;
    options.sync = sync;
    const rocksdb::Status status = db_->Write(options, &batch);
    return status.ok() ? files_->acknowledge() : status;
  });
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
         takes_writes() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(500us);
  }
  for (rocksdb::ColumnFamilyHandle* family : handles_) join_small_tables(*db_, family);
}

std::vector<std::uint64_t> Database::table_numbers() const {
  const ReserveScope reserve;
  std::vector<rocksdb::LiveFileMetaData> tables;
  db_->GetLiveFilesMetaData(&tables);
  std::vector<std::uint64_t> numbers(tables.size());
  std::ranges::transform(tables, numbers.begin(), &rocksdb::LiveFileMetaData::file_number);
  std::ranges::sort(numbers);
  return numbers;
}

void Database::flush() {
  fill_memory_reserve();
  change("write the store's tables", [&] { return db_->Flush({}, handles_); });
}

void Database::compact() {
  flush();
  rocksdb::CompactRangeOptions options;
  options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForce;
  for (rocksdb::ColumnFamilyHandle* family : handles_) {
    change("compact the store",
           [&] { return db_->CompactRange(options, family, nullptr, nullptr); });
  }
}

void Database::sync_log() {
  change("sync the store", [&]() -> rocksdb::Status {
    const rocksdb::Status status = db_->SyncWAL();
    return status.ok() ? files_->status() : status;
  });
}

void Database::set_paused(bool paused) {
  if (interrupted_) return;
  const ReserveScope reserve;
  check(paused ? db_->PauseBackgroundWork() : db_->ContinueBackgroundWork(), "pause the store");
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
  commit("add the new tables", [&] { return db_->IngestExternalFiles(families); });
}

}  // namespace cairn::storage
