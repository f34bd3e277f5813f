#include "query/times/expiry.hpp"

#include "crn/cancellation.hpp"
#include "query/rules/refusals.hpp"
#include "storage/cache/stored_net.hpp"
#include "storage/write/checks.hpp"
#include "storage/write/counts.hpp"
#include "storage/write/writer.hpp"

namespace cairn::query {
namespace {

using crn::Number;
using crn::Side;

// Other writes wait for one batch at most, which takes some tens of milliseconds.
constexpr std::size_t changes_per_batch = 8192;
constexpr std::size_t most_retention_days = 100'000;
constexpr std::chrono::minutes retention_interval{10};

}  // namespace

// One state is read throughout, while the batches go to the latest. They name ratings by id and
// carry the time, so a rating that was renewed or renumbered meanwhile comes to no harm.
std::uint64_t expire(storage::Engine& engine, Time before, const Progress& progress) {
  storage::checked_time(before);
  std::uint64_t expired =
      engine.write(Batch());  // A read-only store is refused even if it is empty.
  const storage::StoredNet net(engine.cache());
  const crn::Calendar calendar = storage::StoredDays(net.state()).calendar();
  const bool may_have_older = !calendar.empty() && crn::start_of(calendar.front().day) < before;
  const Number users = may_have_older ? net.limit(Side::users) : 0;
  Batch batch;
  for (Number user = 0; user < users; ++user) {
    crn::check_cancelled();
    const storage::Links links = net.state().read_case(user);
    for (std::size_t i = 0; i < links.times.size(); ++i) {
      if (oldest_time(links.at(i)).value_or(before) >= before) continue;
      batch.expire(net.name(Side::users, user), net.name(Side::items, links.arcs.numbers[i]),
                   before);
      if (batch.changes().size() < changes_per_batch) continue;
      net.release();
      expired += engine.write(std::exchange(batch, {}));
    }
    net.release();
    if (progress && user % 1024 == 0) progress(static_cast<double>(user) / users);
  }
  if (!batch.changes().empty()) expired += engine.write(batch);
  if (progress) progress(1);
  return expired;
}

std::optional<std::size_t> retention_of(const storage::State& state) {
  storage::Counter days;
  state.snapshot.read(storage::Family::meta, storage::keys::retention, days);
  return days.value == 0 ? std::nullopt : std::optional<std::size_t>(days.value);
}

Retention::Retention(storage::Engine& engine, OpenMode mode) : engine_(&engine) {
  if (mode != OpenMode::read_only && retention_of(*engine.cache().current())) start();
}

// A program that holds the store only briefly would otherwise never get to the end of a pass.
Retention::~Retention() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  if (!is_started_ || storage::Database::process_is_exiting()) return;
  try {
    apply({});
  } catch (...) {  // NOLINT(*-empty-catch): closing cannot fail, and the next writer tries again.
  }
}

std::uint64_t Retention::set(std::optional<std::size_t> days, const Progress& progress) {
  refuse_if(days && (*days == 0 || *days > most_retention_days),
            "a retention period is from 1 to 100000 days");
  engine_->writer().write_records([&](storage::RecordSink& sink) {
    sink.add(storage::Family::meta, storage::Operation::put, std::string(storage::keys::retention),
             storage::encode(storage::Counter{days.value_or(0)}));
  });
  const std::uint64_t expired = apply(progress);
  if (days) start();
  return expired;
}

// The limit moves a whole day at a time, so that on most calls the calendar shows nothing to do.
std::uint64_t Retention::apply(const Progress& progress) {
  const auto days = retention_of(*engine_->cache().current());
  if (!days || *days > crn::today()) return 0;
  return expire(*engine_, crn::start_of(crn::today() - static_cast<crn::Day>(*days)), progress);
}

void Retention::start() {
  std::unique_lock lock(mutex_);
  if (std::exchange(is_started_, true)) return;
  lock.unlock();
  apply_after({});
}

void Retention::apply_after(Background::Clock::duration delay) {
  const std::lock_guard lock(mutex_);
  if (is_closing_) return;
  background_.schedule(delay, [this] {
    apply_after(retention_interval);
    apply({});
  });
}

}  // namespace cairn::query
