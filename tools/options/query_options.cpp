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
constexpr auto similarities = std::to_array<Choice<Similarity>>({
    {"agreement", Similarity::agreement},
    {"pearson", Similarity::pearson},
    {"pearson-pairwise", Similarity::pearson_pairwise},
    {"cosine", Similarity::cosine},
    {"cosine-full", Similarity::cosine_full},
});
constexpr auto centers = std::to_array<Choice<Center>>({
    {"none", Center::none},
    {"mean", Center::mean},
    {"baseline", Center::baseline},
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
      {"similarity", names_of(similarities), "How users are compared",
       [](Rule& rule, std::string_view text) { rule.similarity = choose(similarities, text); }},
      {"k", "N", "How many peers to use",
       [](Rule& rule, std::string_view text) { rule.k = parse_count(text, 1); }},
      {"center", names_of(centers), "What is taken off the peers' ratings before averaging",
       [](Rule& rule, std::string_view text) { rule.center = choose(centers, text); }},
      {"shrink", "X", "Multiply similarity by common / (common + X)",
       [](Rule& rule, std::string_view text) { rule.shrink = parse_non_negative(text); }},
      {"negative", "", "Keep peers whose similarity is zero or less",
       [](Rule& rule, std::string_view text) { rule.negative = parse_flag(text); }},
      {"clip", "", "Hold estimates within the scale",
       [](Rule& rule, std::string_view text) { rule.clip = parse_flag(text); }},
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
