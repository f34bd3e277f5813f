#include "query/rules/resolve.hpp"

#include "query/models/models.hpp"
#include "query/rules/rule_options.hpp"
#include "storage/cache/stored_net.hpp"

namespace cairn::query {

Plans resolve(const Rule& rule, Question question, const Settings& saved,
              const storage::StoredNet& net, Models& models) {
  const Rule served = with_saved(rule, saved, question);
  try {
    return models.prepare(net, served, question);
  } catch (const Error& error) {
    // The refusal may be about an option that the caller never gave.
    if (error.kind() != ErrorKind::invalid_input || served == rule) throw;
    throw error.at("with the store's saved settings");
  }
}

Rule with_saved(const Rule& rule, const Settings& saved, Question question) {
  std::optional<Rule> base;
  if (question.kind == Question::Kind::list) base = saved.lists;
  if (question.kind == Question::Kind::estimate) base = saved.ratings;
  if (question.kind == Question::Kind::next) base = saved.next;
  if (!base || question.about != Side::users) return rule;
  Rule served = *base;
  for (const RuleOption& row : rule_table()) {
    if (!row.number(rule)) continue;
    if (row.saved == RuleOption::Saved::ignored) return rule;
    row.copy(rule, served);
  }
  // A saved ridge would be refused once the caller has turned the fit off.
  if (rule.refit == std::size_t{0}) served.ridge = rule.ridge;
  return served;
}

}  // namespace cairn::query
