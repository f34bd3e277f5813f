#include <cairn/report.hpp>

#include "query/evaluation/report/chart.hpp"
#include "query/evaluation/report/markup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

namespace cairn::report {
namespace {

using enum Series::Mark;

constexpr std::string_view style = R"(
:root { color-scheme: light dark }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h1, p { overflow-wrap: anywhere }
h2 { margin: 2rem 0 .5rem }
.table { overflow-x: auto }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .6rem; text-align: right }
.text { text-align: left }
tbody { border-top: 1px solid #8888 }
.best { font-weight: bold }
.charts { display: flex; flex-wrap: wrap; gap: 1rem }
figure { flex: 0 1 30rem; margin: 0 }
figcaption { font-weight: bold }
svg text { font-size: 12px; fill: currentColor }
.grid { stroke: #8884 }
.legend { margin: 0; text-align: center; font-size: 13px }
.legend i { display: inline-block; width: .8em; height: .8em; margin: 0 .35em 0 .8em }
summary { cursor: pointer; margin: .5rem 0 }
)";

struct Metric {
  const char* name;
  std::optional<double> Accuracy::* figure;
  bool lower_is_better = false;

  [[nodiscard]] bool beats(double a, double b) const { return lower_is_better ? a < b : a > b; }
};
constexpr Metric rmse{"RMSE", &Accuracy::rmse, true};
constexpr Metric ndcg{"nDCG", &Accuracy::ndcg};
constexpr std::array metrics{rmse,
                             Metric{"MAE", &Accuracy::mae, true},
                             ndcg,
                             Metric{"Precision", &Accuracy::precision},
                             Metric{"Recall", &Accuracy::recall},
                             Metric{"Coverage", &Accuracy::coverage},
                             Metric{"Popular share", &Accuracy::popular_share, true}};

std::string paragraph(std::string_view text) {
  return text.empty() ? "" : fmt::format("<p>{}</p>\n", escaped(text));
}

std::string charts(std::string_view heading, const std::string& figures) {
  if (figures.empty()) return {};
  return fmt::format("<h2>{}</h2>\n<div class=\"charts\">{}</div>\n", heading, figures);
}

std::string text_cell(std::string_view text) {
  return fmt::format(R"(<td class="text">{}</td>)", escaped(text));
}

std::string figure_cell(std::optional<double> figure, bool best) {
  if (!figure) return "<td>–</td>";
  return fmt::format("<td{}>{:.4f}</td>", best ? R"( class="best")" : "", *figure);
}

std::string rows_of(std::span<const Scorecard> cards, std::string_view items,
                    Accuracy Scorecard::* part) {
  const auto is_measured = [&](const Scorecard& card) {
    return (card.*part).ndcg || (card.*part).rmse;
  };
  if (std::ranges::none_of(cards, is_measured)) return {};
  std::string rows;
  for (const Scorecard& card : cards) {
    rows += "<tr>" + text_cell(&card == cards.data() ? items : "") + text_cell(card.name);
    for (const Metric& metric : metrics) {
      const auto figure = card.*part.*metric.figure;
      const auto does_better = [&](const Scorecard& other) {
        const auto theirs = other.*part.*metric.figure;
        return figure && theirs && metric.beats(*theirs, *figure);
      };
      rows += figure_cell(figure, std::ranges::none_of(cards, does_better));
    }
    rows += "</tr>\n";
  }
  return fmt::format("<tbody>{}</tbody>", rows);
}

std::string comparison(const Evaluation& evaluation) {
  std::string html = "<h2>Comparison</h2>\n";
  html += paragraph(fmt::format(
      "Learned from {} ratings; tested on {}, and on the lists of {} users. For RMSE and MAE lower "
      "is better, and for the rest higher. The best is in bold.",
      evaluation.training_ratings, evaluation.test_ratings, evaluation.test_users));
  html += R"(<div class="table"><table><thead><tr><th class="text">Items</th>)"
          R"(<th class="text">Answered by</th>)";
  for (const Metric& metric : metrics) html += fmt::format("<th>{}</th>", metric.name);
  html += "</tr></thead>" + rows_of(evaluation.scorecards, "All", &Scorecard::all) +
          rows_of(evaluation.scorecards, "Head", &Scorecard::head) +
          rows_of(evaluation.scorecards, "Long tail", &Scorecard::tail) +
          rows_of(evaluation.scorecards, "Repeated", &Scorecard::repeated) +
          rows_of(evaluation.scorecards, "Next", &Scorecard::next) + "</table></div>\n";
  for (const std::string& note : evaluation.notes) html += paragraph(note);
  return html;
}

// The baselines start with "popularity", and the scorecard before them was swept.
std::string against_k(const Evaluation& evaluation, const Metric& metric) {
  const std::span cards(evaluation.scorecards);
  const auto baselines = std::ranges::find(cards, "popularity", &Scorecard::name);
  if (baselines == cards.begin()) return {};
  Series swept{baselines[-1].name, joined_dots};
  for (const auto& [k, accuracy] : evaluation.by_k) {
    if (const auto figure = accuracy.*metric.figure)
      swept.points.push_back({static_cast<double>(k), *figure});
  }
  if (swept.points.empty()) return {};
  Chart chart{
      fmt::format("{} against k", metric.name), {"k (peers)", true}, {metric.name}, {swept}};
  for (const Scorecard& baseline : std::span(baselines, cards.end())) {
    const auto level = baseline.all.*metric.figure;
    if (!level) continue;
    chart.series.push_back({baseline.name,
                            dashes,
                            {{swept.points.front().x, *level}, {swept.points.back().x, *level}}});
  }
  return figure_of(chart);
}

// Each item is one unit wide. A few hundred steps draw any catalogue.
Series steps_of(std::string_view name, std::span<const std::uint32_t> raters, std::size_t first) {
  Series series{fmt::format("{}: {} items", name, raters.size()), area};
  const std::size_t stride = 1 + (raters.size() / 300);
  for (std::size_t i = 0; i < raters.size(); i += stride) {
    for (const std::size_t edge : {i, std::min(i + stride, raters.size())})
      series.points.push_back({static_cast<double>(first + edge), static_cast<double>(raters[i])});
  }
  return series;
}

std::string long_tail(std::span<const std::uint32_t> raters) {
  const std::uint64_t total = std::accumulate(raters.begin(), raters.end(), std::uint64_t{0});
  std::size_t head = 0;
  for (std::uint64_t held = 0; 2 * held < total;) held += raters[head++];
  return figure_of({"The head holds half of the training ratings",
                    {.name = "Items, most rated first", .whole = true},
                    {.name = "Ratings", .logarithmic = true},
                    {steps_of("head", raters.first(head), 0),
                     steps_of("long tail", raters.subspan(head), head)}});
}

std::string sections_of(const Evaluation& evaluation) {
  return comparison(evaluation) +
         charts("Accuracy against k", against_k(evaluation, ndcg) + against_k(evaluation, rmse)) +
         charts("The long tail", long_tail(evaluation.long_tail));
}

std::string search_chart(const Tuning::Outcome& outcome, std::string title, const Metric& metric) {
  Series tried{"trial", dots};
  Series best{"best so far", line};
  for (const Tuning::Trial& trial : outcome.trials) {
    const auto place = static_cast<double>(tried.points.size() + 1);
    const bool leads = best.points.empty() || metric.beats(trial.score, best.points.back().y);
    tried.points.push_back({place, trial.score});
    best.points.push_back({place, leads ? trial.score : best.points.back().y});
  }
  return figure_of(
      {std::move(title), {.name = "Trial", .whole = true}, {metric.name}, {tried, best}});
}

std::string describe(const Rule& rule, const ReportOptions& options) {
  return options.describe ? options.describe(rule) : "";
}

std::string verdict(const Tuning::Outcome& outcome, std::string_view use, const Metric& metric,
                    const ReportOptions& options) {
  if (!outcome.current_score || !outcome.best_score) return {};
  if (!outcome.improved)
    return paragraph(fmt::format("{}: nothing clearly beat the current rule.", use));
  return fmt::format("<p>{}: {} goes from {:.4f} to {:.4f}. <code>{}</code></p>\n", use,
                     metric.name, *outcome.current_score, *outcome.best_score,
                     escaped(describe(outcome.best, options)));
}

std::string trial_table(const Tuning::Outcome& outcome, std::string_view use, const Metric& metric,
                        const ReportOptions& options) {
  if (outcome.trials.empty()) return {};
  std::string rows;
  for (std::size_t place = 0; const auto& [rule, score, seconds] : outcome.trials) {
    rows += fmt::format("<tr><td>{}</td>{}<td>{:.2f}</td>{}</tr>\n", ++place,
                        figure_cell(score, rule == outcome.best), seconds,
                        text_cell(describe(rule, options)));
  }
  return fmt::format(R"(<details><summary>Every trial for {}</summary><div class="table"><table>)"
                     R"(<thead><tr><th>Trial</th><th>{}</th><th>Seconds</th>)"
                     R"(<th class="text">Rule</th></tr></thead><tbody>{}</tbody></table></div>)"
                     "</details>\n",
                     use, metric.name, rows);
}

std::string page_of(const ReportOptions& options, std::string_view body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<h1>{0}</h1>
{2}{3}</body>
</html>
)",
                     escaped(options.title), style, paragraph(options.subtitle), body);
}

}  // namespace
}  // namespace cairn::report

std::string cairn::html_report(const Evaluation& evaluation, const ReportOptions& options) {
  return report::page_of(options, report::sections_of(evaluation));
}

std::string cairn::html_report(const Tuning& tuning, const ReportOptions& options) {
  using report::charts, report::ndcg, report::page_of, report::rmse, report::search_chart,
      report::sections_of, report::trial_table, report::verdict;
  return page_of(options, verdict(tuning.lists, "Lists", ndcg, options) +
                              verdict(tuning.ratings, "Ratings", rmse, options) +
                              verdict(tuning.next, "Next", ndcg, options) +
                              sections_of(tuning.evaluation) +
                              charts("The search, on a split of its own",
                                     search_chart(tuning.lists, "Lists", ndcg) +
                                         search_chart(tuning.ratings, "Ratings", rmse) +
                                         search_chart(tuning.next, "Next", ndcg)) +
                              trial_table(tuning.lists, "lists", ndcg, options) +
                              trial_table(tuning.ratings, "ratings", rmse, options) +
                              trial_table(tuning.next, "next", ndcg, options));
}
