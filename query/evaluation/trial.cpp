#include "query/evaluation/trial.hpp"

#include "crn/cancellation.hpp"
#include "crn/ranking.hpp"
#include "query/rules/refusals.hpp"
#include "storage/write/checks.hpp"

#include <map>

namespace cairn::query {
namespace {

using storage::Links;

std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31U);
}

std::uint64_t hash_of(std::string_view id, std::uint64_t seed) {
  std::uint64_t hash = scrambled(seed + 1);
  for (const char byte : id) hash = scrambled(hash ^ static_cast<unsigned char>(byte)) + 1;
  return hash;
}

// From 0 up to 1.
double fraction_of(std::uint64_t hash) {
  return static_cast<double>(scrambled(hash) >> 11U) * 0x1p-53;
}

struct Withheld {
  crn::PerSide<std::optional<Number>> pair;
  double value;
};

// Decides, case by case, which ratings training may not see.
class Splitter {
 public:
  Splitter(const storage::StoredNet& source, const Split& split, std::size_t fold,
           double user_share)
      : source_(&source), split_(&split), fold_(fold) {
    for (const Side side : crn::both_sides) {
      for (Number number = 0; number < source.limit(side); ++number) {
        const std::string_view id = source.name(side, number);
        const std::uint64_t hash = hash_of(id, (2 * split.seed) + static_cast<unsigned>(side));
        if (side == Side::users) {
          if (fraction_of(hash) >= user_share) continue;
          source_users_.push_back(number);
        }
        ids[side].emplace_back(id);
        hashes_[side].push_back(hash);
      }
    }
    if (split.kind == Split::Kind::time) find_cut_off();
    if (split.kind == Split::Kind::given) take_given();
  }

  void divide(Number user, crn::ArcList& kept, std::vector<Time>& times) {
    crn::check_cancelled();
    const Links links = source_->state().read_case(source_users_[user]);
    double least_draw = 1;
    for (const Number item : links.arcs.numbers)
      least_draw = std::min(least_draw, draw(user, item));
    for (std::size_t i = 0; i < links.size(); ++i) {
      const Number item = links.arcs.numbers[i];
      const storage::StoredRating held = links.at(i);
      if (!withholds(user, item, held.time, links.size() > 1 ? least_draw : -1)) {
        kept.push_back(item, held.level);
        if (!links.times.empty()) times.push_back(held.time);
      } else if (split_->kind != Split::Kind::given) {
        withheld.push_back({{user, item}, measurable(held.value(source_->scale()))});
      }
    }
  }

  crn::PerSide<std::vector<std::string>> ids;
  std::vector<Withheld> withheld;

 private:
  [[nodiscard]] double draw(Number user, Number item) const {
    return fraction_of(hashes_.users[user] ^ hashes_.items[item]);
  }

  [[nodiscard]] bool withholds(Number user, Number item, Time time, double least_draw) const {
    switch (split_->kind) {
      case Split::Kind::holdout:
        return draw(user, item) < split_->share;
      case Split::Kind::folds:
        return static_cast<std::size_t>(draw(user, item) * static_cast<double>(split_->folds)) ==
               fold_;
      case Split::Kind::leave_one_out:
        return draw(user, item) == least_draw;
      case Split::Kind::time:
        return time > cut_off_;
      case Split::Kind::given:
        break;
    }
    return std::ranges::binary_search(given_, std::pair(user, item));
  }

  // Estimates are of the values that arithmetic uses, which only a continuous scale merely rounds.
  [[nodiscard]] double measurable(double given) const {
    const Scale& scale = source_->scale();
    const int level = storage::checked_level(scale, given);
    return scale.kind() == Scale::Kind::continuous ? given : scale.value_of(level);
  }

