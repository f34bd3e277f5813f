// The experiment of the Case Retrieval Net text: the time to estimate a withheld rating by the
// textbook rule, flat against net, as the users grow from a tenth to all.

#include <fmt/core.h>

#include <cmath>
#include <memory>
#include <random>
#include <span>
#include <stdexcept>

#include "tools/bench/rivals/flat_scan.hpp"
#include "tools/bench/workload.hpp"

namespace cairn::bench {
namespace {

constexpr std::size_t k = 40;

struct Withheld {
  std::uint32_t user;
  std::uint32_t item;
};

/// Some tenths of the users. Those of the first tenth each have one rating withheld, so that every
/// size is asked the same questions.
class Sample {
 public:
  Sample(const Dataset& data, std::size_t tenths)
      : tenths_(tenths),
        table_{data.table().scale, data.table().item_ids},
        store_(Store::open(folder_.path(), data.settings().open_options(OpenMode::create_if_missing,
                                                                        table_.scale))) {
    std::mt19937 random(1);
    for (std::size_t user = 0; user < data.table().cases.size(); ++user) {
      if (user % 10 >= tenths) continue;
      table_.cases.push_back(data.table().cases[user]);
      if (user % 10 == 0 && withheld_.size() < data.settings().queries) withhold(random());
    }
    if (withheld_.empty()) throw std::runtime_error("too few ratings to leave one out");
    store_.load(table_.bulk());
  }

  [[nodiscard]] std::size_t tenths() const { return tenths_; }
  [[nodiscard]] const Table& table() const { return table_; }
  [[nodiscard]] const std::vector<Withheld>& withheld() const { return withheld_; }

  [[nodiscard]] double ask_cairn(Withheld pair) const {
    const Rule rule{.preset = Preset::textbook, .k = k};
    return store_.predict(table_.cases[pair.user].id, table_.item_ids[pair.item], rule).value;
  }

 private:
  /// From the latest case, unless that would empty it.
  void withhold(std::size_t draw) {
    Table::Case& row = table_.cases.back();
    if (row.items.size() < 2) return;
    const auto place = static_cast<std::ptrdiff_t>(draw % row.items.size());
    withheld_.push_back(
        {static_cast<std::uint32_t>(table_.cases.size() - 1), row.items.begin()[place]});
    row.items.erase(row.items.begin() + place);
    row.levels.erase(row.levels.begin() + place);
  }

  std::size_t tenths_;
  Table table_;
  std::vector<Withheld> withheld_;
  TempFolder folder_;
  Store store_;
};

void time_cairn(benchmark::State& state, const Sample& sample) {
  time_each(state, sample.withheld(), [&](Withheld pair) { return sample.ask_cairn(pair); });
}

void check_agreement(const Sample& sample, FlatScan& flat, Withheld pair) {
  auto peers = flat.neighbors(pair.user, k + 1, pair.item);
  if (peers.size() > k) {
    // Either of two peers tied for last place is right.
    if (peers[k - 1].similarity - peers[k].similarity < 1e-9) return;
    peers.pop_back();
  }
  if (std::abs(flat.estimate(pair.user, pair.item, peers) - sample.ask_cairn(pair)) < 1e-6) return;
  throw std::runtime_error("Cairn and the flat scan disagree on an estimate for user " +
                           sample.table().cases[pair.user].id);
}

void time_flat(benchmark::State& state, const Sample& sample) {
  FlatScan flat(sample.table());
  const auto pairs = std::span(sample.withheld()).first(flat.affordable(sample.withheld().size()));
  for (const Withheld pair : pairs) check_agreement(sample, flat, pair);
  time_each(state, pairs, [&](Withheld pair) {
    return flat.estimate(pair.user, pair.item, flat.neighbors(pair.user, k, pair.item));
  });
}

bool add_sizes() {
  // Only the latest sample is kept, as each has a store of its own.
  const auto latest = std::make_shared<std::optional<Sample>>();
  for (std::size_t tenths = 1; tenths <= 10; ++tenths) {
    for (const auto& contender : {std::pair("cairn", &time_cairn), std::pair("flat", &time_flat)}) {
      add_workload(fmt::format("leave_one_out/{}0%/{}", tenths, contender.first),
                   [=](benchmark::State& state, const Dataset& data) {
                     if (!*latest || (*latest)->tenths() != tenths) latest->emplace(data, tenths);
                     contender.second(state, **latest);
                   });
    }
  }
  return true;
}

const bool added = add_sizes();

}  // namespace
}  // namespace cairn::bench
