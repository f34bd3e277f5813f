#include "crn/memory_net.hpp"

#include "crn/memory_times.hpp"

#include <unordered_map>

namespace cairn::crn {

struct MemoryNet::Nodes {
  struct OneSide {
    std::vector<std::string> ids;
    std::unordered_map<std::string_view, Number> numbers;
    std::vector<Arcs> arcs;
    std::vector<TallyPage> tallies;
    std::vector<NamePage> names;
  };

  explicit Nodes(Scale of) : scale(std::move(of)) {}

  void fill(Side side, std::vector<std::string> ids, std::span<const ArcList> lists) {
    OneSide& nodes = sides[side];
    nodes.ids = std::move(ids);
    totals.limit[side] = static_cast<Number>(lists.size());
    nodes.tallies.resize(parts_of(lists.size(), TallyPage::size));
    std::vector<NamePage::Names> names(parts_of(lists.size(), NamePage::size));
    for (Number number = 0; number < lists.size(); ++number) {
      Tally tally;
      for (const Level level : lists[number].levels) tally.add(level);
      nodes.tallies[number / TallyPage::size].add(number, tally);
      nodes.arcs.emplace_back(lists[number], side, scale, totals.limit.users);
      names[number / NamePage::size][number % NamePage::size] = nodes.ids[number];
      if (tally.count > 0) nodes.numbers.emplace(nodes.ids[number], number);
    }
    for (const auto& page : names) nodes.names.emplace_back(page);

    totals.known[side] = static_cast<Number>(nodes.numbers.size());
  }

  Scale scale;
  Totals totals;
  std::uint64_t serial = new_serial();
  PerSide<OneSide> sides;
  std::unique_ptr<MemoryTimes> times;
};

MemoryNet::MemoryNet(const Scale& scale, PerSide<std::vector<std::string>> names,
                     std::span<const ArcList> cases, std::vector<std::vector<Time>> times,
                     DayChanges corrections) {
  auto nodes = std::make_shared<Nodes>(scale);
  std::vector<ArcList> raters(names.items.size());
  for (Number user = 0; user < cases.size(); ++user) {
    for (std::size_t i = 0; i < cases[user].size(); ++i) {
      raters[cases[user].numbers[i]].push_back(user, cases[user].levels[i]);
      nodes->totals.ratings += 1;
      nodes->totals.level_sum += cases[user].levels[i];
    }
  }
  nodes->fill(Side::users, std::move(names.users), cases);
  nodes->fill(Side::items, std::move(names.items), raters);
  nodes->times = std::make_unique<MemoryTimes>(cases, std::move(times), std::move(corrections));
  nodes_ = std::move(nodes);
}

const Scale& MemoryNet::scale() const { return nodes_->scale; }
const Totals& MemoryNet::totals() const { return nodes_->totals; }
std::uint64_t MemoryNet::serial() const { return nodes_->serial; }

std::unique_ptr<Net> MemoryNet::fork() const { return std::unique_ptr<Net>(new MemoryNet(nodes_)); }

std::optional<Number> MemoryNet::find(Side side, std::string_view id) const {
  const auto& numbers = nodes_->sides[side].numbers;
  const auto found = numbers.find(id);
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

const Arcs& MemoryNet::arcs(Side side, Number number) const {
  return nodes_->sides[side].arcs[number];
}

std::vector<Time> MemoryNet::times(Number user) const { return nodes_->times->times(user); }

const History& MemoryNet::history(Number user) const { return nodes_->times->history(*this, user); }

const LatestRaters& MemoryNet::latest_raters(Number item) const {
  return nodes_->times->latest_raters(*this, item);
}

std::shared_ptr<const Activity> MemoryNet::activity(const Recency& recency) const {
  return nodes_->times->activity(*this, recency);
}

const TallyPage& MemoryNet::tally_page(Side side, Number page) const {
  return nodes_->sides[side].tallies[page];
}

const NamePage& MemoryNet::name_page(Side side, Number page) const {
  return nodes_->sides[side].names[page];
}

}  // namespace cairn::crn
