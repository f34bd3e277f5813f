#include "storage/recovery/verification.hpp"

#include "storage/cache/stored_times.hpp"
#include "storage/damage.hpp"
#include "storage/format/catalog.hpp"
#include "storage/format/day_records.hpp"

#include <fmt/format.h>
#include <boost/container_hash/hash.hpp>

namespace cairn::storage {
namespace {

constexpr std::size_t most_faults = 100;

// What the cases say of one item. The hashes are sums, so order does not matter.
struct ItemEvidence {
  crn::Tally tally;
  std::size_t arcs_hash = 0;
  std::size_t entities_hash = 0;
  std::size_t days_hash = 0;
};

std::size_t mixed(Number number, Level level) {
  std::size_t hash = 0;
  boost::hash_combine(hash, (std::uint64_t{number} << 8U) | level);
  return hash;
}

std::size_t mixed(Number user, Level level, Time minute) {
  std::size_t hash = mixed(user, level);
  boost::hash_combine(hash, minute);
  return hash;
}

// The hash of a sum of tallies is the sum of their hashes.
std::size_t mixed(const crn::DayTally& tally) {
  return (mixed(tally.day, 1) * static_cast<std::size_t>(tally.count)) +
         (mixed(tally.day, 2) * static_cast<std::size_t>(tally.sum));
}

bool events_add_up(const StoredRating& held, const Scale& scale) {
  if (!held.events) return true;
  const std::vector<Event>& events = held.events->list;
  std::uint64_t total = 0;
  for (const Event& event : events) total += event.amount;
  return static_cast<double>(total) == held.value(scale) && events.back().time == held.time &&
         std::ranges::is_sorted(events, {}, &Event::time);
}

class Verifier {
 public:
  explicit Verifier(const State& state) : state_(&state), items_(state.ledger.totals.limit.items) {}

  Verification run() {
    attempt([&] { state_->snapshot.verify_checksums(); });
    attempt([&] { verify_catalog(state_->snapshot); });
    // Without every case, each comparison with them would only repeat the one fault.
    if (attempt([&] { check_cases(); })) {
      attempt([&] { check_arcs(); });
      attempt([&] { check_entities(); });
      attempt([&] { check_days(); });
      attempt([&] { check_ids(Side::users); });
      attempt([&] { check_ids(Side::items); });
      expect(found_ == state_->ledger.totals, "the totals disagree with the cases");
    }
    result_.ratings = found_.ratings;
    return std::move(result_);
  }

 private:
  template <class... Arguments>
  void expect(bool sound, fmt::format_string<Arguments...> fault, Arguments&&... arguments) {
    if (sound || result_.faults.size() >= most_faults) return;
    std::string text = fmt::format(fault, std::forward<Arguments>(arguments)...);
    if (std::ranges::count(result_.faults, text) == 0) result_.faults.push_back(std::move(text));
  }

  bool attempt(const std::function<void()>& check) {
    return survives(check, [&](const Error& fault) { expect(false, "{}", fault.what()); });
  }

  void check_cases() {
    found_.limit = state_->ledger.totals.limit;
    rated_.users.resize(found_.limit.users);
    crn::TallyPage summaries;
    for (Number user = 0; user < found_.limit.users; ++user) {
      if (user % crn::TallyPage::size == 0) {
        summaries = state_->read_tallies(Side::users, user / crn::TallyPage::size);
      }
      const Links links = state_->read_case(user);
      crn::Tally tally;
      crn::DayChanges days;
      for (std::size_t i = 0; i < links.size(); ++i) {
        const StoredRating held = links.at(i);
        ItemEvidence& item = items_[links.arcs.numbers[i]];
        tally.add(held.level);
        item.tally.add(held.level);
        item.arcs_hash += mixed(user, held.level,
                                state_->has_times_in_arcs() ? crn::minute_of(held.time) : no_time);
        tally_days(days, links.arcs.numbers[i], held);
        expect(events_add_up(held, state_->scale),
               "user number {} has a count that does not match its events", user);
        item.entities_hash += mixed(0, held.level);
        if (!std::isnan(held.given)) {
          expect(state_->scale.level_of(held.given) == held.level,
                 "user number {} has a value that does not match its level", user);
        }
      }
      for (const crn::DayTally& day : std::move(days).summed()) {
        items_[day.item].days_hash += mixed(day);
      }
      expect(summaries.at(user) == tally, "the summary of user number {} disagrees with the case",
             user);
      rated_.users[user] = tally.count > 0;
      found_.known.users += tally.count > 0 ? 1 : 0;
      found_.ratings += static_cast<std::uint64_t>(tally.count);
      found_.level_sum += static_cast<std::uint64_t>(tally.sum);
    }
    for (const ItemEvidence& item : items_) {
      rated_.items.push_back(item.tally.count > 0);
      found_.known.items += item.tally.count > 0 ? 1 : 0;
    }
  }

