// recommend, next, trending, neighbors, similar and audience.

#include "tools/cli/answers.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/groups.hpp"
#include "tools/cli/target.hpp"

namespace cairn::cli {
namespace {

Store open_for_list(const Arguments& arguments, const ListOptions& options) {
  Store store = open_store(arguments, OpenMode::read_only);
  for (const std::string& text : store.notes(options)) note(text);
  return store;
}

void note_if_unrated(const Store& store, const std::string& item, std::string_view otherwise) {
  if (store.has_item(item)) return;
  const CatalogEntry entry = store.catalog_entry(item).value_or(CatalogEntry());
  if (entry.title.empty() && entry.tags.empty()) note_unknown("item", item, otherwise);
}

void recommend(const Arguments& arguments) {
  require_one_target(arguments);
  const ListOptions options = list_options_of(arguments);
  const Store store = open_for_list(arguments, options);
  Answers<Pick> answers(store, style_of(arguments),
                        {.asked = {"user"},
                         .style = {.ratings = store.ranks_by_estimate(options.rule),
                                   .explained = options.rule.explains()}});
  if (arguments.flag("--all")) {
    store.recommend_all(options, [&](auto user, const auto& list) { answers.add({user}, list); });
  } else {
    const TargetArgument asker(arguments, store, "falling back to popular items");
    answers.add({asker.cell()}, store.recommend(asker.target(), options));
  }
  answers.finish();
}

void next(const Arguments& arguments) {
  if (!arguments.has("USER") && !arguments.has("--profile")) {
    throw UsageError("USER or --profile is required");
  }
  const ListOptions options = list_options_of(arguments);
  const Store store = open_for_list(arguments, options);
  Answers<Pick> answers(store, style_of(arguments),
                        {.asked = {"user"}, .style = {.explained = options.rule.explains()}});
  const TargetArgument asker(
      arguments, store,
      arguments.has("--profile") ? "going by the profile alone" : "falling back to popular items",
      /*takes_both=*/true);
  answers.add({asker.cell()}, store.next(asker.target(), options));
  answers.finish();
}

void trending(const Arguments& arguments) {
  const ListOptions options = list_options_of(arguments);
  const Store store = open_for_list(arguments, options);
  Answers<Pick> answers(store, style_of(arguments),
                        {.style = {.explained = options.rule.explains()}});
  answers.add({}, store.trending(options));
  answers.finish();
}

void neighbors(const Arguments& arguments) {
  require_one_target(arguments);
  const ListOptions options = list_options_of(arguments);
  const Store store = open_for_list(arguments, options);
  Answers<Neighbor> answers(store, style_of(arguments),
                            {.asked = {"user"},
                             .style = {.titled = false, .explained = options.rule.explains()},
                             .item_reason = "you both rated"});
  if (arguments.flag("--all")) {
    store.neighbors_all(options, [&](auto user, const auto& list) { answers.add({user}, list); });
  } else {
    const TargetArgument asker(arguments, store, "there are no neighbours");
    answers.add({asker.cell()}, store.neighbors(asker.target(), options));
  }
  answers.finish();
}

void similar(const Arguments& arguments) {
  arguments.allow_one_of({"ITEM", "--all"});
  const bool wants_all = arguments.flag("--all");
  if (!wants_all && !arguments.has("ITEM")) throw UsageError("ITEM or --all is required");
  const ListOptions options = list_options_of(arguments);
  const Store store = open_for_list(arguments, options);
  Answers<Neighbor> answers(store, style_of(arguments),
                            {.asked = {"item"},
                             .style = {.explained = options.rule.explains(),
                                       .pinned = !options.pins.empty() || options.saved},
                             .item_reason = "of"});
  if (wants_all) {
    store.similar_all(options, [&](auto item, const auto& list) { answers.add({item}, list); });
  } else {
    const std::string& item = arguments.text("ITEM");
    note_if_unrated(store, item, "nothing is similar to it");
    answers.add({item}, store.similar(item, options));
  }
  answers.finish();
}

void audience(const Arguments& arguments) {
  const ListOptions options = list_options_of(arguments);
  const Store store = open_for_list(arguments, options);
  const std::string& item = arguments.text("ITEM");
  note_if_unrated(store, item, "falling back to active users");
  Answers<Prospect> answers(
      store, style_of(arguments),
      {.asked = {"item"},
       .style = {.ratings = ranks_by_estimate(options.rule), .explained = options.rule.explains()},
       .item_reason = "they rated"});
  answers.add({item}, store.audience(item, options));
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
  const Parameters history = {
      {"USER", "A stored user"},
      {"--profile", "Items, oldest first, that follow USER's or stand alone: A,B,C or @FILE",
       optional, "LIST"}};
  const Parameter item = {"ITEM", "A stored item", required};
  return {
      {"recommend", "List items for a user", asking(users), recommend},
      {"next", "List what follows a user's history or a visitor's clicks", asking(history), next},
      {"trending", "List what is popular now", asking({}), trending},
      {"audience", "List users for an item", asking({item}), audience},
      {"neighbors", "List the most similar users", asking(users), neighbors},
      {"similar", "List the most similar items", asking(items), similar},
  };
}

}  // namespace cairn::cli