  void find_cut_off() {
    std::vector<Time> times;
    for (Number user = 0; user < source_->limit(Side::users); ++user) {
      const Links links = source_->state().read_case(user);
      for (std::size_t i = 0; i < links.size(); ++i) times.push_back(links.at(i).time);
    }
    refuse_if(std::ranges::count(times, storage::no_time) > 0,
              "a split by time needs a time on every rating");
    const auto last_kept =
        times.begin() +
        static_cast<std::ptrdiff_t>(static_cast<double>(times.size() - 1) * (1 - split_->share));
    std::ranges::nth_element(times, last_kept);
    cut_off_ = *last_kept;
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
      withheld.push_back({{user, item}, measurable(rating->value)});
      if (user && item) given_.emplace_back(*user, *item);
    }
    std::ranges::sort(given_);
  }

  const storage::StoredNet* source_;
  const Split* split_;
  std::size_t fold_;
  crn::PerSide<std::vector<std::uint64_t>> hashes_;
  std::vector<Number> source_users_;  // The store's number for each of the trial's users.
  Time cut_off_ = 0;
  std::vector<std::pair<Number, Number>> given_;
};

void rank_items(Trial& trial) {
  const crn::Net& net = *trial.net;
  const auto raters = [&](Number item) {
    return static_cast<std::uint64_t>(net.tally(Side::items, item).count);
  };
  trial.by_raters = crn::known_in_id_order(net, Side::items);
  std::ranges::stable_sort(trial.by_raters, std::greater(), raters);
  trial.in_head.resize(net.limit(Side::items));
  std::uint64_t held = 0;
  for (const Number item : trial.by_raters) {
    trial.in_head[item] = 2 * held < net.totals().ratings;
    held += raters(item);
  }
}

}  // namespace

std::size_t trials_in(const Split& split) {
  refuse_if(!(split.share > 0 && split.share < 1), "the share to withhold must be between 0 and 1");
  refuse_if(split.folds < 2 || split.folds > 100, "folds must be from 2 to 100");
  return split.kind == Split::Kind::folds ? split.folds : 1;
}

Trial make_trial(const storage::StoredNet& source, const Split& split, std::size_t fold,
                 double user_share) {
  refuse_if(source.totals().ratings == 0, "the store has no ratings");
  Splitter splitter(source, split, fold, user_share);
  source.release();
  std::vector<crn::ArcList> cases(splitter.ids.users.size());
  std::vector<std::vector<Time>> times(cases.size());
  for (Number user = 0; user < cases.size(); ++user)
    splitter.divide(user, cases[user], times[user]);

  Trial trial;
  trial.net = std::make_unique<crn::MemoryNet>(source.scale(), std::move(splitter.ids), cases,
                                               std::move(times));
  refuse_if(trial.net->totals().ratings == 0, "the split leaves no ratings to learn from");
  std::map<Number, Trial::Asker> askers;
  for (auto [pair, value] : splitter.withheld) {
    for (const Side side : crn::both_sides) {
      if (pair[side] && trial.net->tally(side, *pair[side]).count == 0) pair[side].reset();
    }
    trial.pairs.push_back(pair);
    trial.values.push_back(value);
    if (!pair.users) continue;
    Trial::Asker& asker = askers[*pair.users];
    asker.user = *pair.users;
    if (pair.items) asker.items.push_back(*pair.items);
    asker.unknown_items += pair.items ? 0U : 1U;
  }
  for (auto& [user, asker] : askers) {
    std::ranges::sort(asker.items);
    trial.askers.push_back(std::move(asker));
  }
  rank_items(trial);
  return trial;
}

bool Trial::thin(std::size_t most_askers, std::size_t most_pairs) {
  const std::size_t before = askers.size() + pairs.size();
  const auto lot = [&](Side side, std::optional<Number> number) {
    return number ? hash_of(net->name(side, *number), 0) : 0;
  };
  const auto survives = [](std::uint64_t hash, std::size_t most, std::size_t of) {
    return static_cast<double>(scrambled(hash)) * 0x1p-64 * static_cast<double>(of) <
           static_cast<double>(most);
  };
  std::erase_if(askers, [&, of = askers.size()](const Asker& asker) {
    return !survives(lot(Side::users, asker.user), most_askers, of);
  });
  std::size_t kept = 0;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (!survives((3 * lot(Side::users, pairs[i].users)) + lot(Side::items, pairs[i].items),
                  most_pairs, pairs.size()))
      continue;
    pairs[kept] = pairs[i];
    values[kept++] = values[i];
  }
  pairs.resize(kept);
  values.resize(kept);
  return askers.size() + pairs.size() < before;
}

}  // namespace cairn::query
