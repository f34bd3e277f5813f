#include "tools/wire/rules.hpp"

#include "tools/wire/json_results.hpp"

#include <boost/algorithm/string/case_conv.hpp>

namespace cairn::wire {
namespace {

Rule rule_of(const json::value& object) {
  Members members(object);
  Rule rule = take_rule(members);
  members.finish();
  if (rule.explains()) refuse("explain is asked for with a query, and cannot be saved");
  return rule;
}

}  // namespace

options::Texts texts_of(const options::Description& option, const json::value& value) {
  using enum options::Type;
  if (option.takes_many() && (option.type != repeated || value.is_array())) return ids_of(value);
  const std::string given = text_of(value);
  if (option.type != flag) return {given};
  // As in ?explain, a flag needs no value. Python's clients send True.
  return {given.empty() ? "true" : boost::to_lower_copy(given)};
}

void write_option(const options::Description& option, const options::Texts& texts,
                  JsonWriter& json) {
  using enum options::Type;
  json.key(option.name);
  if (option.takes_many()) return json.values(texts);
  option.type == choice || option.type == text ? json.value(texts.at(0)) : json.raw(texts.at(0));
}

Rule take_rule(Members& members) { return take_options(options::rule_options(), members); }

ListOptions take_list_options(Members& members) {
  ListOptions list = take_options(options::list_options(), members);
  list.rule = take_rule(members);
  return list;
}

Settings take_settings(Members& members) {
  return {members.take("lists", rule_of), members.take("ratings", rule_of),
          members.take("next", rule_of)};
}

void write_settings(const Settings& settings, JsonWriter& json) {
  for_each_key(settings, [&](std::string_view key, const std::optional<Rule>& rule) {
    // Most stores never save a rule for `next`, so it appears only once there is one.
    if (rule || key != "next") json.key(key).raw(as_json(rule));
  });
}

}  // namespace cairn::wire
