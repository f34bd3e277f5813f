#include "tools/cli/accuracy_results.hpp"

#include "tools/cli/groups.hpp"
#include "tools/cli/output_row.hpp"

#include <utility>

namespace cairn::cli {
namespace {

OutputRow line_for(const Scorecard& card) {
  OutputRow row(Style::json);
  row.add("name", card.name).add_fields(card.all).add("head", card.head).add("tail", card.tail);
  row.add("repeated", card.repeated).add("next", card.next);
  return row;
}

OutputRow table_row(std::string_view items, std::string_view name, const Accuracy& accuracy) {
  OutputRow row(Style::table);
  row.add("items", items).add("name", name).add_fields(accuracy);
  return row;
}

void print_lines(const Evaluation& evaluation) {
  for (const Scorecard& card : evaluation.scorecards) line_for(card).print();
}

void print_table(const Evaluation& evaluation) {
  Results results(Style::table, table_row({}, {}, {}).keys());
  for (const auto& [items, part] :
       {std::pair("all", &Scorecard::all), std::pair("head", &Scorecard::head),
        std::pair("tail", &Scorecard::tail), std::pair("repeated", &Scorecard::repeated),
        std::pair("next", &Scorecard::next)}) {
    for (const Scorecard& card : evaluation.scorecards) {
      const bool needs_times = part == &Scorecard::repeated || part == &Scorecard::next;
      if (needs_times && !(card.*part).ndcg) continue;
      results.add(table_row(items, card.name, card.*part).cells());
    }
  }
  results.flush();
}

}  // namespace

void print_evaluation(Style style, const Evaluation& evaluation) {
  (style == Style::json ? print_lines : print_table)(evaluation);
}

void print_tuning(Style style, const Tuning& tuning, bool saved) {
  Results results(style, {"for", "metric", "current", "best", "current_ms", "best_ms", "trials",
                          "saved", "settings"});
  const auto add = [&](std::string_view use, std::string_view metric,
                       const Tuning::Outcome& outcome) {
    if (!outcome.current_score) return;
    results.add({use, metric, *outcome.current_score, cell_of(outcome.best_score),
                 1000 * outcome.current_seconds.value_or(0),
                 1000 * outcome.best_seconds.value_or(0), std::uint64_t{outcome.trials.size()},
                 saved && outcome.improved, flags_of(outcome.best)});
  };
  add("lists", "ndcg", tuning.lists);
  add("ratings", "rmse", tuning.ratings);
  add("next", "ndcg", tuning.next);
  results.flush();
}

void print_settings(Style style, const Settings& settings) {
  Results results(style, {"for", "settings"});
  results.add({"lists", flags_of(settings.lists.value_or(Rule()))});
  results.add({"ratings", flags_of(settings.ratings.value_or(Rule()))});
  if (settings.next) results.add({"next", flags_of(*settings.next)});
  results.flush();
}

}  // namespace cairn::cli
