#include "tools/cli/accuracy_results.hpp"

#include "tools/cli/groups.hpp"
#include "tools/wire/json_writer.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

namespace cairn::cli {
namespace {

using Figure = std::pair<std::string_view, std::optional<double> Accuracy::*>;
constexpr auto figures = std::to_array<Figure>({
    {"rmse", &Accuracy::rmse},
    {"mae", &Accuracy::mae},
    {"ndcg", &Accuracy::ndcg},
    {"precision", &Accuracy::precision},
    {"recall", &Accuracy::recall},
    {"coverage", &Accuracy::coverage},
});

Cell cell_of(std::optional<double> figure) { return figure ? Cell(*figure) : Cell(); }

std::vector<std::string_view> with_keys(std::vector<std::string_view> keys) {
  for (const auto& [key, figure] : figures) keys.push_back(key);
  return keys;
}

std::vector<Cell> with_figures(std::vector<Cell> cells, const Accuracy& accuracy) {
  for (const auto& [key, figure] : figures) cells.push_back(cell_of(accuracy.*figure));
  return cells;
}

std::string json_of(const Accuracy& accuracy) {
  std::string text;
  wire::JsonWriter json(text);
  json.object([&] {
    for (const auto& [key, figure] : figures) json.member(key, accuracy.*figure);
  });
  return text;
}

void print_lines(const Evaluation& evaluation) {
  std::vector<std::string_view> keys = with_keys({"name"});
  keys.insert(keys.end(), {"head", "tail"});
  Results results(Style::json, keys);
  for (const Scorecard& card : evaluation.scorecards) {
    const std::string head = json_of(card.head);
    const std::string tail = json_of(card.tail);
    std::vector<Cell> cells = with_figures({card.name}, card.all);
    cells.insert(cells.end(), {JsonText{head}, JsonText{tail}});
    results.add(cells);
  }
  results.flush();
}

void print_table(const Evaluation& evaluation) {
  Results results(Style::table, with_keys({"items", "name"}));
  for (const auto& [items, part] :
       {std::pair("all", &Scorecard::all), std::pair("head", &Scorecard::head),
        std::pair("tail", &Scorecard::tail)}) {
    for (const Scorecard& card : evaluation.scorecards) {
      results.add(with_figures({items, card.name}, card.*part));
    }
  }
  results.flush();
}

}  // namespace

void print_evaluation(Style style, const Evaluation& evaluation) {
  (style == Style::json ? print_lines : print_table)(evaluation);
}

void print_tuning(Style style, const Tuning& tuning, bool saved) {
  Results results(style, {"for", "metric", "current", "best", "trials", "saved", "settings"});
  const auto add = [&](std::string_view use, std::string_view metric,
                       const Tuning::Outcome& outcome) {
    if (!outcome.current_score) return;
    results.add({use, metric, *outcome.current_score, cell_of(outcome.best_score),
                 std::uint64_t{outcome.trials.size()},
                 JsonText{saved && outcome.improved ? "true" : "false"}, flags_of(outcome.best)});
  };
  add("lists", "ndcg", tuning.lists);
  add("ratings", "rmse", tuning.ratings);
  results.flush();
}

void print_settings(Style style, const Settings& settings) {
  Results results(style, {"for", "settings"});
  results.add({"lists", flags_of(settings.lists.value_or(Rule()))});
  results.add({"ratings", flags_of(settings.ratings.value_or(Rule()))});
  results.flush();
}

}  // namespace cairn::cli
