#include "storage/engine.hpp"

#include "storage/write/commit_queue.hpp"

namespace cairn::storage {
namespace {

[[noreturn]] void throw_read_only() {
  throw Error(ErrorKind::read_only, "the store was opened read-only");
}

}  // namespace

Engine::Engine(const std::filesystem::path& folder, const OpenOptions& options, rocksdb::Env* env)
    // Absolute, so that the program may change its working folder.
    : place_{folder.empty() ? folder : std::filesystem::absolute(folder), env},
      workers_(options.threads) {
  if (options.mode == OpenMode::read_only) {
    reader_cache_ = std::make_unique<NodeCache>(open_to_read(place_), options.cache_bytes);
    require_scale(reader_cache_->current()->scale, options.scale);
  } else {
    writer_ = std::make_unique<Writer>(place_, options, workers_);
    queue_ = std::make_unique<CommitQueue>(*writer_, options.queue_changes);
  }
}

Engine::~Engine() = default;

NodeCache& Engine::cache() const { return writer_ ? writer_->cache() : *reader_cache_; }

Writer& Engine::writer() const {
  if (!writer_) throw_read_only();
  return *writer_;
}

CommitQueue& Engine::queue() const {
  if (!queue_) throw_read_only();
  return *queue_;
}

std::size_t Engine::write(const Batch& batch) { return queue().write(batch); }
void Engine::submit(Batch batch, WriteHandler done) {
  queue().submit(std::move(batch), std::move(done));
}

std::optional<Error> Engine::write_fault() const {
  try {
    writer().check_writable();
    return {};
  } catch (const Error& fault) {
    return fault;
  }
}

// NOLINTBEGIN(*-member-function-const): these change the store.
LoadSummary Engine::load(StagedRatings& staged) { return writer().load(staged); }
void Engine::compact() { writer().compact(); }
// NOLINTEND(*-member-function-const)

void Engine::refresh() {
  if (writer_) return;
  const std::lock_guard lock(refreshing_);
  auto state = open_to_read(place_);
  const auto before = reader_cache_->current();
  if (state->ledger == before->ledger &&
      state->snapshot.database().identity() == before->snapshot.database().identity()) {
    return;
  }
  NodeCache::Update update(*reader_cache_, std::move(state));
  update.drop_everything();
  update.publish();
}

}  // namespace cairn::storage
