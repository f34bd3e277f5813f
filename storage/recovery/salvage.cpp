#include "storage/recovery/salvage.hpp"

#include "storage/damage.hpp"

#include <fmt/format.h>

#include <map>

namespace cairn::storage {
namespace {

bool readable(const std::function<void()>& read) {
  return survives(read, [](const Error&) {});
}

crn::Tally tally_of(const Links& links) {
  crn::Tally tally;
  for (const Level level : links.arcs.levels) tally.add(level);
  return tally;
}

// An id stands both in a page and in a bucket; either will do.
crn::PerSide<std::vector<std::string>> read_ids(const Snapshot& snapshot,
                                                crn::PerSide<Number> limit) {
  crn::PerSide<std::vector<std::string>> ids;
  for (const Side side : crn::both_sides) {
    ids[side].resize(limit[side]);
    const auto take = [&](std::string_view, std::string_view value) {
      Names names;
      decode(value, names);
      for (Name& name : names) {
        ids[side].resize(std::max<std::size_t>(ids[side].size(), name.number + std::size_t{1}));
        ids[side][name.number] = std::move(name.id);
      }
    };
    snapshot.scan_around_damage(Family::ids, keys::id_buckets(side), take);
    snapshot.scan_around_damage(Family::ids, keys::name_pages(side), take);
  }
  return ids;
}

class Salvager {
 public:
  Salvager(const State& state, crn::PerSide<std::vector<std::string>> ids)
      : state_(&state), ids_(std::move(ids)), salvage_{StagedRatings(state.scale)} {
    salvage_.ratings.sums = state.scale.kind() == Scale::Kind::counts;
  }

  Salvage run() {
    read_cases();
    if (!doubtful_.empty()) read_arcs();
    for (const auto& [user, doubt] : doubtful_) resolve(user, doubt);
    copy_others(Family::meta, "ingest positions and saved settings");
    copy_others(Family::items, "the catalogue");
    return std::move(salvage_);
  }

  [[nodiscard]] std::uint64_t level_sum() const { return level_sum_; }

 private:
  struct Doubt {
    std::optional<Links> own;
    std::optional<crn::Tally> summary;
    std::map<Number, Level> arcs = {};
  };

  const std::string& id(Side side, Number number) {
    std::string& id = ids_[side][number];
    if (id.empty()) {
      id = fmt::format("lost-{}-{}", side == Side::users ? "user" : "item", number);
      salvage_.report.placeholders.push_back(id);
    }
    return id;
  }

  void keep(Number user, const Links& links) {
    for (std::size_t i = 0; i < links.size(); ++i) {
      const StoredRating held = links.at(i);
      const auto add = [&](double value, Time time) {
        salvage_.ratings.add(id(Side::users, user), id(Side::items, links.arcs.numbers[i]), value,
                             time == no_time ? std::nullopt : std::optional(time));
      };
      if (held.events && salvage_.ratings.sums) {
        for (const auto& [time, amount] : held.events->list) add(static_cast<double>(amount), time);
      } else {
        add(held.value(state_->scale), held.time);
      }
      ++salvage_.report.ratings;
      level_sum_ += held.level;
    }
  }

  void read_cases() {
    std::optional<crn::TallyPage> summaries;
    for (Number user = 0; user < ids_.users.size(); ++user) {
      if (user % crn::TallyPage::size == 0) {
        summaries.reset();
        readable(
            [&] { summaries = state_->read_tallies(Side::users, user / crn::TallyPage::size); });
      }
      Doubt doubt{{}, summaries ? std::optional(summaries->at(user)) : std::nullopt};
      readable([&] { doubt.own = state_->read_case(user); });
      if (doubt.own && (!doubt.summary || doubt.summary == tally_of(*doubt.own))) {
        keep(user, *doubt.own);
      } else {
        doubtful_.emplace(user, std::move(doubt));
      }
    }
  }

  void read_arcs() {
    state_->snapshot.scan_around_damage(
        Family::arcs, "", [&](std::string_view key, std::string_view value) {
          crn::ArcList arcs;
          decode(value, arcs);
          const Number item = keys::number_in(key);
          for (std::size_t i = 0; i < arcs.size() && item < ids_.items.size(); ++i) {
            const auto doubt = doubtful_.find(arcs.numbers[i]);
            if (doubt == doubtful_.end() || arcs.levels[i] > state_->scale.levels()) continue;
            doubt->second.arcs[item] = arcs.levels[i];
          }
        });
  }

