#include "query/evaluation/splitter.hpp"

#include "crn/cancellation.hpp"
#include "query/rules/refusals.hpp"
#include "storage/write/checks.hpp"
#include "storage/write/counts.hpp"

#include <map>

namespace cairn::query {
namespace {

using crn::no_time;
using storage::Links;
using storage::StoredRating;

std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31U);
}

// Appends the time of each rating that has one, and of each event of a count.
void append_times(const Links& links, std::vector<Time>& times) {
  for (std::size_t i = 0; i < links.times.size(); ++i) {
    if (links.events.empty() || !links.events[i]) {
      if (links.times[i] != no_time) times.push_back(links.times[i]);
      continue;
    }
    for (const storage::Event& event : links.events[i]->list) {
      if (event.time != no_time) times.push_back(event.time);
    }
  }
}

// The time of the last of the earliest `share` of them.
Time time_at_share(std::vector<Time>& times, double share) {
  const auto last =
      times.begin() + static_cast<std::ptrdiff_t>(static_cast<double>(times.size() - 1) * share);
  std::ranges::nth_element(times, last);
  return *last;
}

// Decides, case by case, which ratings training may not see.
class Splitter {
 public:
  Splitter(const storage::StoredNet& source, const TrialSpec& spec, Split::Kind kind)
      : source_(&source), spec_(&spec), split_(spec.split), kind_(kind) {
    for (const Side side : crn::both_sides) {
      for (Number number = 0; number < source.limit(side); ++number) {
        const std::string_view id = source.name(side, number);
        const std::uint64_t hash = hash_of(id, (2 * split_->seed) + static_cast<unsigned>(side));
        if (side == Side::users) {
          if (fraction_of(hash) >= spec.user_share) continue;
          source_users_.push_back(number);
        }
        parts_.ids[side].emplace_back(id);
        hashes_[side].push_back(hash);
      }
    }
    if (spec.last_items) return;
    if (kind_ == Split::Kind::time) find_cut_off();
    if (kind_ == Split::Kind::given) take_given();
  }

  SplitRatings run() && {
    source_->release();
    parts_.cases.resize(source_users_.size());
    parts_.times.resize(source_users_.size());
    for (Number user = 0; user < source_users_.size(); ++user) {
      const Links links = read_case(user);
      if (spec_->last_items) {
        divide_before_last(user, links);
      } else if (kind_ == Split::Kind::time) {
        divide_at(user, links, cut_off_, end_);
      } else {
        divide_by_pair(user, links);
      }
    }
    return std::move(parts_);
  }

 private:
  [[nodiscard]] Links read_case(Number user) const {
    crn::check_cancelled();
    return source_->state().read_case(source_users_[user]);
  }

  void keep(Number user, Number item, const StoredRating& rating, bool has_times) {
    parts_.cases[user].push_back(item, rating.level);
    if (has_times) parts_.times[user].push_back(rating.time);
    if (!rating.events) return;
    parts_.day_corrections.add(crn::day_of(rating.time), item, rating.level, -1);
    tally_days(parts_.day_corrections, item, rating);
  }

  void withhold(Number user, Number item, const StoredRating& rating) {
    parts_.withheld.push_back({{user, item}, measurable(rating.value(source_->scale()))});
  }

  // Training sees what has no time, and what happened up to `cut_off`. Nothing sees past `end`.
  void divide_at(Number user, const Links& links, Time cut_off, Time end) {
    for (std::size_t i = 0; i < links.size(); ++i) {
      const Number item = links.arcs.numbers[i];
      const StoredRating whole = part_between(links.at(i), earliest_time, end);
      const StoredRating earlier = part_between(whole, earliest_time, cut_off);
      if (earlier.level != 0) keep(user, item, earlier, !links.times.empty());
      if (whole.time <= cut_off) continue;
      if (earlier.level != 0) {
        parts_.repeated.emplace_back(user, item);
      } else {
        withhold(user, item, whole);
      }
    }
  }

