#include "storage/write/writer.hpp"

#include "storage/bulk/bulk_load.hpp"
#include "storage/bulk/table_set.hpp"
#include "storage/migration/migration.hpp"
#include "storage/recovery/repair.hpp"
#include "storage/recovery/sync_mark.hpp"
#include "storage/recovery/writer_lock.hpp"
#include "storage/rocks/memory_reserve.hpp"
#include "storage/write/checks.hpp"
#include "storage/write/retry_keys.hpp"
#include "storage/write/transaction.hpp"

#include <fmt/format.h>
#include <unistd.h>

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

// Root may also use the blocks that a file system keeps back from other users.
void require_free_space(const std::filesystem::path& folder) {
  std::error_code unknown;
  const auto space = std::filesystem::space(folder, unknown);
  if (unknown || space.capacity == 0 || (::geteuid() == 0 ? space.free : space.available) > 0)
    return;
  throw_io("write in", folder, std::make_error_code(std::errc::no_space_on_device));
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

Writer::Writer(const Place& place, const OpenOptions& options, const crn::Workers& workers)
    : workers_(&workers),
      syncs_(options.durability == Durability::synced),
      memory_(std::make_unique<WriterMemory>()) {
  const bool may_create = options.mode == OpenMode::create_if_missing && options.scale;
  if (!may_create) require_store(place.folder);
  lock_ = std::make_unique<WriterLock>(place);
  if (may_create && !holds_store(lock_->place().folder)) {
    create(*options.scale);
  } else {
    // Opening to write deletes a damaged log, so every refusal comes first.
    require_scale(inspect(lock_->place())->scale, options.scale);
    TableSet::clear_leftovers(lock_->place().folder);
  }
  cache_ =
      std::make_unique<NodeCache>(database_ ? read_state(database_) : open(), options.cache_bytes);
  // Format 1 never reused a number, and the next process to open the store may only read it.
  reuse_free_numbers(cache_->current()->ledger.numbering == Ledger().numbering ? UINT64_MAX : 1);
}

// A reader may keep the database after this, so its writing has to end while the lock is held.
Writer::~Writer() {
  const ReserveScope reserve;
  if (!Database::process_is_exiting()) sync();
  try {
    lock_->require_same_files();
    database_->close();
  } catch (const std::exception&) {
    database_->retire();
  }
}

void Writer::create(const Scale& scale) {
  const Place& place = lock_->place();
  lock_->start_creating();
  database_ =
      with_own_count(std::make_shared<Database>(place.folder, Database::Access::create, place.env));
  RecordBatch records(*database_);
  encode_header(records, scale);
  Ledger ledger;
  encode_commit(records, ledger);
  records.commit(true);
  mark_ = std::make_unique<SyncMark>(place.folder, place.env, ledger);
  lock_->remember_files();
  lock_->finish_creating();
}

std::shared_ptr<const State> Writer::open() {
  const Place& place = lock_->place();
  database_ =
      with_own_count(std::make_shared<Database>(place.folder, Database::Access::write, place.env));
  database_->require_writable();
  const auto mark = SyncMark::read(place.folder, place.env);
  auto [state, format] = read_stored_state(database_, mark ? mark->commits : 0);
  if (format < format_version) {
    migrate(*database_, *state, *workers_);
    state = read_state(database_);
  }
  mark_ = std::make_unique<SyncMark>(place.folder, place.env, state->ledger);
  lock_->remember_files();
  return state;
}

void Writer::publish_afresh(std::shared_ptr<const State> state) {
  const ReserveScope reserve;
  *memory_ = {};
  NodeCache::Update update(*cache_, std::move(state));
  update.drop_everything();
  update.publish();
}

void Writer::recover() try {
  installing_ ? lock_->require_same_folder() : lock_->require_same_files();
  if (must_reopen_ || !database_->takes_writes()) {
    must_reopen_ = true;
    database_->retire();
    if (installing_) installing_->install();
    inspect(lock_->place());
    publish_afresh(open());
    installing_.reset();
    must_reopen_ = false;
  }
  failing_ = false;
} catch (...) {
  failing_ = true;
  database_->retire();
  throw;
}

void Writer::run_exclusively(bool synced, const std::function<void()>& make) {
  const std::lock_guard lock(writing_);
  recover();
  const std::uint64_t commits_before = database_->commits();
  try {
    make();
  } catch (...) {
    const ReserveScope reserve;
    *memory_ = {};
    if (database_->commits() == commits_before) throw;
    // The commit is on disk, so the write succeeded. Only the cache has to catch up.
    try {
      publish_afresh(read_state(database_));
    } catch (const std::exception&) {
      must_reopen_ = true;
    }
  }
  if (database_->commits() == commits_before) return;
  if (synced) mark_->advance(cache_->current()->ledger);
  unsynced_ = true;
}

void Writer::commit_together(std::span<Job> jobs) {
  run_exclusively(syncs_, [&] {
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
    const std::uint64_t before = cache_->current()->ledger.writes;
    commit_together(jobs);
    // A process that ends after a large write should leave little undone. But a move costs several
    // times what a removal does, so the caller waits for only a few, and the queue makes the rest.
    const std::uint64_t written = cache_->current()->ledger.writes - before;
    reuse_free_numbers(1 + (written / (64 * ratings_moved_per_commit)));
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
  if (!unsynced_ || installing_) return;
  try {
    if (!syncs_ || must_reopen_) recover();
    if (!syncs_) database_->sync_log();
    mark_->advance(cache_->current()->ledger);
    mark_->sync();
    unsynced_ = false;
  } catch (const std::exception&) {  // NOLINT(*-empty-catch): the next write meets it again.
  }
}

void Writer::check_writable() {
  std::unique_lock lock(writing_, std::try_to_lock);
  // A write that is under way may take minutes, but it has just passed this same check.
  if (!lock && failing_) lock.lock();
  if (lock) recover();
  require_free_space(lock_->place().folder);
}

LoadSummary Writer::load(StagedRatings& staged) {
  LoadSummary summary;
  if (staged.rows.size() == 0) return summary;
  run_exclusively(true, [&] {
    *memory_ = {};
    const auto state = cache_->current();
    RetryKeys keys(state->snapshot, std::time(nullptr));
    const auto write = staged.key ? std::optional(KeyedWrite::of(staged)) : std::nullopt;
    if (const auto first = write ? keys.find(*write) : std::nullopt) {
      summary = {first->at(0), first->at(1), first->at(2), first->at(3), true};
      return;
    }
    const auto remember = [&](RecordSink& sink, const LoadSummary& done) {
      summary = done;
      if (write) keys.remember(*write, {done.rows, done.added, done.replaced, done.outdated});
      keys.encode_into(sink);
    };
    bulk_load(database_, *cache_, staged, state->scale, *workers_, remember);
  });
  sync();
  return summary;
}

void Writer::write_records(const std::function<void(RecordSink&)>& encode) {
  run_exclusively(true, [&] {
    const auto state = cache_->current();
    Ledger ledger = state->ledger;
    RecordBatch records(*database_);
    encode(records);
    encode_commit(records, ledger);
    records.commit(true);
    NodeCache::Update(*cache_, std::make_shared<State>(database_, state->scale, ledger)).publish();
  });
}

void Writer::wait_for_older_states() {
  std::weak_ptr<Database> older;
  run_exclusively(false, [&] {
    const auto database = with_own_count(database_);
    const auto state = cache_->current();
    NodeCache::Update(*cache_, std::make_shared<State>(database, state->scale, state->ledger))
        .publish();
    older = std::exchange(database_, database);
  });
  for (cache_->collect(); !older.expired(); cache_->collect()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace cairn::storage
