#include "tools/wire/rules.hpp"

#include "tools/options/query_options.hpp"

#include <boost/algorithm/string/case_conv.hpp>

namespace cairn::wire {
namespace {

template <class Options>
Options take_options(std::span<const options::Option<Options>> table, Members& members) {
  Options taken;
  for (const auto& option : table) {
    members.take(option.name, [&](const json::value& value) {
      std::string text = text_of(value);
      // As in ?explain, a flag needs no value. Python's clients send True.
      if (option.value_name.empty()) text = text.empty() ? "true" : boost::to_lower_copy(text);
      option.set(taken, text);
      return true;
    });
  }
  return taken;
}

Rule rule_of(const json::value& object) {
  Members members(object);
  Rule rule = take_rule(members);
  members.finish();
  if (rule.explain) refuse("explain is asked for with a query, and cannot be saved");
  return rule;
}

void write_rule(const std::optional<Rule>& rule, JsonWriter& json) {
  if (!rule) return json.raw("null");
  json.object([&] {
    for (const auto& option : options::rule_options()) {
      const std::string text = option.text(*rule);
      if (text.empty()) continue;
      json.key(option.name);
      option.is_choice() ? json.value(text) : json.raw(text);
    }
  });
}

}  // namespace

Rule take_rule(Members& members) { return take_options(options::rule_options(), members); }

ListOptions take_list_options(Members& members) {
  ListOptions list = take_options(options::list_options(), members);
  list.exclude = members.take("exclude", ids_of).value_or(list.exclude);
  list.only = members.take("only", ids_of);
  list.rule = take_rule(members);
  return list;
}

Settings take_settings(Members& members) {
  return {members.take("lists", rule_of), members.take("ratings", rule_of)};
}

void write_settings(const Settings& settings, JsonWriter& json) {
  write_rule(settings.lists, json.key("lists"));
  write_rule(settings.ratings, json.key("ratings"));
}

}  // namespace cairn::wire
