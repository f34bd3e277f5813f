// Each query has a GET for a stored id, and a POST that also takes a profile or long lists of ids.

#include "tools/server/call.hpp"
#include "tools/wire/provenance.hpp"
#include "tools/wire/rules.hpp"

#include <cairn/options.hpp>

namespace cairn::server {
namespace {

namespace json = wire::json;
using wire::JsonWriter;
using wire::Members;

/// Reads {"Alien": 5, "Heat": null}, or a basket: ["Alien", "Heat"].
Profile profile_of(const json::value& value, const Scale& scale) {
  Profile profile;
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
  Asker(Members& members, const Store& store)
      : user_(members.take("user", wire::id_of)),
        profile_(members.take(
            "profile", [&](const auto& value) { return profile_of(value, store.scale()); })) {
    if (user_.has_value() == profile_.has_value()) wire::refuse(R"(give "user" or "profile")");
  }

  [[nodiscard]] Target target() const { return user_ ? Target(*user_) : Target(*profile_); }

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

/// Writes the members that results have only where they apply.
class Extras {
 public:
  Extras(const Store& store, const Rule& rule) : store_(&store), rule_(&rule), titles_(store) {}

  void title(std::string_view item, JsonWriter& json) {
    if (const auto text = titles_.of(item); !text.empty()) json.member("title", text);
  }
  void label(double rating, JsonWriter& json) const {
    const Scale scale = store_->scale();
    if (scale.kind() == Scale::Kind::ordinal) json.member("label", scale.label_of(rating));
  }
  void provenance(const auto& result, JsonWriter& json) {
    if (result.lag) json.member("lag", *result.lag);
    if (rule_->explains()) wire::write_explanation(result.because, titles_, json.key("because"));
  }
  /// For a Pick or a Prospect. What popularity fills in has a score, but no rating.
  void ranked(const auto& result, JsonWriter& json) {
    json.member("score", result.score).member("source", options::name_of(result.source));
    const bool by_estimate = std::is_same_v<decltype(result), const Pick&>
                                 ? store_->ranks_by_estimate(*rule_)
                                 : ranks_by_estimate(*rule_);
    if (by_estimate && result.source != Source::popular) label(result.score, json);
    provenance(result, json);
  }
  void estimate(std::string_view item, const Estimate& result, JsonWriter& json) {
    json.member("item", item).member("value", result.value).member("neighbors", result.neighbors);
    json.member("source", options::name_of(result.source));
    title(item, json);
    label(result.value, json);
    provenance(result, json);
  }

 private:
  const Store* store_;
  const Rule* rule_;
  wire::Titles titles_;
};

void write_peer(std::string_view key, const Neighbor& peer, JsonWriter& json) {
  json.member(key, peer.id).member("similarity", peer.similarity).member("common", peer.common);
}

Response respond_list(std::string_view key, const auto& list, const Call& call, const Rule& rule,
                      const auto& write_result) {
  Extras extras(call.store, rule);
  return respond([&](JsonWriter& json) {
    json.key(key).objects(list, [&](const auto& result) { write_result(result, extras, json); });
  });
}

Outcome recommend(Call& call) {
  Members members(call.arguments);
  const Asker asker(members, call.store);
  const ListOptions options = finish_with_list(members);
  return respond_list("items", call.store.recommend(asker.target(), options), call, options.rule,
                      [](const Pick& pick, Extras& extras, JsonWriter& json) {
                        extras.title(pick.item, json.member("item", pick.item));
                        extras.ranked(pick, json);
                      });
}

Outcome audience(Call& call) {
  Members members(call.arguments);
  const std::string item = members.require("item", wire::id_of);
  const ListOptions options = finish_with_list(members);
  return respond_list("users", call.store.audience(item, options), call, options.rule,
                      [](const Prospect& prospect, Extras& extras, JsonWriter& json) {
                        extras.ranked(prospect, json.member("user", prospect.user));
                      });
}

Outcome neighbors(Call& call) {
  Members members(call.arguments);
  const Asker asker(members, call.store);
  const ListOptions options = finish_with_list(members);
  return respond_list("users", call.store.neighbors(asker.target(), options), call, options.rule,
                      [](const Neighbor& peer, Extras& extras, JsonWriter& json) {
                        write_peer("user", peer, json);
                        extras.provenance(peer, json);
                      });
}

Outcome similar(Call& call) {
  Members members(call.arguments);
  const std::string item = members.require("item", wire::id_of);
  const ListOptions options = finish_with_list(members);
  return respond_list("items", call.store.similar(item, options), call, options.rule,
                      [](const Neighbor& peer, Extras& extras, JsonWriter& json) {
                        write_peer("item", peer, json);
                        extras.title(peer.id, json);
                        extras.provenance(peer, json);
                      });
}

Outcome predict(Call& call) {
  Members members(call.arguments);
  const Asker asker(members, call.store);
  const std::string item = members.require("item", wire::id_of);
  const Rule rule = finish_with_rule(members);
  const Estimate estimate = call.store.predict(asker.target(), item, rule);
  return respond(
      [&](JsonWriter& json) { Extras(call.store, rule).estimate(item, estimate, json); });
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
  Members members(call.arguments);
  const std::vector<Pair> pairs = members.require("pairs", pairs_of);
  const Rule rule = finish_with_rule(members);
  auto pair = pairs.begin();
  return respond_list("predictions", call.store.predict(pairs, rule), call, rule,
                      [&](const Estimate& estimate, Extras& extras, JsonWriter& json) {
                        extras.estimate(pair->item, estimate, json.member("user", pair->user));
                        ++pair;
                      });
}

void write_terms(const Trace::Terms& terms, JsonWriter& json) {
  json.member("xy", terms.xy).member("x", terms.x).member("y", terms.y);
  json.member("xx", terms.xx).member("yy", terms.yy);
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
      write_terms(entity.terms, json.member("initial", entity.initial));
    });
    json.key("cases").objects(stages.cases, [&](const Trace::Case& reached) {
      write_peer("user", reached.neighbor, json);
      write_terms(reached.sums, json);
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
      {"GET", "/v1/items/{item}/similar", similar},
      {"GET", "/v1/items/{item}/audience", audience},
      {"POST", "/v1/recommendations", recommend},
      {"POST", "/v1/prediction", predict},
      {"POST", "/v1/predictions", predict_pairs},
      {"POST", "/v1/neighbors", neighbors},
      {"POST", "/v1/trace", trace},
      {"POST", "/v1/similar", similar},
      {"POST", "/v1/audience", audience},
  };
}

}  // namespace cairn::server