  void check_arcs() {
    Links links;
    state_->snapshot.scan(Family::arcs, "", [&](std::string_view key, std::string_view value) {
      const Number item = keys::number_in(key);
      links.clear();
      decode(value, links);
      if (item >= items_.size() && links.size() > 0)
        throw_damaged("there are arcs for an item beyond the limit");
      for (std::size_t i = 0; i < links.size(); ++i) {
        items_[item].arcs_hash -=
            mixed(links.arcs.numbers[i], links.arcs.levels[i], links.at(i).time);
      }
    });
    for (Number item = 0; item < items_.size(); ++item) {
      expect(items_[item].arcs_hash == 0, "the arcs of item number {} disagree with the cases",
             item);
    }
  }

  void check_entities() {
    for (Number page = 0; page < crn::parts_of(items_.size(), crn::TallyPage::size); ++page) {
      for (const Entity& entity : state_->read_entities(page)) {
        items_[entity.item].entities_hash -=
            static_cast<std::size_t>(entity.count) * mixed(0, entity.y);
        expect(entity.y_squared == entity.y * entity.y &&
                   std::abs(entity.value - state_->scale.value_of(entity.y)) <
                       state_->scale.step() / 1000,
               "an entity of item number {} has the wrong terms", entity.item);
      }
    }
    for (Number item = 0; item < items_.size(); ++item) {
      expect(items_[item].entities_hash == 0,
             "the entities of item number {} disagree with the cases", item);
    }
  }

  void check_days() {
    crn::Calendar calendar;
    DaySums sums;
    std::vector<crn::DayTally> tallies;
    state_->snapshot.scan(
        Family::entities, keys::days, [&](std::string_view key, std::string_view value) {
          if (key == keys::calendar) return;
          sums.clear();
          tallies.clear();
          decode(value, sums);
          for (const auto& [item, count, sum] : sums) {
            if (item >= items_.size()) throw_damaged("a day's record holds an item that never was");
            tallies.push_back({keys::number_in(key, keys::days.size()), item, count, sum});
            items_[item].days_hash -= mixed(tallies.back());
          }
          crn::add_to_calendar(calendar, tallies);
        });
    expect(calendar == StoredDays(*state_).calendar(), "the calendar disagrees with the days");
    for (Number item = 0; item < items_.size(); ++item) {
      expect(items_[item].days_hash == 0, "the days of item number {} disagree with the cases",
             item);
    }
  }

  void check_ids(Side side) {
    const std::string_view noun = side == Side::users ? "user" : "item";
    std::optional<crn::NamePage> page;
    for (Number number = 0; number < found_.limit[side]; ++number) {
      if (number % crn::NamePage::size == 0)
        page = state_->read_names(side, number / crn::NamePage::size);
      const std::string_view id = page->name(number);
      expect(rated_[side][number] ? state_->find(side, id) == number : id.empty(),
             "the id of {} number {} is missing or wrong", noun, number);
    }
    Names names;
    std::size_t ids = 0;
    state_->snapshot.scan(Family::ids, keys::id_buckets(side),
                          [&](std::string_view, std::string_view value) {
                            names.clear();
                            decode(value, names);
                            ids += names.size();
                          });
    expect(ids == found_.known[side], "there are {} {} ids for {} with ratings", ids, noun,
           found_.known[side]);
  }

  const State* state_;
  Verification result_;
  crn::Totals found_;
  std::vector<ItemEvidence> items_;
  crn::PerSide<std::vector<bool>> rated_;
};

}  // namespace

Verification verify_state(const State& state) { return Verifier(state).run(); }

Verification verify_store(const Place& place) {
  Verification result;
  survives([&] { result = verify_state(*open_to_read(place)); },
           [&](const Error& fault) { result.faults.emplace_back(fault.what()); });
  return result;
}

}  // namespace cairn::storage