  // The case is the record of truth, unless the arcs and the summary both speak against it.
  void resolve(Number user, const Doubt& doubt) {
    const Scale& scale = state_->scale;
    const bool doubles =
        scale.kind() == Scale::Kind::counts || scale.kind() == Scale::Kind::logarithmic;
    Links rebuilt;
    for (const auto& [item, level] : doubt.arcs) {
      const StoredRating own = doubt.own ? doubt.own->find(item) : StoredRating();
      rebuilt.push_back(item, own.level == level
                                  ? own
                                  : StoredRating{doubles ? std::ldexp(scale.unit(), level - 1)
                                                         : StoredRating::on_grid,
                                                 no_time, level});
    }
    const bool by_arcs = !doubt.own || (rebuilt.size() > 0 && doubt.summary == tally_of(rebuilt));
    const Links& kept = by_arcs ? rebuilt : *doubt.own;
    keep(user, kept);
    RepairReport& report = salvage_.report;
    if (by_arcs && kept.size() > 0) report.rebuilt_users.push_back(id(Side::users, user));
    if (!doubt.summary) {
      report.notes.push_back(
          fmt::format("nothing says how many ratings '{}' had", id(Side::users, user)));
      return;
    }
    const bool summary_is_wrong = doubt.own && doubt.own->arcs == rebuilt.arcs && kept.size() > 0;
    const auto had = static_cast<std::size_t>(std::max<std::int64_t>(0, doubt.summary->count));
    if (had > kept.size() && !summary_is_wrong)
      report.lost.push_back({id(Side::users, user), had - kept.size()});
  }

  void copy_others(Family family, std::string_view what) {
    std::map<std::string, std::string> records;
    const bool whole = state_->snapshot.scan_around_damage(
        family, "",
        [&](std::string_view key, std::string_view value) { records.emplace(key, value); });
    for (const std::string_view made_afresh : {keys::header, keys::ledger, keys::commits_seen}) {
      records.erase(std::string(made_afresh));
    }
    for (auto& [key, value] : records) salvage_.others.push_back({family, key, std::move(value)});
    if (!whole) salvage_.report.notes.push_back(fmt::format("{} could not all be read", what));
  }

  const State* state_;
  crn::PerSide<std::vector<std::string>> ids_;
  std::map<Number, Doubt> doubtful_;
  Salvage salvage_;
  std::uint64_t level_sum_ = 0;
};

}  // namespace

std::optional<Salvage> salvage(const std::shared_ptr<Database>& database,
                               const std::optional<Ledger>& mark,
                               const std::optional<Scale>& scale) {
  const Snapshot snapshot(database);
  Header header;
  for (const Family family : {Family::summaries, Family::meta}) {
    readable([&] { snapshot.read(family, keys::header, header); });
  }
  if (header.scale.empty() && !scale) return {};
  Ledger ledger;
  Counter seen;
  readable([&] { snapshot.read(Family::meta, keys::ledger, ledger); });
  readable([&] { snapshot.read(Family::meta, keys::commits_seen, seen); });
  const bool has_gap = seen.value < ledger.commits;
  if (mark && mark->commits >= ledger.commits) ledger = *mark;

  auto ids = read_ids(snapshot, ledger.totals.limit);
  ledger.totals.limit = {static_cast<Number>(ids.users.size()),
                         static_cast<Number>(ids.items.size())};
  const State state(database, header.scale.empty() ? *scale : scale_of(header, database->folder()),
                    ledger);
  Salvager salvager(state, std::move(ids));
  Salvage saved = salvager.run();
  saved.current_format = !header.scale.empty() && header.format == format_version;

  RepairReport& report = saved.report;
  if (ledger.commits > 0) report.ratings_before = ledger.totals.ratings;
  if (seen.value > 0 && seen.value < ledger.commits)
    report.lost_commits = ledger.commits - seen.value;
  if (seen.value == 0) report.notes.emplace_back("ingest positions and saved settings may be lost");
  if (has_gap)
    report.notes.emplace_back("ingest positions may be ahead of the ratings that were saved");
  if (!mark)
    report.notes.emplace_back("the sync mark was lost, so nothing says whether the log was whole");
  if (report.complete() && salvager.level_sum() != ledger.totals.level_sum) {
    report.notes.emplace_back("some ratings do not have their latest values");
  }
  return saved;
}

}  // namespace cairn::storage
