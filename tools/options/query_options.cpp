#include "tools/options/query_options.hpp"

#include "tools/options/parse.hpp"

#include <array>
#include <cstddef>
#include <utility>
#include <vector>

namespace cairn::options {
namespace {

template <class Enum>
using Choice = std::pair<std::string_view, Enum>;

constexpr auto presets = std::to_array<Choice<Preset>>({
    {"standard", Preset::standard},
    {"textbook", Preset::textbook},
});
constexpr auto methods = std::to_array<Choice<Method>>({
    {"user", Method::user},
    {"item", Method::item},
    {"unified", Method::unified},
    {"svd", Method::svd},
    {"pca", Method::pca},
    {"mf", Method::mf},
});
constexpr auto similarities = std::to_array<Choice<Similarity>>({
    {"agreement", Similarity::agreement},
    {"pearson", Similarity::pearson},
    {"pearson-pairwise", Similarity::pearson_pairwise},
    {"cosine", Similarity::cosine},
    {"cosine-full", Similarity::cosine_full},
    {"jaccard", Similarity::jaccard},
    {"msd", Similarity::msd},
    {"adjusted-cosine", Similarity::adjusted_cosine},
    {"residual", Similarity::residual},
});
constexpr auto centers = std::to_array<Choice<Center>>({
    {"none", Center::none},
    {"mean", Center::mean},
    {"zscore", Center::zscore},
    {"baseline", Center::baseline},
});
constexpr auto fills = std::to_array<Choice<Fill>>({
    {"row", Fill::row},
    {"column", Fill::column},
});
constexpr auto reductions = std::to_array<Choice<Reduce>>({
    {"items", Reduce::items},
    {"users", Reduce::users},
});
constexpr auto entries = std::to_array<Choice<Entries>>({
    {"filled", Entries::filled},
    {"observed", Entries::observed},
});

std::string names_of(const auto& choices) {
  std::string names;
  for (const auto& [name, value] : choices) names.append(names.empty() ? "" : "|").append(name);
  return names;
}

auto choose(const auto& choices, std::string_view text) {
  for (const auto& [name, value] : choices) {
    if (name == text) return value;
  }
  refuse(text, names_of(choices));
}

}  // namespace

std::span<const Option<Rule>> rule_options() {
  static const std::vector<Option<Rule>> options = {
      {"preset", names_of(presets), "The rule that the other options adjust",
       [](Rule& rule, std::string_view text) { rule.preset = choose(presets, text); }},
      {"method", names_of(methods), "Where the peers come from",
       [](Rule& rule, std::string_view text) { rule.method = choose(methods, text); }},
      {"similarity", names_of(similarities), "How users or items are compared",
       [](Rule& rule, std::string_view text) { rule.similarity = choose(similarities, text); }},
      {"k", "N", "How many peers to use",
       [](Rule& rule, std::string_view text) { rule.k = parse_count(text, 1); }},
      {"center", names_of(centers), "What is taken off the peers' ratings before averaging",
       [](Rule& rule, std::string_view text) { rule.center = choose(centers, text); }},
      {"idf", "", "Weight each item by log(users / its raters)",
       [](Rule& rule, std::string_view text) { rule.idf = parse_flag(text); }},
      {"shrink", "X", "Multiply similarity by common / (common + X)",
       [](Rule& rule, std::string_view text) { rule.shrink = parse_non_negative(text); }},
      {"amplify", "X", "Raise similarity to the power X, keeping its sign",
       [](Rule& rule, std::string_view text) { rule.amplify = parse_non_negative(text); }},
      {"significance", "X", "Multiply similarity by min(common, X) / X",
       [](Rule& rule, std::string_view text) { rule.significance = parse_non_negative(text); }},
      {"negative", "", "Keep peers whose similarity is zero or less",
       [](Rule& rule, std::string_view text) { rule.negative = parse_flag(text); }},
      {"vote", "", "Estimate the value that has the most similarity behind it",
       [](Rule& rule, std::string_view text) { rule.vote = parse_flag(text); }},
      {"clip", "", "Hold estimates within the scale",
       [](Rule& rule, std::string_view text) { rule.clip = parse_flag(text); }},
      {"blend", "X", "For unified: the item-based share, from 0 to 1",
       [](Rule& rule, std::string_view text) { rule.blend = parse_non_negative(text); }},
      {"dimensions", "N", "For svd, pca and mf: how many to keep",
       [](Rule& rule, std::string_view text) { rule.dimensions = parse_count(text, 1); }},
      {"fill", names_of(fills), "For svd and pca: gaps take the user's mean or the item's",
       [](Rule& rule, std::string_view text) { rule.fill = choose(fills, text); }},
      {"reduce", names_of(reductions),
       "For svd and pca: compress items to find user peers, or the reverse",
       [](Rule& rule, std::string_view text) { rule.reduce = choose(reductions, text); }},
      {"covariance", names_of(entries), "For pca: the entries that covariances are taken over",
       [](Rule& rule, std::string_view text) { rule.covariance = choose(entries, text); }},
      {"project", names_of(entries), "For svd and pca: the entries that are projected",
       [](Rule& rule, std::string_view text) { rule.project = choose(entries, text); }},
      {"explain", "", "Give each result's largest contributions",
       [](Rule& rule, std::string_view text) { rule.explain = parse_flag(text); }},
      {"name-users", "", "Let explanations name other users",
       [](Rule& rule, std::string_view text) { rule.name_users = parse_flag(text); }},
  };
  return options;
}

std::span<const Option<ListOptions>> list_options() {
  static const std::vector<Option<ListOptions>> options = {
      {"n", "N", "How many results (default 10)",
       [](ListOptions& list, std::string_view text) { list.count = parse_count(text); }},
  };
  return options;
}

}  // namespace cairn::options
