#include "storage/engine.hpp"

#include "storage/bulk_load.hpp"
#include "storage/damage.hpp"
#include "storage/folder.hpp"
#include "storage/table_set.hpp"
#include "storage/transaction.hpp"

#include <fmt/format.h>

namespace cairn::storage {
namespace {

using Access = Database::Access;

std::shared_ptr<Database> create(const std::filesystem::path& folder, const WriterLock& lock,
                                 const Scale& scale) {
  lock.start_creating();
  auto database = std::make_shared<Database>(folder, Access::create, nullptr);
  RecordBatch records(*database);
  records.add(Family::meta, Operation::put, std::string(keys::header),
              encode(Header{.scale = scale.to_string()}));
  Ledger ledger;
  encode_commit(records, ledger);
  records.commit(true);
  lock.finish_creating();
  return database;
}

std::shared_ptr<const State> read_state(const std::shared_ptr<Database>& database,
                                        const std::optional<Scale>& expected) {
  const Snapshot snapshot(database);
  Header header;
  if (!snapshot.read(Family::meta, keys::header, header)) throw_damaged("its header is missing");
  if (header.format > format_version) {
    throw Error(
        ErrorKind::newer_format,
        fmt::format("'{}' has format {}, and this Cairn reads up to format {}; upgrade Cairn",
                    database->folder().string(), header.format, format_version));
  }
  if (expected && expected->to_string() != header.scale) {
    throw Error(ErrorKind::invalid_input, fmt::format("the store's scale is {}, not {}",
                                                      header.scale, expected->to_string()));
  }
  Ledger ledger;
  if (!snapshot.read(Family::meta, keys::ledger, ledger)) throw_damaged("its totals are missing");
  return std::make_shared<State>(database, Scale::parse(header.scale), ledger);
}

}  // namespace

Engine::Engine(const std::filesystem::path& folder, const OpenOptions& options)
    : workers_(options.threads), memory_(std::make_unique<WriterMemory>()) {
  if (!holds_store(folder) && (options.mode != OpenMode::create_if_missing || !options.scale)) {
    throw_no_store(folder);
  }
  if (options.mode != OpenMode::read_only) lock_ = std::make_unique<WriterLock>(folder);
  if (!holds_store(folder) && options.scale && lock_) {
    database_ = create(folder, *lock_, *options.scale);
  } else {
    database_ = std::make_shared<Database>(folder, Access::read, nullptr);
    if (lock_) {
      // Opening to write changes files, so every refusal comes first.
      read_state(database_, options.scale);
      database_ = std::make_shared<Database>(folder, Access::write, nullptr);
      TableSet::clear_leftovers(folder);
    }
  }
  cache_ = std::make_unique<NodeCache>(read_state(database_, options.scale), options.cache_bytes);
}

Engine::~Engine() = default;

std::unique_lock<std::mutex> Engine::lock_for_writing() {
  if (!lock_) throw Error(ErrorKind::read_only, "the store was opened read-only");
  return std::unique_lock(writing_);
}

std::size_t Engine::write(const Batch& batch) {
  const auto lock = lock_for_writing();
  if (memory_->bytes > cache_->budget() / 4) *memory_ = {};
  try {
    Transaction transaction(database_, *cache_, *memory_);
    const std::size_t effective = transaction.apply(batch);
    transaction.commit(true);
    return effective;
  } catch (...) {
    *memory_ = {};
    throw;
  }
}

LoadSummary Engine::load(StagedRatings& staged) {
  const auto lock = lock_for_writing();
  *memory_ = {};
  return bulk_load(database_, *cache_, staged, workers_);
}

}  // namespace cairn::storage
