// Complete search for the 40 nearest users by each similarity and modifier, beside plain Pearson.

#include "tools/bench/rules.hpp"
#include "tools/bench/workload.hpp"

namespace cairn::bench {
namespace {

Workload search_by(Rule rule) {
  return [rule](benchmark::State& state, const Dataset& data) {
    time_each(state, data.questions().users, [&](const std::string& user) {
      return data.store().neighbors(user, {.count = 40, .rule = rule});
    });
  };
}

bool add_all() {
  using enum Similarity;
  const std::vector<NamedRule> rules{{"pearson", {.similarity = pearson}},
                                     {"pearson_pairwise", {.similarity = pearson_pairwise}},
                                     {"cosine", {.similarity = cosine}},
                                     {"cosine_full", {.similarity = cosine_full}},
                                     {"jaccard", {.similarity = jaccard}},
                                     {"msd", {.similarity = msd}},
                                     {"agreement", {.similarity = agreement}},
                                     {"pearson_idf", {.similarity = pearson, .idf = true}},
                                     {"cosine_idf", {.similarity = cosine, .idf = true}},
                                     {"shrink", {.similarity = pearson, .shrink = 100}},
                                     {"amplify_2", {.similarity = pearson, .amplify = 2}},
                                     {"amplify_2.5", {.similarity = pearson, .amplify = 2.5}},
                                     {"significance", {.similarity = pearson, .significance = 50}},
                                     {"negative", {.similarity = pearson, .negative = true}}};
  for (const auto& [name, rule] : rules) {
    add_variant("similarity/" + name, "similarity/pearson", search_by(rule));
  }
  return true;
}

const bool added = add_all();

}  // namespace
}  // namespace cairn::bench
