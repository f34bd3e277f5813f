// recommend, neighbors, similar and audience.

#include "tools/cli/answers.hpp"
#include "tools/cli/groups.hpp"
#include "tools/cli/target.hpp"

#include <cairn/options.hpp>

namespace cairn::cli {
namespace {

Answers::Extras ranking_extras(const Store& store, const Rule& rule, bool by_estimate,
                               std::string_view item_reason, std::size_t titled) {
  return {.scale = by_estimate ? std::optional(store.scale()) : std::nullopt,
          .explain = rule.explains(),
          .item_reason = item_reason,
          .titled = titled};
}

/// For a Pick or a Prospect. What popularity fills in has a score, but no rating.
void add_ranked(Answers& answers, const Cell& asked, std::string_view id, const auto& entry) {
  answers.add({asked, id, entry.score, options::name_of(entry.source)}, entry.lag, entry.because,
              entry.source == Source::popular ? std::nullopt : std::optional(entry.score));
}

void add_neighbors(Answers& answers, const Cell& asked, const std::vector<Neighbor>& list) {
  for (const Neighbor& peer : list) {
    answers.add({asked, peer.id, peer.similarity, std::uint64_t{peer.common}}, peer.lag,
                peer.because);
  }
}

void recommend(const Arguments& arguments) {
  require_one_target(arguments);
  const ListOptions options = list_options_of(arguments);
  const Store store = open_store(arguments, OpenMode::read_only);
  Answers answers(
      store, style_of(arguments), {"user", "item", "score", "source"},
      ranking_extras(store, options.rule, store.ranks_by_estimate(options.rule), "you rated", 1));
  const auto add = [&](const Cell& user, const std::vector<Pick>& picks) {
    for (const Pick& pick : picks) add_ranked(answers, user, pick.item, pick);
  };
  if (arguments.flag("--all")) {
    store.recommend_all(options, add);
  } else {
    const Asker asker(arguments, store, "falling back to popular items");
    add(asker.cell(), store.recommend(asker.target(), options));
  }
  answers.finish();
}

void neighbors(const Arguments& arguments) {
  require_one_target(arguments);
  const ListOptions options = list_options_of(arguments);
  const Store store = open_store(arguments, OpenMode::read_only);
  Answers answers(
      store, style_of(arguments), {"user", "neighbor", "similarity", "common"},
      {.explain = options.rule.explains(), .item_reason = "you both rated", .titled = {}});
  const auto add = [&](const Cell& user, const auto& list) { add_neighbors(answers, user, list); };
  if (arguments.flag("--all")) {
    store.neighbors_all(options, add);
  } else {
    const Asker asker(arguments, store, "there are no neighbours");
    add(asker.cell(), store.neighbors(asker.target(), options));
  }
  answers.finish();
}

void similar(const Arguments& arguments) {
  arguments.allow_one_of({"ITEM", "--all"});
  const bool wants_all = arguments.flag("--all");
  if (!wants_all && !arguments.has("ITEM")) throw UsageError("ITEM or --all is required");
  const ListOptions options = list_options_of(arguments);
  const Store store = open_store(arguments, OpenMode::read_only);
  Answers answers(store, style_of(arguments), {"item", "neighbor", "similarity", "common"},
                  {.explain = options.rule.explains(), .item_reason = "of"});
  const auto add = [&](const Cell& item, const auto& list) { add_neighbors(answers, item, list); };
  if (wants_all) {
    store.similar_all(options, add);
  } else {
    const std::string& item = arguments.text("ITEM");
    if (!store.has_item(item)) note_unknown("item", item, "nothing is similar to it");
    add(item, store.similar(item, options));
  }
  answers.finish();
}

void audience(const Arguments& arguments) {
  const ListOptions options = list_options_of(arguments);
  const Store store = open_store(arguments, OpenMode::read_only);
  const std::string& item = arguments.text("ITEM");
  if (!store.has_item(item)) note_unknown("item", item, "falling back to active users");
  Answers answers(
      store, style_of(arguments), {"item", "user", "score", "source"},
      ranking_extras(store, options.rule, ranks_by_estimate(options.rule), "they rated", 0));
  for (const Prospect& prospect : store.audience(item, options)) {
    add_ranked(answers, item, prospect.user, prospect);
  }
  answers.finish();
}

}  // namespace

std::vector<Command> list_commands() {
  using enum Parameter::Kind;
  const auto asking = [](const Parameters& about) {
    return join({store_parameters(), about, list_parameters()});
  };
  const Parameters users =
      join({target_parameters(), {{"--all", "In place of USER, every user", flag}}});
  const Parameters items = {{"ITEM", "A stored item"},
                            {"--all", "In place of ITEM, every item", flag}};
  const Parameter item = {"ITEM", "A stored item", required};
  return {
      {"recommend", "List items for a user", asking(users), recommend},
      {"audience", "List users for an item", asking({item}), audience},
      {"neighbors", "List the most similar users", asking(users), neighbors},
      {"similar", "List the most similar items", asking(items), similar},
  };
}

}  // namespace cairn::cli
