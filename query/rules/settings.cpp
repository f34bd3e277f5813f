#include "query/rules/settings.hpp"

#include "storage/format/settings_record.hpp"

namespace cairn::query {

Rule with_saved(const Rule& rule, const Settings& saved, Question question) {
  const std::optional<Rule>& base =
      question.kind == Question::Kind::list ? saved.lists : saved.ratings;
  if (!base || question.kind == Question::Kind::neighbors || question.about != Side::users ||
      rule.preset != Preset::standard || rule.method || rule.similarity || rule.center ||
      rule.vote) {
    return rule;
  }
  Rule served = rule;
  served.preset = base->preset;
  storage::for_each_choice(served, *base, [](auto& field, const auto& saved_field) {
    if (!field) field = saved_field;
  });
  if (rule.refit == std::size_t{0}) served.ridge = rule.ridge;
  return served;
}

}  // namespace cairn::query
