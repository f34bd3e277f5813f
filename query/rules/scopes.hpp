#pragma once

#include "query/rules/methods.hpp"
#include "query/rules/rule_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>

namespace cairn::query {

/// The names of the rows that pass a test, as in "svd, pca and mf".
std::string names_of(const auto& table, const auto& passes) {
  std::vector<std::string_view> names;
  for (const auto& row : table) {
    if (std::invoke(passes, row)) names.push_back(row.name);
  }
  if (names.size() == 1) return std::string(names.front());
  return fmt::format("{} and {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

/// The scopes that the rows of rule_options.cpp choose from.
struct Scopes {
  using Kind = Question::Kind;

  static bool has_eigenvectors(const MethodRow& method) {
    return method.family == MethodRow::Family::eigenvectors;
  }

  Scope blends{"the method unified",
               [](const Plan& plan, Question) { return plan.rule.method == Method::unified; }};
  Scope latent_methods{"the methods " + names_of(methods, &MethodRow::is_latent),
                       [](const Plan& plan, Question) { return plan.latent.has_value(); }};
  Scope eigenvector_methods{
      "the methods " + names_of(methods, has_eigenvectors),
      [](const Plan& plan, Question) { return has_eigenvectors(row_of(plan.method)); }};
  Scope pca{"the method pca",
            [](const Plan& plan, Question) { return plan.method == Method::pca; }};

  Scope peers{"answers that come from peers",
              [](const Plan& plan, Question question) {
                return !plan.factorises() || question.kind == Kind::neighbors;
              },
              "mf estimates from its factors, not from peers"};
  Scope idf_similarities{
      "the similarities " + names_of(similarities, &SimilarityRow::takes_idf),
      [](const Plan& plan, Question) { return row_of(plan.peers.measure.similarity).takes_idf; },
      "idf weights their terms, so name one as the similarity"};

  Scope estimates{
      "rating estimates",
      [](const Plan& plan, Question question) {
        return question.kind != Kind::neighbors && plan.by_estimate;
      },
      "it has no bearing on who or what is similar, and to rank a list by estimate, name a center"};
  Scope baseline_estimates{"estimates from peers with the center baseline",
                           [](const Plan& plan, Question) {
                             return plan.by_estimate && plan.center == Center::baseline &&
                                    !plan.vote && !plan.factorises();
                           }};
  Scope all_but_support_lists{"rating estimates, neighbors and similar",
                              [](const Plan& plan, Question question) {
                                return question.kind != Kind::list || plan.by_estimate;
                              },
                              "to rank this list by estimate, name a center"};
  Scope live_support_lists{
      "lists that are ranked by the support of live peers",
      [](const Plan& plan, Question question) {
        return question.kind == Kind::list && !plan.by_estimate &&
               (plan.peers.side == question.about || plan.rule.method == Method::unified);
      }};
  Scope refits{"lists with refit", [](const Plan& plan, Question question) {
                 // The half of a blend that comes from peer groups is never fitted.
                 const bool is_other_half =
                     plan.rule.method == Method::unified && plan.peers.side != question.about;
                 return plan.fit_steps > 0 || is_other_half;
               }};

  Scope item_lists{"next, and lists of items that are ranked by support",
                   [](const Plan& plan, Question question) {
                     return plan.trend == 0 || (question.kind == Kind::list &&
                                                question.about == Side::users && !plan.by_estimate);
                   }};
  Scope next{"next", [](const Plan&, Question question) { return question.kind == Kind::next; }};
  Scope trending{"trending",
                 [](const Plan&, Question question) { return question.kind == Kind::trending; }};

  Scope questions_about_users{
      "queries about a user",
      [](const Plan&, Question question) { return question.about == Side::users; },
      "this question is about an item"};
  Scope weighted_profiles{
      "the method item, or user with " + names_of(similarities, &SimilarityRow::takes_weights),
      [](const Plan& plan, Question) {
        return !plan.latent && (plan.peers.side == Side::items ||
                                row_of(plan.peers.measure.similarity).takes_weights);
      },
      "the others count every rating alike"};
};

}  // namespace cairn::query
