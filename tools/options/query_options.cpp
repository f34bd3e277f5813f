#include "tools/options/query_options.hpp"

#include "tools/options/parse.hpp"

#include <fmt/format.h>

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

namespace cairn::options {
namespace {

template <class Enum>
using Choice = std::pair<std::string_view, Enum>;

constexpr auto presets = std::to_array<Choice<Preset>>({
    {"standard", Preset::standard},
    {"textbook", Preset::textbook},
    {"untuned", Preset::untuned},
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

template <auto field>
std::string value_text(const Rule& rule) {
  if (rule.*field == Rule().*field) return {};
  if constexpr (std::is_same_v<decltype(field), bool Rule::*>) {
    return fmt::to_string(rule.*field);
  } else {
    return fmt::to_string(*(rule.*field));
  }
}

template <auto field, const auto& choices>
Option<Rule> choice(std::string_view name, std::string_view help) {
  return {name, names_of(choices), help,
          [](Rule& rule, std::string_view text) { rule.*field = choose(choices, text); },
          [](const Rule& rule) -> std::string {
            for (const auto& [text, value] : choices) {
              if (rule.*field == value && Rule().*field != value) return std::string(text);
            }
            return {};
          }};
}

template <auto field, std::size_t least = 1>
Option<Rule> count(std::string_view name, std::string_view help) {
  return {name, "N", help,
          [](Rule& rule, std::string_view text) { rule.*field = parse_count(text, least); },
          value_text<field>};
}

template <auto field, auto parse = parse_non_negative>
Option<Rule> number(std::string_view name, std::string_view help, std::string value_name = "X") {
  return {name, std::move(value_name), help,
          [](Rule& rule, std::string_view text) { rule.*field = parse(text); }, value_text<field>};
}

template <auto field>
Option<Rule> flag(std::string_view name, std::string_view help) {
  return {name, "", help, [](Rule& rule, std::string_view text) { rule.*field = parse_flag(text); },
          value_text<field>};
}

}  // namespace

std::span<const Option<Rule>> rule_options() {
  static const std::vector<Option<Rule>> options = {
      choice<&Rule::preset, presets>("preset", "The rule that the other options adjust"),
      choice<&Rule::method, methods>("method", "Where the peers come from"),
      choice<&Rule::similarity, similarities>("similarity", "How users or items are compared"),
      count<&Rule::k>("k", "How many peers to use"),
      choice<&Rule::center, centers>("center",
                                     "What is taken off the peers' ratings before averaging"),
      flag<&Rule::idf>("idf", "Weight each item by log(users / its raters)"),
      number<&Rule::shrink>("shrink", "Multiply similarity by common / (common + X)"),
      number<&Rule::amplify>("amplify", "Raise similarity to the power X, keeping its sign"),
      number<&Rule::significance>("significance", "Multiply similarity by min(common, X) / X"),
      flag<&Rule::negative>("negative", "Keep peers whose similarity is zero or less"),
      flag<&Rule::vote>("vote", "Estimate the value that has the most similarity behind it"),
      flag<&Rule::clip>("clip", "Hold estimates within the scale"),
      number<&Rule::blend>("blend", "For unified: the item-based share, from 0 to 1"),
      number<&Rule::damping>("damping", "Add X to the peers' total weight in a baseline estimate"),
      number<&Rule::sharpness>("sharpness", "Weight a list's peers by similarity to the power X"),
      number<&Rule::novelty, parse_number>("novelty",
                                           "How far a list favours the less popular, from -1 to 1"),
      count<&Rule::refit, 0>("refit", "Steps of fitting the peers' weights to the asker; 0 is off"),
      number<&Rule::ridge>("ridge", "How hard refit holds the weights down"),
      number<&Rule::half_life>(
          "half-life", "Halve the weight of the asker's ratings for each DAYS of age", "DAYS"),
      count<&Rule::dimensions>("dimensions", "For svd, pca and mf: how many to keep"),
      choice<&Rule::fill, fills>("fill",
                                 "For svd and pca: gaps take the user's mean or the item's"),
      choice<&Rule::reduce, reductions>(
          "reduce", "For svd and pca: compress items to find user peers, or the reverse"),
      choice<&Rule::covariance, entries>("covariance",
                                         "For pca: the entries that covariances are taken over"),
      choice<&Rule::project, entries>("project", "For svd and pca: the entries that are projected"),
      flag<&Rule::explain>("explain", "Give each result's largest contributions"),
      {"name-users", "", "Let explanations name other users",
       [](Rule& rule, std::string_view text) {
         rule.name_users = parse_flag(text);
         rule.explain = rule.explain || rule.name_users;
       },
       value_text<&Rule::name_users>},
  };
  return options;
}

std::span<const Option<ListOptions>> list_options() {
  static const std::vector<Option<ListOptions>> options = {
      {"n", "N", "How many results (default 10)",
       [](ListOptions& list, std::string_view text) { list.count = parse_count(text); }},
      {"offset", "N", "Skip the first N results",
       [](ListOptions& list, std::string_view text) { list.offset = parse_count(text); }},
      {"tag", "TAG", "List only items with this tag",
       [](ListOptions& list, std::string_view text) { list.tag = text; }},
      {"include-rated", "", "Also list what the user has rated, or who has rated the item",
       [](ListOptions& list, std::string_view text) { list.include_rated = parse_flag(text); }},
  };
  return options;
}

}  // namespace cairn::options
