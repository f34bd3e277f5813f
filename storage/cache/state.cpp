#include "storage/cache/state.hpp"

#include "storage/damage.hpp"
#include "storage/format/settings_record.hpp"

namespace cairn::storage {
namespace {

// Kernels index arrays with these, so a record that passed its checksum is still not trusted.
void check_bounds(const crn::ArcList& arcs, Number limit, const Scale& scale) {
  unsigned faults = 0;
  const auto top = static_cast<Level>(scale.levels() - 1);
  for (const Level level : arcs.levels) faults |= static_cast<Level>(level - 1) > top ? 1U : 0U;
  for (std::size_t i = 1; i < arcs.size(); ++i) {
    faults |= arcs.numbers[i] <= arcs.numbers[i - 1] ? 1U : 0U;
  }
  if (faults != 0 || (arcs.size() > 0 && arcs.numbers.back() >= limit)) {
    throw_damaged("a record holds a rating that cannot be");
  }
}

}  // namespace

std::optional<Number> State::find(Side side, std::string_view id) const {
  Names bucket;
  snapshot.read(Family::ids, keys::id_bucket(side, id), bucket);
  const auto name = std::ranges::find(bucket, id, &Name::id);
  if (name == bucket.end()) return {};
  if (name->number >= ledger.totals.limit[side])
    throw_damaged("an id has a number beyond the limit");
  return name->number;
}

const Settings& State::settings() const {
  std::call_once(settings_read_, [&] { settings_ = read_settings(snapshot); });
  return settings_;
}

Links State::read_case(Number user) const {
  Links links;
  snapshot.read(Family::cases, keys::number(user), links);
  check_bounds(links.arcs, ledger.totals.limit.items, scale);
  return links;
}

void State::read_cases(std::span<const Number> users,
                       const std::function<void(Number user, const Links&)>& visit) const {
  // Looking one case up takes about as long as scanning past this many.
  constexpr std::size_t cases_per_look_up = 8;
  if (users.size() > cases_per_look_up &&
      users.back() - users.front() < users.size() * cases_per_look_up) {
    Links links;
    const auto take = [&](std::string_view key, std::string_view value) {
      const Number user = keys::number_in(key);
      if (user != users.front()) return user < users.front();
      links.clear();
      decode(value, links);
      check_bounds(links.arcs, ledger.totals.limit.items, scale);
      visit(user, links);
      users = users.subspan(1);
      return !users.empty();
    };
    snapshot.scan_from(Family::cases, "", keys::number(users.front()), take);
  }
  for (const Number user : users) visit(user, read_case(user));
}

crn::Arcs State::read_arcs(Side side, Number number) const {
  thread_local crn::ArcList arcs;
  arcs.resize(0);
  if (side == Side::users) {
    snapshot.read(Family::cases, keys::number(number), arcs);
  } else {
    // Once the limit has fallen, empty blocks lie beyond it until RocksDB compacts them away.
    const std::size_t blocks = crn::parts_of(ledger.totals.limit.users, crn::block_size);
    snapshot.scan_from(Family::arcs, keys::number(number), "", [&](auto key, auto block) {
      decode(block, arcs);
      return keys::number_in(key, sizeof(Number)) + std::size_t{1} < blocks;
    });
  }
  check_bounds(arcs, ledger.totals.limit[opposite(side)], scale);
  return {arcs, side, scale, ledger.totals.limit.users};
}

Entities State::read_entities(Number page) const {
  Entities entities;
  snapshot.read(Family::entities, keys::number(page), entities);
  for (const Entity& entity : entities) {
    if (entity.item >= ledger.totals.limit.items || entity.y < 1 || entity.y > scale.levels()) {
      throw_damaged("a record holds an entity that cannot be");
    }
  }
  return entities;
}

crn::TallyPage State::read_tallies(Side side, Number page) const {
  crn::TallyPage tallies;
  if (side == Side::users) {
    Summaries summaries;
    snapshot.read(Family::summaries, keys::number(page), summaries);
    for (const Summary& summary : summaries) tallies.add(summary.user, summary.tally);
  } else {
    for (const Entity& entity : read_entities(page)) {
      const std::int64_t count = entity.count;
      tallies.add(entity.item, {count, count * entity.y, count * entity.y_squared});
    }
  }
  return tallies;
}

crn::NamePage State::read_names(Side side, Number page) const {
  Names stored;
  snapshot.read(Family::ids, keys::name_page(side, page), stored);
  crn::NamePage::Names names;
  for (const Name& name : stored) names[name.number % crn::NamePage::size] = name.id;
  return crn::NamePage(names);
}

}  // namespace cairn::storage
