#pragma once

#include <cairn/query.hpp>

#include <string>
#include <vector>

namespace cairn::bench {

struct NamedRule {
  std::string name;
  Rule rule;
};

/// The complete search that the rivals also make.
inline ListOptions pearson_search() {
  return {.count = 40, .rule = {.similarity = Similarity::pearson}};
}

inline std::vector<NamedRule> peer_group_rules() {
  return {{"item_peers_20", {.method = Method::item, .k = 20}},
          {"item_peers_100", {.method = Method::item, .k = 100}}};
}

inline std::vector<NamedRule> latent_rules() {
  constexpr std::size_t d = 50;
  return {{"svd", {.method = Method::svd, .dimensions = d}},
          {"svd_column", {.method = Method::svd, .dimensions = d, .fill = Fill::column}},
          {"svd_users", {.method = Method::svd, .dimensions = d, .reduce = Reduce::users}},
          {"pca", {.method = Method::pca, .dimensions = d}},
          {"pca_observed",
           {.method = Method::pca,
            .dimensions = d,
            .covariance = Entries::observed,
            .project = Entries::observed}},
          {"mf", {.method = Method::mf, .dimensions = d}}};
}

}  // namespace cairn::bench
