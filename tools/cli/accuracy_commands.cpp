#include "tools/cli/accuracy_results.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/groups.hpp"
#include "tools/cli/report_file.hpp"

#include <cairn/options.hpp>

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <map>

namespace cairn::cli {
namespace {

using enum Parameter::Kind;

double parse_share(std::string_view text) {
  const double share = options::parse_number(text);
  if (share <= 0 || share >= 1) options::refuse(text, "a share between 0 and 1, such as 0.2");
  return share;
}

double parse_seconds(std::string_view text) {
  const double seconds = options::parse_number(text);
  if (seconds <= 0) options::refuse(text, "a number above 0");
  return seconds;
}

Split split_of(const Arguments& arguments) {
  arguments.allow_one_of({"--test", "--holdout", "--folds", "--leave-one-out", "--by-time"});
  arguments.allow_one_of({"--test", "--by-time", "--seed"});
  // A seed asks for a random split.
  const bool is_random = arguments.has("--holdout") || arguments.has("--seed");
  Split split{.kind = is_random ? Split::Kind::holdout : Split::Kind::automatic};
  arguments.read("--seed", [&](auto text) { split.seed = options::parse_count(text); });
  arguments.read("--holdout", [&](auto text) { split.share = parse_share(text); });
  arguments.read("--folds", [&](auto text) {
    split.kind = Split::Kind::folds;
    split.folds = options::parse_count(text, 2);
  });
  arguments.read("--by-time", [&](auto text) {
    split.kind = Split::Kind::time;
    split.share = parse_share(text);
  });
  if (arguments.flag("--leave-one-out")) split.kind = Split::Kind::leave_one_out;
  if (arguments.has("--test")) split.kind = Split::Kind::given;
  for (const Parameter& parameter : format_parameters({"event logs"})) {
    if (arguments.has(parameter.name) && !arguments.has("--test"))
      throw UsageError(parameter.name + " needs --test");
  }
  return split;
}

std::vector<Rating> read_test(const Arguments& arguments, const Scale& scale) {
  std::vector<Rating> test;
  const auto keep = [&](const Row& row) {
    test.push_back({std::string(row.user), std::string(row.item), row.value, row.time});
  };
  note_reading(read_ratings(arguments.text("--test"), keep, scale, format_of(arguments)));
  if (scale.kind() != Scale::Kind::counts) return test;
  // The rows of a log add up as they did in the store, and a return cancels its sale.
  std::map<std::pair<std::string, std::string>, Rating> sums;
  for (const Rating& row : test) {
    const auto [sum, is_new] = sums.try_emplace({row.user, row.item}, row);
    if (is_new) continue;
    sum->second.value += row.value;
    sum->second.time = std::max(sum->second.time, row.time);
  }
  test.clear();
  for (auto& [pair, sum] : sums) {
    if (sum.value > 0) test.push_back(std::move(sum));
  }
  return test;
}

std::string words_for(const Split& split, const Arguments& arguments) {
  switch (split.kind) {
    case Split::Kind::automatic:
    case Split::Kind::holdout:
      return fmt::format("a random {:g}% (seed {})", 100 * split.share, split.seed);
    case Split::Kind::folds:
      return fmt::format("{} folds (seed {})", split.folds, split.seed);
    case Split::Kind::leave_one_out:
      return fmt::format("one rating of each user (seed {})", split.seed);
    case Split::Kind::time:
      return fmt::format("the latest {:g}%", 100 * split.share);
    case Split::Kind::given:
      break;
  }
  return arguments.text("--test");
}

std::optional<ReportFile> report_of(const Arguments& arguments) {
  if (!arguments.has("--report")) return {};
  return ReportFile(arguments.text("--report"));
}

template <class Result>
Result with_progress(std::string_view job, auto options, auto run) {
  ProgressLine line(job);
  options.progress = [&](double done) { line.show(done); };
  return run(options);
}

void evaluate(const Arguments& arguments) {
  EvaluationOptions options{.split = split_of(arguments),
                            .rule = rule_of(arguments),
                            .liked_only = arguments.flag("--liked-only")};
  arguments.read("-n", [&](auto text) { options.count = options::parse_count(text, 1); });
  arguments.read("--sample", [&](auto text) { options.sample = options::parse_count(text); });
  const Store store = open_store(arguments, OpenMode::read_only);
  if (arguments.has("--test")) options.split.test = read_test(arguments, store.scale());
  const auto report = report_of(arguments);
  options.sweep_k = report.has_value();

  const auto evaluation = with_progress<Evaluation>(
      "evaluating", options, [&](const auto& all) { return store.evaluate(all); });
  options.split.kind = evaluation.split;
  const std::string tested = words_for(options.split, arguments);
  const ReportOptions page{.title = "Accuracy of " + arguments.text("STORE"),
                           .subtitle = fmt::format("Tested on {}, with lists of {}. Rule: {}",
                                                   tested, options.count, flags_of(options.rule))};
  print_evaluation(style_of(arguments), evaluation);
  note(fmt::format("learned from {} ratings; tested on {}, and on the lists of {} users",
                   evaluation.training_ratings, evaluation.test_ratings, evaluation.test_users));
  if (evaluation.split == Split::Kind::time) note("the split is by time, and withholds " + tested);
  for (const std::string& text : evaluation.notes) note(text);
  if (report) report->write(html_report(evaluation, page));
}

std::string verdict_on(const Tuning& tuning, bool save) {
  std::vector<std::string_view> uses;
  if (tuning.lists.improved) uses.emplace_back("lists");
  if (tuning.ratings.improved) uses.emplace_back("ratings");
  if (tuning.next.improved) uses.emplace_back("next");
  if (uses.empty()) return "nothing clearly beat the current settings, so nothing was saved";
  const std::string winners = fmt::to_string(fmt::join(uses, " and for "));
  return save ? fmt::format("saved better settings for {}", winners)
              : fmt::format("found better settings for {}; a dry run saves nothing", winners);
}

void search(const Arguments& arguments) {
  TuneOptions options{.save = !arguments.flag("--dry-run")};
  arguments.read("--seconds", [&](auto text) {
    options.budget = std::chrono::duration<double>(parse_seconds(text));
  });
  arguments.read("--seed", [&](auto text) { options.seed = options::parse_count(text); });
  arguments.read("-n", [&](auto text) { options.count = options::parse_count(text, 1); });
  if (arguments.has("--by-time")) options.by_time = arguments.flag("--by-time");
  Store store = open_store(arguments, options.save ? OpenMode::must_exist : OpenMode::read_only);
  const auto report = report_of(arguments);
  options.sweep_k = report.has_value();

  const auto tuning =
      with_progress<Tuning>("tuning", options, [&](const auto& all) { return store.tune(all); });
  print_tuning(style_of(arguments), tuning, options.save);
  const std::string verdict = verdict_on(tuning, options.save);
  for (const std::string& text : tuning.evaluation.notes) note(text);
  note(verdict);
  if (!report) return;
  report->write(
      html_report(tuning, {.title = "Tuning of " + arguments.text("STORE"),
                           .subtitle = fmt::format("With {:g} s and lists of {}: {}.",
                                                   options.budget.count(), options.count, verdict),
                           .describe = flags_of}));
}

Parameters shared_parameters() {
  return {
      {"--seed", "Decides a random split (default 1)", optional, "N"},
      {"-n", "The length of the lists (default 10)", optional, "N"},
      {"--report", "Also write an HTML page with tables and charts", optional, "FILE"},
  };
}

Parameters search_parameters() {
  const Parameters own = {
      {"--seconds", "The time budget (default 60)", optional, "X"},
      {"--dry-run", "Search, but save nothing", flag},
      {"--by-time", "Split by time, or at random (default: by time if the store's times allow it)",
       toggle},
  };
  return join({own, shared_parameters()});
}

void tune(const Arguments& arguments) {
  for (const Parameter& parameter : search_parameters())
    arguments.allow_one_of({"--show", "--reset", parameter.name});
  const bool reset = arguments.flag("--reset");
  if (!reset && !arguments.flag("--show")) return search(arguments);
  Store store = open_store(arguments, reset ? OpenMode::must_exist : OpenMode::read_only);
  if (reset) store.save_settings({});
  print_settings(style_of(arguments), store.settings());
}

}  // namespace

std::vector<Command> accuracy_commands() {
  const Parameters splits = {
      {"--test", "Test on the ratings of a file", optional, "FILE"},
      {"--holdout", "Test on a random share (with no times, the default is 0.2)", optional,
       "SHARE"},
      {"--folds", "Test on each of K random parts in turn", optional, "K"},
      {"--leave-one-out", "Test on one random rating of each user", flag},
      {"--by-time", "Test on the latest share (with times, the default is 0.2)", optional, "SHARE"},
      {"--liked-only", "Count only ratings in the top three tenths of the scale as hits", flag},
      {"--sample", "Test about N users, or all with 0 (default: 2000 on a large store)", optional,
       "N"},
  };
  const Parameters saved = {
      {"--show", "Print the saved settings", flag},
      {"--reset", "Clear the saved settings", flag},
  };
  return {
      {"evaluate", "Measure accuracy on withheld ratings",
       join({store_parameters(), splits, shared_parameters(), format_parameters({"event logs"}),
             rule_parameters()}),
       evaluate},
      {"tune", "Search for better settings, and save them",
       join({store_parameters(), search_parameters(), saved}), tune},
  };
}

}  // namespace cairn::cli
