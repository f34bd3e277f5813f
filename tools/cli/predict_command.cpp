#include "tools/cli/answers.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/groups.hpp"
#include "tools/cli/target.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cairn::cli {
namespace {

Answers<Estimate> begin_estimates(const Arguments& arguments, const Store& store,
                                  const Rule& rule) {
  return {store,
          style_of(arguments),
          {.asked = {"user", "item"}, .style = {.ratings = true, .explained = rule.explains()}}};
}

void predict_pairs(const Arguments& arguments) {
  const Rule rule = rule_of(arguments);
  const FileFormat format = format_of(arguments);
  const Store store = open_store(arguments, OpenMode::read_only);
  FileSummary file;
  const std::vector<Pair> pairs = read_pairs(arguments.text("--pairs"), format, file);
  note_bad_rows(file);
  const std::vector<Estimate> answers = store.predict(pairs, rule);

  auto estimates = begin_estimates(arguments, store, rule);
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    estimates.add({pairs[at].user, pairs[at].item}, answers[at]);
  }
  estimates.finish();
  if (const auto count = std::ranges::count(answers, Source::baseline, &Estimate::source)) {
    note(fmt::format("{} of {} pairs had no peers and fell back to a baseline", count,
                     pairs.size()));
  }
}

void predict_one(const Arguments& arguments) {
  for (const Parameter& parameter : format_parameters()) {
    if (arguments.has(parameter.name)) throw UsageError(parameter.name + " needs --pairs");
  }
  // Beside --profile the item is the only id, so it arrives in USER's place.
  const bool is_visitor = arguments.has("--profile");
  if (is_visitor && arguments.has("ITEM")) throw UsageError("give USER or --profile, not both");
  const std::string_view item_place = is_visitor ? "USER" : "ITEM";
  if (!arguments.has(item_place)) {
    throw UsageError("give USER ITEM, or ITEM with --profile, or --pairs FILE");
  }
  const std::string& item = arguments.text(item_place);
  const Rule rule = rule_of(arguments);

  const Store store = open_store(arguments, OpenMode::read_only);
  constexpr std::string_view fallback = "falling back to a baseline";
  const TargetArgument asker(arguments, store, fallback);
  if (!store.has_item(item)) note_unknown("item", item, fallback);
  auto estimates = begin_estimates(arguments, store, rule);
  estimates.add({asker.cell(), item}, store.predict(asker.target(), item, rule));
  estimates.finish();
}

void predict(const Arguments& arguments) {
  arguments.allow_one_of({"USER", "--pairs"});
  arguments.allow_one_of({"--profile", "--pairs"});
  if (arguments.has("--pairs")) {
    predict_pairs(arguments);
  } else {
    predict_one(arguments);
  }
}

}  // namespace

std::vector<Command> predict_commands() {
  const Parameters wanted = {
      {"ITEM", "The item to estimate"},
      {"--pairs", "In place of USER and ITEM, a file of them", Parameter::Kind::optional, "FILE"},
  };
  return {
      {"predict", "Estimate ratings",
       join({store_parameters(), target_parameters(), wanted, format_parameters(),
             rule_parameters()}),
       predict},
  };
}

}  // namespace cairn::cli
