#include "query/rules/refusals.hpp"

#include "query/rules/methods.hpp"
#include "query/rules/rule_options.hpp"

#include <cairn/error.hpp>

#include <fmt/format.h>

namespace cairn::query {
namespace {

using Kind = Question::Kind;
using options::Type;

[[noreturn]] void refuse(const std::string& reason) {
  throw Error(ErrorKind::invalid_input, reason);
}

void refuse_out_of_scope(const Plan& plan, Question question) {
  for (const RuleOption& row : rule_table()) {
    const auto value = row.number(plan.rule);
    const bool can_be_off = row.option.type == Type::flag || row.option.type == Type::count;
    if (!value || (can_be_off && *value == 0)) continue;
    for (const auto& [words, includes, hint] : row.scopes) {
      if (includes(plan, question)) continue;
      refuse(fmt::format("{} applies only to {}{}{}", row.option.name, words,
                         hint.empty() ? "" : "; ", hint));
    }
  }
}

void refuse_conflicts(const Plan& plan) {
  const Rule& rule = plan.rule;
  refuse_if(rule.fill && rule.covariance == Entries::observed && rule.project == Entries::observed,
            "with an observed covariance and an observed projection, no gap is ever filled");
  refuse_if(
      plan.latent && (plan.peers.measure.similarity != Similarity::cosine || rule.idf == true),
      "a latent method compares its short vectors by plain cosine, so it takes no other "
      "similarity and no idf");
  refuse_if(plan.vote && rule.center && rule.center != Center::none,
            "a vote is among the values as they were given, so it takes no center");
  refuse_if(plan.vote && rule.method == Method::unified,
            "two votes cannot be blended; take the method user or item");
}

void refuse_wrong_peers(const Plan& plan, Question question) {
  const bool on_other_side = plan.peers.side != question.about;
  refuse_if(question.kind == Kind::neighbors && on_other_side,
            question.about == Side::users
                ? "neighbours are users, and this method compares items"
                : "similar items are items, and this method compares users");
  const SimilarityRow& similarity = row_of(plan.peers.measure.similarity);
  if (similarity.items_only && plan.peers.side == Side::users) {
    refuse(fmt::format("{} can only compare items; take the method item", similarity.name));
  }
  if (!similarity.symmetric && question.kind == Kind::list && plan.by_estimate && on_other_side) {
    refuse(fmt::format(
        "{} is not symmetric, so it cannot rank this list by estimate; name another similarity",
        similarity.name));
  }
}

// An explanation must not give away other users' ratings unless the caller allowed it.
void refuse_revealing_explanation(const Plan& plan, Question question) {
  const bool made_of_users =
      question.about == Side::items &&
      (question.kind == Kind::neighbors || plan.peers.side == Side::users || plan.factorises());
  if (!plan.explain || plan.name_users || !made_of_users) return;
  throw Error(ErrorKind::invalid_input,
              "this answer is made of other users' ratings, so an explanation would name them",
              {{"to allow that", {{"name-users", "true"}}}});
}

}  // namespace

void refuse_if(bool senseless, std::string_view reason) {
  if (senseless) refuse(std::string(reason));
}

void refuse_out_of_range(const Rule& rule) {
  for (const RuleOption& row : rule_table()) {
    const options::Description& option = row.option;
    if (option.type != Type::count && option.type != Type::number) continue;
    if (const auto value = row.number(rule); value && !option.in_range(*value)) {
      refuse(fmt::format("{} must be {}", option.name, option.expected()));
    }
  }
}

void refuse_senseless(const Plan& plan, Question question) {
  refuse_out_of_scope(plan, question);
  refuse_conflicts(plan);
  refuse_wrong_peers(plan, question);
  refuse_revealing_explanation(plan, question);
}

}  // namespace cairn::query
