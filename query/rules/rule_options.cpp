// The table of a Rule's options. CONTRIBUTING.md says how to add a row.

#include "query/rules/rule_options.hpp"

#include "query/rules/methods.hpp"
#include "query/rules/option_rows.hpp"
#include "query/rules/scopes.hpp"

namespace cairn::query {
namespace {

using options::Choice;
using Saved = RuleOption::Saved;

template <auto field>
RuleOption row(options::Description description, const std::vector<Scope>& scopes = {},
               Saved saved = Saved::adjusted) {
  for (const Scope& scope : scopes) {
    description.applies_to += (description.applies_to.empty() ? "" : "; ") + scope.words;
  }
  return {.option = options::row<field>(std::move(description)),
          .scopes = scopes,
          .saved = saved,
          .number = [](const Rule& rule) -> std::optional<double> {
            if (rule.*field == Rule().*field) return {};
            return static_cast<double>(options::value_of(rule.*field));
          },
          .copy = [](const Rule& from, Rule& to) { to.*field = from.*field; }};
}

std::vector<Choice> choices_of(const auto& table) {
  std::vector<Choice> choices;
  choices.reserve(table.size());
  for (const auto& entry : table) choices.emplace_back(entry.name, entry.value, entry.help);
  return choices;
}

// NOLINTNEXTLINE(*-function-size): it is one table.
std::vector<RuleOption> make_table() {
  const Scopes on;
  const std::vector<Choice> entries = {{"filled", Entries::filled},
                                       {"observed", Entries::observed}};
  return {
      row<&Rule::preset>(
          {.name = "preset",
           .help = "The rule that the other options adjust",
           .choices = {{"standard", Preset::standard,
                        "The store's saved settings if it has any, and otherwise untuned"},
                       {"textbook", Preset::textbook,
                        "Pearson with mean-centring and 40 peers; lists rank by estimated rating"},
                       {"untuned", Preset::untuned, "The defaults, whatever is saved"},
                       {"quick", Preset::quick,
                        "The cheapest good list: a plain vote of few peers"}}},
          {}, Saved::ignored),
      row<&Rule::method>(
          {.name = "method",
           .help = "Where the peers come from (default: item for a query about an item, else user)",
           .choices = choices_of(methods)},
          {}, Saved::ignored),
      row<&Rule::similarity>(
          {.name = "similarity",
           .help = "How users or items are compared. Naming one drops the preset's modifiers",
           .choices = choices_of(similarities)},
          {on.peers}, Saved::ignored),
      row<&Rule::k>({.name = "k", .help = "How many peers to use", .range = {1}}, {on.peers}),
      row<&Rule::center>(
          {.name = "center",
           .help = "What is taken off the peers' ratings before they are averaged. Naming one "
                   "ranks a list by estimated rating",
           .choices = {{"none", Center::none},
                       {"mean", Center::mean},
                       {"zscore", Center::zscore},
                       {"baseline", Center::baseline}}},
          {on.estimates, on.peers}, Saved::ignored),

      row<&Rule::idf>({.name = "idf", .help = "Weight each item by log(users / its raters)"},
                      {on.idf_similarities}),
      row<&Rule::shrink>({.name = "shrink", .help = "Multiply similarity by common / (common + X)"},
                         {on.peers}),
      row<&Rule::amplify>({.name = "amplify",
                           .help = "Raise similarity to the power X, keeping its sign",
                           .range = {1e-3, 16}},
                          {on.peers}),
      row<&Rule::significance>(
          {.name = "significance", .help = "Multiply similarity by min(common, X) / X"},
          {on.peers}),
      row<&Rule::negative>(
          {.name = "negative", .help = "Keep peers whose similarity is zero or less"},
          {on.all_but_support_lists, on.peers}),

      row<&Rule::vote>(
          {.name = "vote", .help = "Estimate the value that has the most similarity behind it"},
          {on.estimates, on.peers}, Saved::ignored),
      row<&Rule::clip>({.name = "clip", .help = "Keep estimates within the scale"}, {on.estimates}),
      row<&Rule::blend>(
          {.name = "blend", .help = "The share of the item-based answer", .range = {0, 1}},
          {on.blends}),
      row<&Rule::damping>(
          {.name = "damping",
           .help =
               "Add X to the peers' total weight, which pulls an estimate towards its baseline"},
          {on.baseline_estimates}),

      row<&Rule::sharpness>({.name = "sharpness",
                             .help = "Weight each peer by its similarity to the power X",
                             .range = {0, 16}},
                            {on.live_support_lists}),
      row<&Rule::novelty>({.name = "novelty",
                           .help = "How far the list favours less popular items",
                           .range = {-1, 1}},
                          {on.live_support_lists}),
      row<&Rule::refit>(
          {.name = "refit",
           .help = "Steps of fitting the peers' weights to the user (default 3); 0 is a plain vote",
           .range = {0, 100}},
          {on.live_support_lists}),
      row<&Rule::ridge>({.name = "ridge",
                         .help = "How strongly that fit holds the weights down (default 60)",
                         .range = {1e-3, 1e9}},
                        {on.refits}),
      row<&Rule::half_life>({.name = "half-life",
                             .help = "Halve the weight of the user's ratings for every DAYS of age",
                             .value_name = "DAYS",
                             .range = {1e-6, 1e9}},
                            {on.questions_about_users, on.weighted_profiles}),
      row<&Rule::trend>({.name = "trend",
                         .help = "Lean to what is rising, with this half-life; 0 is off (default 7 "
                                 "for recommend, unless a method or similarity is named)",
                         .value_name = "DAYS",
                         .range = {0, 3650}},
                        {on.item_lists}),
      row<&Rule::window>({.name = "window",
                          .help = "How many of the latest days count (default 7)",
                          .value_name = "DAYS",
                          .range = {1, 100'000}},
                         {on.trending}),
      row<&Rule::reach>(
          {.name = "reach",
           .help = "How many places to look around an item in others' histories (default 20)",
           .range = {1, 1000}},
          {on.next}),
      row<&Rule::backward>({.name = "backward",
                            .help = "The weight of what others had before that item (default 0.5)",
                            .range = {0, 1}},
                           {on.next}),
      row<&Rule::fade>(
          {.name = "fade",
           .help =
               "Weight the item that came N before the last by (N + 1) to the power -X (default 1)",
           .range = {0, 8}},
          {on.next}),
      row<&Rule::repeat>(
          {.name = "repeat",
           .help = "With include-rated, the last item gains X times the best score (default 1.5)",
           .range = {0, 100}},
          {on.next}),

      row<&Rule::dimensions>(
          {.name = "dimensions", .help = "How many dimensions to keep", .range = {1, 512}},
          {on.latent_methods}),
      row<&Rule::fill>({.name = "fill",
                        .help = "Fill gaps with the mean of the user's row or the item's column",
                        .choices = {{"row", Fill::row}, {"column", Fill::column}}},
                       {on.eigenvector_methods}),
      row<&Rule::reduce>({.name = "reduce",
                          .help = "Compress the items to find user peers, or the reverse",
                          .choices = {{"items", Reduce::items}, {"users", Reduce::users}}},
                         {on.eigenvector_methods}),
      row<&Rule::covariance>(
          {.name = "covariance",
           .help = "Take covariances over the filled matrix, or only over what was rated",
           .choices = entries},
          {on.pca}),
      row<&Rule::project>({.name = "project",
                           .help = "Project the filled profile, or only what was rated",
                           .choices = entries},
                          {on.eigenvector_methods}),

      row<&Rule::explain>({.name = "explain", .help = "Give each result's largest contributions"}),
      row<&Rule::name_users>(
          {.name = "name-users", .help = "Explain, and let the explanations name other users"}),
  };
}

}  // namespace

std::span<const RuleOption> rule_table() {
  static const std::vector<RuleOption> table = make_table();
  return table;
}

}  // namespace cairn::query

cairn::options::Table<cairn::Rule> cairn::options::rule_options() {
  static const std::vector<Option<Rule>> table = [] {
    std::vector<Option<Rule>> rows;
    for (const query::RuleOption& entry : query::rule_table()) rows.push_back(entry.option);
    return rows;
  }();
  return table;
}
