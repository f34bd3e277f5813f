#include "storage/recovery/opening.hpp"

#include "storage/damage.hpp"
#include "storage/folder_names.hpp"
#include "storage/migration/migration.hpp"
#include "storage/recovery/sync_mark.hpp"

#include <fmt/format.h>

#include <chrono>
#include <thread>

namespace cairn::storage {
namespace {

std::shared_ptr<Database> open_whole(const Place& place, Database::Access access) {
  const auto open = [&](Database::Access way) {
    return std::make_shared<Database>(place.folder, way, place.env);
  };
  if (access != Database::Access::follow) return open(access);
  // Where a table is missing or will not open, a secondary quietly does without it.
  const auto listed = open(Database::Access::tables)->table_numbers();
  auto database = open(access);
  if (database->table_numbers() != listed)
    throw_damaged("its tables are not those of its manifest");
  return database;
}

// The mark is read first, so a sound store has always reached it.
std::shared_ptr<const State> open_checked(const Place& place, Database::Access access) {
  require_store(place.folder);
  if (repair_is_installing(place.folder)) throw_damaged("a repair of it was cut short");
  const auto mark = SyncMark::read(place.folder, place.env);
  auto state = read_state(open_whole(place, access), mark ? mark->commits : 0);
  if (!mark) {
    throw_damaged(
        fmt::format("its {} file is missing or corrupt, so lost writes could go unnoticed",
                    SyncMark::file_name));
  }
  return state;
}

}  // namespace

void encode_header(RecordSink& sink, const Scale& scale) {
  for (const Family family : {Family::meta, Family::summaries}) {
    sink.add(family, Operation::put, std::string(keys::header),
             encode(Header{.scale = scale.to_string()}));
  }
}

Scale scale_of(const Header& header, const std::filesystem::path& folder) {
  if (header.format > format_version) {
    throw Error(
        ErrorKind::newer_format,
        fmt::format("'{}' has format {}, and this Cairn reads up to format {}; upgrade Cairn",
                    with_folder_names(folder), header.format, format_version));
  }
  return Scale::parse(header.scale);
}

StoredState read_stored_state(const std::shared_ptr<Database>& database, std::uint64_t marked) {
  const Snapshot snapshot(database);
  Header header;
  if (!snapshot.read(Family::meta, keys::header, header)) throw_damaged("its header is missing");
  Scale scale = scale_of(header, database->folder());
  Ledger ledger;
  Counter seen;
  snapshot.read(Family::meta, keys::ledger, ledger);
  snapshot.read(Family::meta, keys::commits_seen, seen);
  if (seen.value != ledger.commits || seen.value < marked) {
    throw_damaged(
        fmt::format("its log or manifest is cut short or corrupt, and holds {} of {} commits",
                    seen.value, std::max(marked, ledger.commits)));
  }
  return {std::make_shared<State>(database, std::move(scale), ledger), header.format};
}

std::shared_ptr<const State> read_state(const std::shared_ptr<Database>& database,
                                        std::uint64_t marked) {
  auto [state, format] = read_stored_state(database, marked);
  if (format == format_version) return state;
  return std::make_shared<State>(database, state->scale, state->ledger, migration_overlay(state));
}

std::shared_ptr<const State> inspect(const Place& place) {
  return open_checked(place, Database::Access::inspect);
}

// A writer may replace files in mid-open, so a fault only counts if the folder stood still.
std::shared_ptr<const State> open_to_read(const Place& place) {
  using std::chrono::steady_clock;
  const auto deadline = steady_clock::now() + std::chrono::seconds(20);
  for (auto access = Database::Access::follow;;) {
    const std::string before = folder_fingerprint(place.folder);
    try {
      auto state = open_checked(place, access);
      if (access == Database::Access::follow || folder_fingerprint(place.folder) == before)
        return state;
    } catch (const Error& fault) {
      if (fault.kind() != ErrorKind::damaged && fault.kind() != ErrorKind::io) throw;
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      const bool stood_still = folder_fingerprint(place.folder) == before;
      if ((stood_still && access == Database::Access::inspect) || steady_clock::now() > deadline)
        throw;
      // A secondary cannot get past the garbled tail that a power cut may leave.
      access = stood_still ? Database::Access::inspect : Database::Access::follow;
      continue;
    }
    access = Database::Access::follow;
  }
}

}  // namespace cairn::storage
