// Questions about an item: the 10 most similar items, and its 10 likeliest users.

#include <random>

#include "tools/bench/rules.hpp"
#include "tools/bench/workload.hpp"

namespace cairn::bench {
namespace {

/// One from each target's profile, so that popular items are asked about more.
std::vector<std::string> items_of(const Dataset& data) {
  std::mt19937 random(1);
  std::vector<std::string> ids;
  for (const std::uint32_t target : data.targets()) {
    const auto& items = data.table().cases[target].items;
    ids.push_back(data.table().item_ids[items[random() % items.size()]]);
  }
  return ids;
}

template <class Question>
Workload asking(Question question, Rule rule) {
  return [=](benchmark::State& state, const Dataset& data) {
    time_each(state, items_of(data), [&](const std::string& item) {
      return std::invoke(question, data.store(), item, ListOptions{.rule = rule});
    });
  };
}

bool add_all() {
  using enum Similarity;
  add_workload("similar/cairn", asking(&Store::similar, {}));
  for (const auto& [name, rule] :
       std::vector<NamedRule>{{"pearson", {.similarity = pearson}},
                              {"adjusted_cosine", {.similarity = adjusted_cosine}},
                              {"residual", {.similarity = residual}}}) {
    add_variant("similar/" + name, "similar/cairn", asking(&Store::similar, rule));
  }
  add_workload("audience/cairn", asking(&Store::audience, {}));
  return add_variant("audience/user", "audience/cairn",
                     asking(&Store::audience, {.method = Method::user}));
}

const bool added = add_all();

}  // namespace
}  // namespace cairn::bench
