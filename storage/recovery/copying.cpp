#include "storage/recovery/copying.hpp"

#include "storage/bulk/table_set.hpp"
#include "storage/damage.hpp"
#include "storage/format/merging.hpp"
#include "storage/recovery/sync_mark.hpp"
#include "storage/recovery/verification.hpp"
#include "storage/recovery/writer_lock.hpp"

namespace cairn::storage {
namespace {

void copy_records(const State& state, Database& database) {
  TableSet tables(database);
  for (std::size_t index = 0; index < family_names.size(); ++index) {
    const auto family = static_cast<Family>(index);
    if (holds_ratings(family) && state.ledger.totals.ratings == 0) continue;
    std::optional<TableWriter> table;
    std::size_t bytes = 0;
    state.snapshot.scan_stored(family, "", [&](std::string_view key, std::string_view value) {
      if (is_empty_record(family, key, value)) return;
      if (table && bytes > TableSet::table_bytes) {
        table->finish();
        table.reset();
        bytes = 0;
      }
      if (!table) table.emplace(database, tables.new_file(family));
      table->add(Operation::put, key, value);
      bytes += value.size();
    });
    if (table) table->finish();
  }
  tables.commit(crn::Workers(1), true);
}

}  // namespace

std::uint64_t copy_state(const State& state, const Place& destination) {
  std::error_code ignored;
  const bool existed = std::filesystem::exists(destination.folder, ignored);
  const auto refuse_store = [&] {
    if (!holds_store(destination.folder)) return;
    throw Error(
        ErrorKind::invalid_input,
        "'" + destination.folder.string() + "' already holds a store, which is never overwritten");
  };
  refuse_store();
  const WriterLock lock(destination);
  const Place& place = lock.place();
  refuse_store();
  lock.start_creating();
  try {
    const auto database =
        std::make_shared<Database>(place.folder, Database::Access::create, place.env);
    copy_records(state, *database);
    const Verification copy = verify_state(*read_state(database, state.ledger.commits));
    if (!copy.sound()) throw_damaged(copy.faults.front());
    const SyncMark mark(place.folder, place.env, state.ledger);
  } catch (...) {
    lock.abandon_creating();
    if (!existed) std::filesystem::remove(destination.folder, ignored);
    throw;
  }
  lock.finish_creating();
  return state.ledger.totals.ratings;
}

}  // namespace cairn::storage
