#include "storage/write/writer.hpp"

#include "storage/bulk/bulk_load.hpp"
#include "storage/bulk/table_set.hpp"
#include "storage/migration/migration.hpp"
#include "storage/recovery/folder.hpp"
#include "storage/recovery/repair.hpp"
#include "storage/recovery/sync_mark.hpp"
#include "storage/write/checks.hpp"
#include "storage/write/retry_keys.hpp"
#include "storage/write/transaction.hpp"

#include <fmt/format.h>

#include <ctime>
#include <thread>

namespace cairn::storage {
namespace {

// The same database under a count of its own, which tells when the states made with it have gone.
std::shared_ptr<Database> with_own_count(const std::shared_ptr<Database>& database) {
  auto owner = database->shared_from_this();
  Database* const lent = owner.get();
  return {std::make_shared<std::shared_ptr<Database>>(std::move(owner)), lent};
}

void require_open(const std::shared_ptr<Database>& database) {
  if (!database) throw Error(ErrorKind::io, "a repair did not finish; open the store again");
}

std::size_t apply_once(Transaction& transaction, RetryKeys& keys, const Batch& batch) {
  if (!batch.key()) return transaction.apply(batch);
  const KeyedWrite write = KeyedWrite::of(batch);
  if (const auto first = keys.find(write)) return first->at(0);
  const std::size_t effective = transaction.apply(batch);
  keys.remember(write, {effective});
  return effective;
}

}  // namespace

void require_scale(const Scale& stored, const std::optional<Scale>& expected) {
  if (expected && expected->to_string() != stored.to_string()) {
    throw Error(
        ErrorKind::invalid_input,
        fmt::format("the store's scale is {}, not {}", stored.to_string(), expected->to_string()),
        {{"to change it", {{"scale", expected->to_string()}}, Remedy::Operation::rescale}});
  }
}

Writer::Writer(Place place, const OpenOptions& options, const crn::Workers& workers)
    : place_(std::move(place)),
      workers_(&workers),
      syncs_(options.durability == Durability::synced),
      memory_(std::make_unique<WriterMemory>()) {
  const bool may_create = options.mode == OpenMode::create_if_missing && options.scale;
  if (!may_create) require_store(place_.folder);
  lock_ = std::make_unique<WriterLock>(place_.folder);
  if (may_create && !holds_store(place_.folder)) {
    create(*options.scale);
  } else {
    // Opening to write deletes a damaged log, so every refusal comes first.
    require_scale(inspect(place_)->scale, options.scale);
    TableSet::clear_leftovers(place_.folder);
  }
  cache_ =
      std::make_unique<NodeCache>(database_ ? read_state(database_) : open(), options.cache_bytes);
}

Writer::~Writer() {
  if (!Database::process_is_exiting()) sync();
}

void Writer::create(const Scale& scale) {
  lock_->start_creating();
  database_ = with_own_count(
      std::make_shared<Database>(place_.folder, Database::Access::create, place_.env));
  RecordBatch records(*database_);
  encode_header(records, scale);
  Ledger ledger;
  encode_commit(records, ledger);
  records.commit(true);
  mark_ = std::make_unique<SyncMark>(place_.folder, place_.env, ledger);
  lock_->finish_creating();
}

std::shared_ptr<const State> Writer::open() {
  database_ = with_own_count(
      std::make_shared<Database>(place_.folder, Database::Access::write, place_.env));
  const auto mark = SyncMark::read(place_.folder, place_.env);
  auto [state, format] = read_stored_state(database_, mark ? mark->commits : 0);
  if (format < format_version) {
    migrate(*database_, *state, *workers_);
    state = read_state(database_);
  }
  mark_ = std::make_unique<SyncMark>(place_.folder, place_.env, state->ledger);
  return state;
}

void Writer::change(bool synced, const std::function<void()>& make) {
  const std::lock_guard lock(writing_);
  require_open(database_);
  try {
    if (failed_) database_->resume();
    failed_ = false;
    make();
  } catch (const Error& fault) {
    failed_ = fault.kind() == ErrorKind::io;
    *memory_ = {};
    throw;
  } catch (...) {
    *memory_ = {};
    throw;
  }
  if (synced) mark_->advance(cache_->current()->ledger);
  unsynced_ = true;
}

void Writer::commit_together(std::span<Job> jobs) {
  change(syncs_, [&] {
    memory_->trim(cache_->budget() / 4);
    Transaction transaction(database_, *cache_, *memory_);
    const auto state = cache_->current();
    RetryKeys keys(state->snapshot, std::time(nullptr));
    for (Job& job : jobs) {
      check_batch(state->scale, *job.batch);
      job.effective = apply_once(transaction, keys, *job.batch);
    }
    if (!keys.changed()) return transaction.commit(syncs_);
    transaction.commit(syncs_, [&](RecordSink& sink) { keys.encode_into(sink); });
  });
}

std::exception_ptr Writer::commit(std::span<Job> jobs) noexcept {
  bool refused = false;
  std::exception_ptr fault;
  try {
    commit_together(jobs);
    return nullptr;
  } catch (const Error& error) {
    refused = error.kind() == ErrorKind::invalid_input;
    fault = std::current_exception();
  } catch (...) {
    fault = std::current_exception();
  }
  if (refused && jobs.size() > 1) {
    fault = commit(jobs.first(jobs.size() / 2));
    jobs = jobs.subspan(jobs.size() / 2);
    if (!fault) return commit(jobs);
    refused = false;
  }
  for (Job& job : jobs) job = {job.batch, fault};
  return refused ? nullptr : fault;
}

void Writer::sync() noexcept {
  const std::lock_guard lock(writing_);
  if (!unsynced_ || !database_ || (!syncs_ && !database_->sync_log())) return;
  mark_->advance(cache_->current()->ledger);
  mark_->sync();
  unsynced_ = false;
}

void Writer::check_writable() {
  const std::unique_lock lock(writing_, std::try_to_lock);
  if (!lock) return;
  require_open(database_);
  if (failed_) database_->resume();
  failed_ = false;
}

LoadSummary Writer::load(StagedRatings& staged) {
  LoadSummary summary;
  if (staged.rows.size() == 0) return summary;
  change(true, [&] {
    *memory_ = {};
    const auto state = cache_->current();
    RetryKeys keys(state->snapshot, std::time(nullptr));
    const auto write = staged.key ? std::optional(KeyedWrite::of(staged)) : std::nullopt;
    if (const auto first = write ? keys.find(*write) : std::nullopt) {
      summary = {first->at(0), first->at(1), first->at(2), first->at(3), true};
      return;
    }
    const auto remember = [&](RecordSink& sink, const LoadSummary& done) {
      if (write) keys.remember(*write, {done.rows, done.added, done.replaced, done.outdated});
      keys.encode_into(sink);
    };
    summary = bulk_load(database_, *cache_, staged, state->scale, *workers_, remember);
  });
  sync();
  return summary;
}

void Writer::write_records(const std::function<void(RecordSink&)>& encode) {
  change(true, [&] {
    const auto state = cache_->current();
    Ledger ledger = state->ledger;
    RecordBatch records(*database_);
    encode(records);
    encode_commit(records, ledger);
    records.commit(true);
    NodeCache::Update(*cache_, std::make_shared<State>(database_, state->scale, ledger)).publish();
  });
}

void Writer::rescale(const Scale& scale) {
  change(true, [&] {
    *memory_ = {};
    StagedRatings staged = restaged(StoredNet(*cache_), scale);
    bulk_load(database_, *cache_, staged, scale, *workers_);
  });
  sync();
}

void Writer::wait_until_unused(const std::weak_ptr<Database>& database) {
  for (cache_->collect(); !database.expired(); cache_->collect()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void Writer::drop_expired_keys() {
  constexpr std::size_t keys_per_commit = 10'000;
  for (bool more = true; more;) {
    change(syncs_, [&] {
      const auto state = cache_->current();
      RetryKeys keys(state->snapshot, std::time(nullptr));
      keys.drop_oldest(keys_per_commit);
      more = keys.changed();
      if (!more) return;
      Transaction(database_, *cache_, *memory_).commit(syncs_, [&](RecordSink& sink) {
        keys.encode_into(sink);
      });
    });
  }
}

// RocksDB keeps whatever a snapshot can still see, so older states must be gone first.
void Writer::compact() {
  const std::lock_guard upkeep(upkeep_);
  drop_expired_keys();
  std::weak_ptr<Database> older;
  change(false, [&] {
    older = database_;
    database_ = with_own_count(database_);
    const auto state = cache_->current();
    NodeCache::Update(*cache_, std::make_shared<State>(database_, state->scale, state->ledger))
        .publish();
  });
  wait_until_unused(older);
  database_->compact();
}

// While the files change places, queries are answered from the repaired ones, opened to read.
RepairReport Writer::repair() {
  const std::scoped_lock lock(upkeep_, writing_);
  const auto publish = [&](std::shared_ptr<const State> state) {
    NodeCache::Update update(*cache_, std::move(state));
    update.drop_everything();
    update.publish();
  };
  require_open(database_);
  database_->stand_still(true);
  Repair repair(place_);
  try {
    publish(repair.rebuild(cache_->current()->scale, *workers_));
  } catch (...) {
    database_->stand_still(false);
    throw;
  }
  const std::weak_ptr<Database> damaged = database_->weak_from_this();
  database_.reset();
  *memory_ = {};
  wait_until_unused(damaged);
  RepairReport report = repair.install(*lock_);
  publish(open());
  failed_ = false;
  return report;
}

}  // namespace cairn::storage
