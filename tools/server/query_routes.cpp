// Each query has a GET for a stored id, and a POST that also takes a profile or long lists of ids.

#include "tools/server/call.hpp"
#include "tools/wire/answers.hpp"
#include "tools/wire/json_results.hpp"
#include "tools/wire/rules.hpp"
#include "tools/wire/update.hpp"

namespace cairn::server {
namespace {

namespace json = wire::json;
using wire::JsonWriter;
using wire::Members;

ProfileEntry entry_of(const json::value& value, const Scale& scale) {
  if (!value.is_object()) return {wire::id_of(value)};
  Members members(value);
  ProfileEntry entry{
      members.require("item", wire::id_of),
      members.take("rating", [&](const auto& rating) { return wire::rating_of(rating, scale); }),
      wire::take_time(members)};
  members.finish();
  return entry;
}

/// Reads {"Alien": 5, "Heat": null}, or a list: ["Alien", {"item": "Heat", "time": 1700000000}].
Profile profile_of(const json::value& value, const Scale& scale) {
  Profile profile;
  if (value.is_array()) {
    for (const json::value& entry : value.get_array()) profile.push_back(entry_of(entry, scale));
    return profile;
  }
  if (!value.is_object()) {
    for (std::string& item : wire::ids_of(value)) profile.push_back({std::move(item)});
    return profile;
  }
  for (const auto& [item, rating] : value.get_object()) {
    profile.push_back({std::string(item)});
    if (!rating.is_null()) profile.back().value = wire::rating_of(rating, scale);
  }
  return profile;
}

class Asker {
 public:
  Asker(Members& members, const Store& store, bool takes_both = false)
      : user_(members.take("user", wire::id_of)),
        profile_(members.take(
            "profile", [&](const auto& value) { return profile_of(value, store.scale()); })) {
    if (user_ ? profile_ && !takes_both : !profile_) wire::refuse(R"(give "user" or "profile")");
  }

  [[nodiscard]] Target target() const {
    if (user_ && profile_) return {*user_, *profile_};
    return user_ ? Target(*user_) : Target(*profile_);
  }

