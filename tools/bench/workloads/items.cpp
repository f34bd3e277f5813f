// Questions about an item: the 10 most similar items, and its 10 likeliest users.

#include "tools/bench/rules.hpp"
#include "tools/bench/workload.hpp"

namespace cairn::bench {
namespace {

template <class Question>
Workload asking(Question question, Rule rule) {
  return [=](benchmark::State& state, const Dataset& data) {
    time_each(state, data.questions().items, [&](const std::string& item) {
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
