#include "query/rules/refusals.hpp"

#include <cairn/error.hpp>

namespace cairn::query {
namespace {

using Kind = Question::Kind;

bool outside(std::optional<double> value, double low, double high) {
  return value && !(*value >= low && *value <= high);
}

void refuse_out_of_range(const Rule& rule) {
  refuse_if(rule.k == std::size_t{0}, "k must be at least 1");
  refuse_if(outside(rule.shrink, 0, 1e15), "shrink must be a number, 0 or more");
  refuse_if(outside(rule.significance, 0, 1e15), "significance must be a number, 0 or more");
  refuse_if(outside(rule.amplify, 1e-3, 16), "amplify must be above 0 and at most 16");
  refuse_if(outside(rule.damping, 0, 1e15), "damping must be a number, 0 or more");
  refuse_if(outside(rule.sharpness, 0, 16), "sharpness must be from 0 to 16");
  refuse_if(outside(rule.novelty, -1, 1), "novelty must be from -1 to 1");
  refuse_if(rule.refit > std::size_t{100}, "refit takes at most 100 steps");
  refuse_if(outside(rule.ridge, 1e-3, 1e9), "ridge must be from 0.001 to 1e9");
  refuse_if(outside(rule.half_life, 1e-6, 1e9), "half-life must be from 0.000001 to 1e9 days");
  refuse_if(outside(rule.blend, 0, 1), "blend must be from 0 to 1");
  refuse_if(rule.dimensions && (*rule.dimensions < 1 || *rule.dimensions > 512),
            "dimensions must be from 1 to 512");
}

void refuse_latent_options(const Rule& rule, Method method, Question question) {
  const bool eigen = method == Method::svd || method == Method::pca;
  const bool latent = eigen || method == Method::mf;
  refuse_if(!latent && rule.dimensions, "dimensions applies only to the methods svd, pca and mf");
  refuse_if(!eigen && (rule.fill || rule.reduce || rule.project),
            "fill, reduce and project apply only to the methods svd and pca");
  refuse_if(method != Method::pca && rule.covariance, "covariance applies only to the method pca");
  refuse_if(rule.fill && rule.covariance == Entries::observed && rule.project == Entries::observed,
            "with an observed covariance and an observed projection, no gap is ever filled");
  refuse_if(
      latent && ((rule.similarity && rule.similarity != Similarity::cosine) || rule.idf == true),
      "svd, pca and mf compare their short vectors by plain cosine, so take no other similarity "
      "and no idf");
  const bool chooses_peers = rule.similarity || rule.k || rule.center || rule.vote == true ||
                             rule.shrink || rule.amplify || rule.significance ||
                             rule.negative == true;
  refuse_if(method == Method::mf && question.kind != Kind::neighbors && chooses_peers,
            "mf estimates from its factors, not from peers, so the options for peers do not apply");
}

void refuse_half_life(const Plan& plan, Question question) {
  using enum Similarity;
  const Similarity similarity = plan.peers.measure.similarity;
  refuse_if(question.about == Side::items,
            "half-life weights the asking user's ratings, and this question is about an item");
  refuse_if(plan.latent.has_value(),
            "svd, pca and mf count every rating alike, so take no half-life");
  refuse_if(
      plan.peers.side == Side::users &&
          (similarity == cosine_full || similarity == jaccard || similarity == msd),
      "between users, half-life weights only agreement, pearson, pearson-pairwise and cosine");
}

}  // namespace

void refuse_if(bool senseless, std::string_view reason) {
  if (senseless) throw Error(ErrorKind::invalid_input, std::string(reason));
}

void refuse_senseless(const Rule& rule, Method method, Question question) {
  refuse_out_of_range(rule);
  refuse_latent_options(rule, method, question);
  refuse_if(rule.blend && method != Method::unified, "blend applies only to the method unified");
  refuse_if(rule.vote == true && rule.center && rule.center != Center::none,
            "a vote is among the values as they were given, so it takes no center");
  refuse_if(rule.vote == true && method == Method::unified,
            "two votes cannot be blended; take the method user or item");
  refuse_if(question.kind == Kind::neighbors && (rule.center || rule.clip || rule.vote == true),
            "center, vote and clip shape rating estimates; they have no bearing on who or what is "
            "similar");
}

void refuse_senseless(const Rule& rule, const Plan& plan, Question question) {
  using enum Similarity;
  const Similarity similarity = plan.peers.measure.similarity;
  const bool between_items_only = similarity == adjusted_cosine || similarity == residual;
  refuse_if(question.kind == Kind::neighbors && plan.peers.side != question.about,
            question.about == Side::users
                ? "neighbours are users, and this method compares items"
                : "similar items are items, and this method compares users");
  refuse_if(between_items_only && plan.peers.side == Side::users,
            "adjusted-cosine and residual compare items; take the method item");
  refuse_if(
      rule.idf == true && !between_items_only && similarity != pearson && similarity != cosine,
      "idf weights pearson, cosine, adjusted-cosine and residual; name one as the similarity");
  refuse_if(question.kind == Kind::list && !plan.by_estimate && (plan.clip || plan.peers.floor < 0),
            "clip and negative apply to rating estimates, and this list is ranked by its peers' "
            "support; name a center to rank it by estimate");
  refuse_if(question.kind == Kind::list && plan.by_estimate && plan.peers.side != question.about &&
                similarity == agreement,
            "agreement is not symmetric, so it cannot rank this list by estimate; name another "
            "similarity");
  const bool by_live_support =
      question.kind == Kind::list && !plan.by_estimate &&
      (plan.peers.side == question.about || rule.method == Method::unified);
  refuse_if(
      !by_live_support && (rule.sharpness || rule.novelty || plan.refit > 0),
      "sharpness, novelty and refit shape only a list that is ranked by the support of live peers");
  if (rule.half_life) refuse_half_life(plan, question);
  refuse_if(rule.ridge && plan.refit == 0, "ridge applies only with refit");
  refuse_if(rule.damping && (!plan.by_estimate || plan.center != Center::baseline || plan.vote ||
                             plan.factorises()),
            "damping applies only to estimates from peers with the center baseline");
  const bool made_of_users =
      question.about == Side::items &&
      (question.kind == Kind::neighbors || plan.peers.side == Side::users || plan.factorises());
  refuse_if(plan.explain && !plan.name_users && made_of_users,
            "this answer is made of other users' ratings, so explaining it needs name-users");
}

}  // namespace cairn::query
