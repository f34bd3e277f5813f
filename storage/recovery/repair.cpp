#include "storage/recovery/repair.hpp"

#include "storage/damage.hpp"
#include "storage/migration/steps.hpp"
#include "storage/recovery/folder.hpp"
#include "storage/recovery/salvage.hpp"
#include "storage/recovery/sync_mark.hpp"
#include "storage/write/writer.hpp"

#include <fstream>

namespace cairn::storage {
namespace {

namespace fs = std::filesystem;
using Access = Database::Access;

// Rebuilding a manifest moves and rewrites files, so all salvage is done on stand-ins.
void make_stand_ins(const fs::path& store, const fs::path& scratch) {
  fs::create_directories(scratch);
  std::string manifest;
  for (const auto& entry : fs::directory_iterator(store)) {
    const std::string name = entry.path().filename();
    if (!entry.is_regular_file()) continue;
    if (name.ends_with(".sst")) {
      fs::create_hard_link(entry, scratch / name);
    } else {
      fs::copy_file(entry, scratch / name);
    }
    if (name.starts_with("MANIFEST-")) manifest = std::max(manifest, name);
  }
  std::string current;
  std::getline(std::ifstream(scratch / "CURRENT"), current);
  std::error_code unusable;
  if (!current.starts_with("MANIFEST-") || !fs::exists(scratch / current, unusable))
    current = manifest;
  std::ofstream(scratch / "CURRENT") << current << '\n';
}

auto merit(const RepairReport& report) {
  const auto fewer = [](std::size_t count) { return -static_cast<std::int64_t>(count); };
  return std::tuple(report.ratings, fewer(report.placeholders.size()), fewer(report.lost_commits),
                    fewer(report.rebuilt_users.size()));
}

// Ever rougher ways in, until one loses nothing.
Salvage best_salvage(const Place& place, const fs::path& scratch,
                     const std::optional<Scale>& scale) {
  const auto mark = SyncMark::read(place.folder, place.env);
  make_stand_ins(place.folder, scratch);
  std::optional<Salvage> best;
  for (const Access access : {Access::inspect, Access::salvage, Access::rebuild}) {
    std::optional<Salvage> found;
    survives(
        [&] {
          found = salvage(std::make_shared<Database>(scratch, access, place.env), mark, scale);
        },
        [](const Error& fault) {
          if (dynamic_cast<const Spool::Failure*>(&fault) != nullptr) throw fault;
        });
    if (found &&
        (!best || found->report.complete() || merit(found->report) > merit(best->report))) {
      best = std::move(found);
      // It leaves out unreadable tables and forgets the order of imports. Sums of levels show
      // most of what that costs, but not all.
      if (access == Access::rebuild) {
        best->report.notes.emplace_back(
            "the list of tables was rebuilt, so a rating that had been replaced may have its "
            "earlier time or value");
      }
    }
    if (best && best->report.complete()) break;
  }
  if (!best) {
    if (scale)
      throw Error(ErrorKind::damaged, "nothing in the store can be read; restore a backup");
    throw Error(ErrorKind::damaged, "the store's scale is lost with its header",
                {{"if you have no backup, name the scale, as in",
                  {{"scale", "1:5"}},
                  Remedy::Operation::repair}});
  }
  return std::move(*best);
}

void migrate_copied_records(Writer& writer) {
  const auto copied = writer.cache().current();
  writer.write_records([&](RecordSink& sink) {
    for (const MigrationStep& step : migration_steps()) {
      if (step.family == Family::meta || step.family == Family::items) step.write(*copied, sink);
    }
  });
}

fs::path new_folder_for_damaged(const fs::path& store) {
  for (int number = 1;; ++number) {
    fs::path folder = store / ("damaged-" + std::to_string(number));
    if (!fs::exists(folder)) return folder;
  }
}

void move_files(const fs::path& from, const fs::path& into) {
  fs::create_directories(into);
  for (const fs::directory_entry& entry : std::vector(fs::directory_iterator(from), {})) {
    if (entry.is_regular_file() && entry.path().filename() != store_marker) {
      fs::rename(entry, into / entry.path().filename());
    }
  }
}

[[noreturn]] void throw_io(const fs::filesystem_error& failure) {
  throw Error(ErrorKind::io, std::string("cannot repair the store: ") + failure.what());
}

}  // namespace

std::shared_ptr<const State> Repair::rebuild(const std::optional<Scale>& scale,
                                             const crn::Workers& workers) try {
  const fs::path work = place_.folder / repair_stages::building;
  fs::remove_all(work);
  Salvage saved = best_salvage(place_, work / "stand-ins", scale);
  fs::remove_all(work);
  {
    Writer writer({work, place_.env}, {.scale = saved.ratings.scale()}, workers);
    writer.load(saved.ratings);
    writer.write_records([&](RecordSink& sink) {
      for (auto& [family, key, value] : saved.others) {
        sink.add(family, Operation::put, std::move(key), std::move(value));
      }
    });
    if (!saved.current_format) migrate_copied_records(writer);
  }
  report_ = std::move(saved.report);
  return inspect({work, place_.env});
} catch (const fs::filesystem_error& failure) {
  throw_io(failure);
}

RepairReport Repair::install(const WriterLock& lock) try {
  const fs::path& store = place_.folder;
  const fs::path ready = store / repair_stages::ready;
  const fs::path moving = store / repair_stages::moving;
  if (!repair_is_installing(store)) fs::rename(store / repair_stages::building, ready);
  std::ofstream(store / store_marker, std::ios::app).close();
  lock.sync();
  if (fs::exists(ready)) {
    report_.damaged_files = new_folder_for_damaged(store);
    move_files(store, report_.damaged_files);
    fs::rename(ready, moving);
    lock.sync();
  }
  move_files(moving, store);
  lock.sync();
  fs::remove_all(moving);
  return std::move(report_);
} catch (const fs::filesystem_error& failure) {
  throw_io(failure);
}

RepairReport repair_store(const Place& place, const std::optional<Scale>& scale) {
  require_store(place.folder);
  const WriterLock lock(place.folder);
  Repair repair(place);
  if (!repair_is_installing(place.folder)) {
    repair.rebuild(scale, crn::Workers(0));
    return repair.install(lock);
  }
  RepairReport report = repair.install(lock);
  report.ratings = inspect(place)->ledger.totals.ratings;
  report.notes.emplace_back("this finished an earlier repair, whose report is lost");
  return report;
}

}  // namespace cairn::storage