  // Items of one time go together, or the rest of an order would give the last item away.
  void divide_before_last(Number user, const Links& links) {
    std::vector<Time> times;
    append_times(links, times);
    std::ranges::sort(times, std::greater());
    times.erase(std::unique(times.begin(), times.end()), times.end());
    const Time cut_off = times.size() < 2 ? latest_time : times[1];
    divide_at(user, links, cut_off, latest_time);
  }

  void divide_by_pair(Number user, const Links& links) {
    double least_draw = 1;
    for (const Number item : links.arcs.numbers)
      least_draw = std::min(least_draw, draw(user, item));
    for (std::size_t i = 0; i < links.size(); ++i) {
      const Number item = links.arcs.numbers[i];
      if (!withholds(user, item, links.size() > 1 ? least_draw : -1)) {
        keep(user, item, links.at(i), !links.times.empty());
      } else if (kind_ != Split::Kind::given) {
        withhold(user, item, links.at(i));
      }
    }
  }

  [[nodiscard]] double draw(Number user, Number item) const {
    return fraction_of(hashes_.users[user] ^ hashes_.items[item]);
  }

  [[nodiscard]] bool withholds(Number user, Number item, double least_draw) const {
    if (kind_ == Split::Kind::given) {
      return std::ranges::binary_search(given_, std::pair(user, item));
    }
    const double drawn = draw(user, item);
    if (kind_ == Split::Kind::folds) {
      return static_cast<std::size_t>(drawn * static_cast<double>(split_->folds)) == spec_->fold;
    }
    return kind_ == Split::Kind::leave_one_out ? drawn == least_draw : drawn < split_->share;
  }

  // Estimates are of the values that arithmetic uses, which only a continuous scale merely rounds.
  [[nodiscard]] double measurable(double given) const {
    const Scale& scale = source_->scale();
    const int level = storage::checked_level(scale, given);
    return scale.kind() == Scale::Kind::continuous ? given : scale.value_of(level);
  }

  void find_cut_off() {
    std::vector<Time> times;
    for (Number user = 0; user < source_users_.size(); ++user) append_times(read_case(user), times);
    refuse_if(times.empty(), "a split by time needs a time on some ratings, and none has one");
    end_ = time_at_share(times, 1 - spec_->ignored_share);
    cut_off_ = time_at_share(times, std::max(0.0, 1 - spec_->ignored_share - split_->share));
  }

  void take_given() {
    std::map<std::pair<std::string_view, std::string_view>, const Rating*> latest;
    for (const Rating& rating : split_->test) {
      const Rating*& kept = latest[{rating.user, rating.item}];
      if (kept == nullptr || !kept->time || !rating.time || *rating.time >= *kept->time)
        kept = &rating;
    }
    for (const auto& [key, rating] : latest) {
      const auto user = source_->find(Side::users, rating->user);
      const auto item = source_->find(Side::items, rating->item);
      parts_.withheld.push_back({{user, item}, measurable(rating->value)});
      if (user && item) given_.emplace_back(*user, *item);
    }
    std::ranges::sort(given_);
  }

  const storage::StoredNet* source_;
  const TrialSpec* spec_;
  const Split* split_;
  Split::Kind kind_;
  SplitRatings parts_;
  crn::PerSide<std::vector<std::uint64_t>> hashes_;
  std::vector<Number> source_users_;  // The store's number for each of the trial's users.
  Time cut_off_ = 0;
  Time end_ = 0;
  std::vector<std::pair<Number, Number>> given_;
};

}  // namespace

std::uint64_t hash_of(std::string_view id, std::uint64_t seed) {
  std::uint64_t hash = scrambled(seed + 1);
  for (const char byte : id) hash = scrambled(hash ^ static_cast<unsigned char>(byte)) + 1;
  return hash;
}

double fraction_of(std::uint64_t hash) {
  return static_cast<double>(scrambled(hash) >> 11U) * 0x1p-53;
}

SplitRatings split_ratings(const storage::StoredNet& source, const TrialSpec& spec,
                           Split::Kind kind) {
  return Splitter(source, spec, kind).run();
}

}  // namespace cairn::query