 private:
  std::optional<std::string> user_;
  std::optional<Profile> profile_;
};

Rule finish_with_rule(Members& members) {
  const Rule rule = wire::take_rule(members);
  members.finish();
  require_few("k", rule.k.value_or(0));
  return rule;
}

ListOptions finish_with_list(Members& members) {
  ListOptions options = wire::take_list_options(members);
  members.finish();
  require_few("n with offset", options.count + options.offset);
  require_few("k", options.rule.k.value_or(0));
  return options;
}

/// `store` is the snapshot that gave the list, so that titles come from the same state.
template <class Answer>
Response respond_list(std::string_view key, const std::vector<Answer>& list, const Store& store,
                      const ListOptions& options, wire::AnswerStyle style) {
  style.explained = options.rule.explains();
  style.pinned = !options.pins.empty() || options.saved;
  const std::vector<std::string> notes = store.notes(options);
  wire::Answers answers(store, style);
  return respond([&](JsonWriter& json) {
    if (!notes.empty()) json.key("notes").values(notes);
    json.key(key).objects(list, [&](const Answer& answer) { answers.write(answer, {}, json); });
  });
}

Outcome recommend(Call& call) {
  const Store store = call.store.snapshot();
  Members members(call.arguments);
  const Asker asker(members, store);
  const ListOptions options = finish_with_list(members);
  return respond_list("items", store.recommend(asker.target(), options), store, options,
                      {.ratings = store.ranks_by_estimate(options.rule)});
}

Outcome next(Call& call) {
  const Store store = call.store.snapshot();
  Members members(call.arguments);
  const Asker asker(members, store, /*takes_both=*/true);
  const ListOptions options = finish_with_list(members);
  return respond_list("items", store.next(asker.target(), options), store, options, {});
}

Outcome trending(Call& call) {
  const Store store = call.store.snapshot();
  Members members(call.arguments);
  const ListOptions options = finish_with_list(members);
  return respond_list("items", store.trending(options), store, options, {});
}

Outcome audience(Call& call) {
  const Store store = call.store.snapshot();
  Members members(call.arguments);
  const std::string item = members.require("item", wire::id_of);
  const ListOptions options = finish_with_list(members);
  return respond_list("users", store.audience(item, options), store, options,
                      {.titled = false, .ratings = ranks_by_estimate(options.rule)});
}

Outcome neighbors(Call& call) {
  const Store store = call.store.snapshot();
  Members members(call.arguments);
  const Asker asker(members, store);
  const ListOptions options = finish_with_list(members);
  return respond_list("users", store.neighbors(asker.target(), options), store, options,
                      {.id_key = "user", .titled = false});
}

Outcome similar(Call& call) {
  const Store store = call.store.snapshot();
  Members members(call.arguments);
  const std::string item = members.require("item", wire::id_of);
  const ListOptions options = finish_with_list(members);
  return respond_list("items", store.similar(item, options), store, options, {.id_key = "item"});
}

Outcome predict(Call& call) {
  const Store store = call.store.snapshot();
  Members members(call.arguments);
  const Asker asker(members, store);
  const std::string item = members.require("item", wire::id_of);
  const Rule rule = finish_with_rule(members);
  const Estimate estimate = store.predict(asker.target(), item, rule);
  wire::Answers answers(store, {.ratings = true, .explained = rule.explains()});
  return respond(
      [&](JsonWriter& json) { answers.write(estimate, item, json.member("item", item)); });
}

std::vector<Pair> pairs_of(const json::value& value) {
  const json::array& elements = wire::array_of(value);
  require_few("their number", elements.size());
  std::vector<Pair> pairs;
  for (const json::value& element : elements) {
    Members members(element);
    pairs.push_back({members.require("user", wire::id_of), members.require("item", wire::id_of)});
    members.finish();
  }
  return pairs;
}

Outcome predict_pairs(Call& call) {
  const Store store = call.store.snapshot();
  Members members(call.arguments);
  const std::vector<Pair> pairs = members.require("pairs", pairs_of);
  const Rule rule = finish_with_rule(members);
  const std::vector<Estimate> estimates = store.predict(pairs, rule);
  wire::Answers answers(store, {.ratings = true, .explained = rule.explains()});
  auto estimate = estimates.begin();
  return respond([&](JsonWriter& json) {
    json.key("predictions").objects(pairs, [&](const Pair& pair) {
      json.member("user", pair.user).member("item", pair.item);
      answers.write(*estimate++, pair.item, json);
    });
  });
}

Outcome trace(Call& call) {
  Members members(call.arguments);
  const Asker asker(members, call.store);
  const ListOptions options = finish_with_list(members);
  if (options.rule.explains()) wire::refuse("a trace is its own explanation; drop explain");
  const Trace stages = call.store.trace(asker.target(), options);
  return respond([&](JsonWriter& json) {
    json.key("entities").objects(stages.entities, [&](const Trace::Entity& entity) {
      json.member("item", entity.item).member("cases", entity.cases);
      wire::write_members(entity.terms, json.member("initial", entity.initial));
    });
    json.key("cases").objects(stages.cases, [&](const Trace::Case& reached) {
      const Neighbor& peer = reached.neighbor;
      json.member("user", peer.id)
          .member("similarity", peer.similarity)
          .member("common", peer.common);
      wire::write_members(reached.sums, json);
      json.key("entities").values(reached.entities);
    });
  });
}

}  // namespace

std::vector<Route> query_routes() {
  return {
      {"GET", "/v1/users/{user}/recommendations", recommend},
      {"GET", "/v1/users/{user}/predictions/{item}", predict},
      {"GET", "/v1/users/{user}/neighbors", neighbors},
      {"GET", "/v1/users/{user}/trace", trace},
      {"GET", "/v1/users/{user}/next", next},
      {"GET", "/v1/trending", trending},
      {"GET", "/v1/items/{item}/similar", similar},
      {"GET", "/v1/items/{item}/audience", audience},
      {"POST", "/v1/recommendations", recommend},
      {"POST", "/v1/next", next},
      {"POST", "/v1/trending", trending},
      {"POST", "/v1/prediction", predict},
      {"POST", "/v1/predictions", predict_pairs},
      {"POST", "/v1/neighbors", neighbors},
      {"POST", "/v1/trace", trace},
      {"POST", "/v1/similar", similar},
      {"POST", "/v1/audience", audience},
  };
}

}  // namespace cairn::server
