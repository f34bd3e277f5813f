// recommend, neighbors and predict.

#include "tools/cli/console.hpp"
#include "tools/cli/groups.hpp"
#include "tools/cli/target.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace cairn::cli {
namespace {

std::string_view name_of(Source source) {
  constexpr std::array<std::string_view, 3> names = {"neighbors", "popular", "baseline"};
  return names.at(static_cast<std::size_t>(source));
}

void recommend(const Arguments& arguments) {
  require_one_target(arguments);
  const ListOptions options = list_options_of(arguments);
  const Store store = open_store(arguments, OpenMode::read_only);
  Results results(style_of(arguments), {"user", "item", "score", "source"});
  const auto add = [&](const Cell& user, const std::vector<Pick>& picks) {
    for (const Pick& pick : picks) results.add({user, pick.item, pick.score, name_of(pick.source)});
  };
  if (arguments.flag("--all")) {
    store.recommend_all(options, add);
  } else {
    const Asker asker(arguments, store, "falling back to popular items");
    add(asker.cell(), store.recommend(asker.target(), options));
  }
  results.flush();
}

void neighbors(const Arguments& arguments) {
  require_one_target(arguments);
  const ListOptions options = list_options_of(arguments);
  const Store store = open_store(arguments, OpenMode::read_only);
  Results results(style_of(arguments), {"user", "neighbor", "similarity", "common"});
  const auto add = [&](const Cell& user, const std::vector<Neighbor>& list) {
    for (const auto& [id, similarity, common] : list) {
      results.add({user, id, similarity, std::uint64_t{common}});
    }
  };
  if (arguments.flag("--all")) {
    store.neighbors_all(options, add);
  } else {
    const Asker asker(arguments, store, "there are no neighbours");
    add(asker.cell(), store.neighbors(asker.target(), options));
  }
  results.flush();
}

class Estimates {
 public:
  Estimates(Style style, const Store& store) : scale_(store.scale()), results_(style, keys()) {}

  void add(const Cell& user, std::string_view item, const Estimate& estimate) {
    results_.add({user, item, estimate.value, std::uint64_t{estimate.neighbors},
                  name_of(estimate.source), scale_.label_of(estimate.value)});
  }
  void flush() { results_.flush(); }

 private:
  [[nodiscard]] std::vector<std::string_view> keys() const {
    std::vector<std::string_view> names = {"user", "item", "value", "neighbors", "source"};
    if (scale_.kind() == Scale::Kind::ordinal) names.emplace_back("label");
    return names;
  }

  Scale scale_;
  Results results_;
};

void predict_pairs(const Arguments& arguments) {
  const Rule rule = rule_of(arguments);
  const FileFormat format = format_of(arguments);
  const Store store = open_store(arguments, OpenMode::read_only);
  const std::vector<Pair> pairs = read_pairs(arguments.text("--pairs"), format);
  const std::vector<Estimate> answers = store.predict(pairs, rule);

  Estimates estimates(style_of(arguments), store);
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    estimates.add(pairs[at].user, pairs[at].item, answers[at]);
  }
  estimates.flush();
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
  const Asker asker(arguments, store, fallback);
  if (!store.has_item(item)) note_unknown("item", item, fallback);
  Estimates estimates(style_of(arguments), store);
  estimates.add(asker.cell(), item, store.predict(asker.target(), item, rule));
  estimates.flush();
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

std::vector<Command> query_commands() {
  using enum Parameter::Kind;
  const Parameter all = {"--all", "In place of USER, every user", flag};
  const Parameters list = join({store_parameters(), target_parameters(), {all}, list_parameters()});
  const Parameters wanted = {
      {"ITEM", "The item to estimate"},
      {"--pairs", "In place of USER and ITEM, a file of them", optional, "FILE"},
  };
  return {
      {"recommend", "List items for a user", list, recommend},
      {"neighbors", "List the most similar users", list, neighbors},
      {"predict", "Estimate ratings",
       join({store_parameters(), target_parameters(), wanted, format_parameters(),
             rule_parameters()}),
       predict},
  };
}

}  // namespace cairn::cli
