#include "storage/recovery/repair.hpp"

#include "storage/damage.hpp"
#include "storage/folder_names.hpp"
#include "storage/migration/steps.hpp"
#include "storage/recovery/salvage.hpp"
#include "storage/recovery/sync_mark.hpp"
#include "storage/recovery/writer_lock.hpp"
#include "storage/rocks/options.hpp"
#include "storage/write/writer.hpp"

#include <fmt/ranges.h>

namespace cairn::storage {
namespace {

namespace fs = std::filesystem;
using Access = Database::Access;

constexpr std::string_view damaged_prefix = "damaged-";
constexpr std::string_view nothing_lost_marker = "NOTHING-LOST";

// Rebuilding a manifest moves and rewrites files, so all salvage is done on stand-ins.
void make_stand_ins(const fs::path& store, const fs::path& scratch) {
  fs::create_directories(scratch);
  std::string manifest;
  for (const fs::path& entry : entries_of(store)) {
    const std::string name = entry.filename();
    if (!fs::is_regular_file(entry)) continue;
    if (name.ends_with(".sst")) {
      fs::create_hard_link(entry, scratch / name);
    } else {
      fs::copy_file(entry, scratch / name);
    }
    if (name.starts_with("MANIFEST-")) manifest = std::max(manifest, name);
  }
  std::string current;
  const std::string current_file = scratch / "CURRENT";
  if (fs::exists(current_file)) {
    check(rocksdb::ReadFileToString(rocksdb::Env::Default(), current_file, &current),
          "read the store");
    current.resize(std::min(current.find('\n'), current.size()));
  }
  std::error_code unusable;
  if (!current.starts_with("MANIFEST-") || !fs::exists(scratch / current, unusable))
    current = manifest;
  check(rocksdb::WriteStringToFile(rocksdb::Env::Default(), current + '\n', current_file),
        "repair the store");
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

std::string new_name_for_damaged(const fs::path& store) {
  for (int number = 1;; ++number) {
    std::string name = std::string(damaged_prefix) + std::to_string(number);
    if (!fs::exists(store / name)) return name;
  }
}

void move_files(const Place& place, const fs::path& from, const fs::path& into) {
  fs::create_directories(place.folder / into);
  for (const fs::path& entry : entries_of(place.folder / from)) {
    if (fs::is_regular_file(entry) && entry.filename() != store_marker) {
      place.rename(from / entry.filename(), into / entry.filename());
    }
  }
  place.sync(into);
  place.sync(from);
}

}  // namespace

void Repair::rebuild(const std::optional<Scale>& scale, const crn::Workers& workers) try {
  const fs::path work = place_.folder / repair_stages::building;
  remove_tree(work);
  Salvage saved = best_salvage(place_, work / "stand-ins", scale);
  remove_tree(work);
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
  inspect({work, place_.env});
  report_ = std::move(saved.report);
} catch (const fs::filesystem_error& failure) {
  throw_io("repair", failure.path1(), failure.code());
}

RepairReport Repair::install() try {
  using namespace repair_stages;  // NOLINT(*-using-namespace)
  const fs::path& store = place_.folder;
  if (!fs::exists(store / store_marker)) place_.touch(store_marker);
  if (!repair_is_installing(store) && fs::exists(store / building)) place_.rename(building, ready);
  place_.sync();
  if (fs::exists(store / ready)) {
    if (report_.damaged_files.empty()) {
      report_.damaged_files = fs::path(with_folder_names(store)) / new_name_for_damaged(store);
    }
    const fs::path damaged = report_.damaged_files.filename();
    move_files(place_, {}, damaged);
    if (report_.complete()) place_.touch(damaged / nothing_lost_marker);
    place_.rename(ready, moving);
    place_.sync();
  }
  if (fs::exists(store / moving)) {
    move_files(place_, moving, {});
    remove_tree(store / moving);
    place_.sync();
  }
  return report_;
} catch (const fs::filesystem_error& failure) {
  throw_io("repair", failure.path1(), failure.code());
}

RepairReport repair_store(const Place& place, const std::optional<Scale>& scale) {
  require_store(place.folder);
  const WriterLock lock(place);
  Repair repair(lock.place());
  const bool resumes = repair_is_installing(lock.place().folder);
  if (!resumes) repair.rebuild(scale, crn::Workers(0));
  RepairReport report = repair.install();
  if (!report.damaged_files.empty()) {
    report.damaged_files = place.folder / report.damaged_files.filename();
  }
  if (resumes) {
    report.ratings = inspect(lock.place())->ledger.totals.ratings;
    report.notes.emplace_back("this finished an earlier repair, whose report is lost");
  }
  return report;
}

void erase_repaired_files(const Place& place) try {
  std::vector<std::string> kept;
  for (const fs::path& entry : entries_of(place.folder)) {
    const std::string name = entry.filename();
    const bool damaged = name.starts_with(damaged_prefix) && fs::is_directory(entry);
    if (name == repair_stages::building || (damaged && fs::exists(entry / nothing_lost_marker))) {
      remove_tree(entry);
    } else if (damaged) {
      kept.push_back("'" + with_folder_names(entry) + "'");
    }
  }
  if (kept.empty()) return;
  std::ranges::sort(kept);
  throw Error(ErrorKind::io,
              fmt::format("the store is compacted, but forgotten ids may remain in the files that "
                          "a repair could not read whole; move or delete {}",
                          fmt::join(kept, " and ")));
} catch (const fs::filesystem_error& failure) {
  throw_io("delete", failure.path1(), failure.code());
}

}  // namespace cairn::storage
