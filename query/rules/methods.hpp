#pragma once

#include "crn/numbers.hpp"

#include <cairn/query.hpp>

#include <array>
#include <optional>
#include <string_view>

/// The tables of methods and similarities: their names, and which options they can take.
/// CONTRIBUTING.md says how to add a row.
namespace cairn::query {

struct MethodRow {
  enum class Family : std::uint8_t {
    peers,         ///< Compares the ratings themselves.
    blend,         ///< Mixes the answers of `user` and `item`.
    eigenvectors,  ///< Compares short vectors that come from an eigendecomposition.
    factors,       ///< Estimates ratings from fitted factors, with no peers.
  };

  Method value;
  std::string_view name;
  std::string_view help;
  Family family = Family::peers;
  /// The side that its peers are on. Absent if the rule or the question decides.
  std::optional<crn::Side> peers = {};

  [[nodiscard]] constexpr bool is_latent() const {
    return family == Family::eigenvectors || family == Family::factors;
  }
};

inline constexpr auto methods = std::to_array<MethodRow>({
    {.value = Method::user,
     .name = "user",
     .help = "Finds users with similar ratings, and draws on what they rated",
     .peers = crn::Side::users},
    {.value = Method::item,
     .name = "item",
     .help = "Finds items that the same users rated alike",
     .peers = crn::Side::items},
    {.value = Method::unified,
     .name = "unified",
     .help = "Blends the answers of user and item",
     .family = MethodRow::Family::blend},
    {.value = Method::svd,
     .name = "svd",
     .help = "Finds peers among vectors shortened by a singular value decomposition",
     .family = MethodRow::Family::eigenvectors},
    {.value = Method::pca,
     .name = "pca",
     .help = "Finds peers among vectors shortened by principal component analysis",
     .family = MethodRow::Family::eigenvectors},
    {.value = Method::mf,
     .name = "mf",
     .help = "Estimates ratings by matrix factorisation",
     .family = MethodRow::Family::factors},
});

struct SimilarityRow {
  Similarity value;
  std::string_view name;
  std::string_view help;
  bool takes_idf = false;
  /// Whether it can weight each of a user's ratings, as half-life does.
  bool takes_weights = false;
  bool items_only = false;
  bool symmetric = true;
};

inline constexpr auto similarities = std::to_array<SimilarityRow>({
    {.value = Similarity::agreement,
     .name = "agreement",
     .help = "How much the two have in common, and how closely they agree on it",
     .takes_weights = true,
     .symmetric = false},
    {.value = Similarity::pearson,
     .name = "pearson",
     .help = "Correlation over the common ratings, around each one's overall mean",
     .takes_idf = true,
     .takes_weights = true},
    {.value = Similarity::pearson_pairwise,
     .name = "pearson-pairwise",
     .help = "Correlation around the means of the common ratings alone",
     .takes_weights = true},
    {.value = Similarity::cosine,
     .name = "cosine",
     .help = "The cosine over the common ratings",
     .takes_idf = true,
     .takes_weights = true},
    {.value = Similarity::cosine_full,
     .name = "cosine-full",
     .help = "The cosine over all ratings, with gaps as zeros"},
    {.value = Similarity::jaccard,
     .name = "jaccard",
     .help = "What both rated, as a share of what either rated"},
    {.value = Similarity::msd,
     .name = "msd",
     .help = "Falls as the mean squared difference of the common ratings grows"},
    {.value = Similarity::adjusted_cosine,
     .name = "adjusted-cosine",
     .help = "Between items only: the cosine after each user's mean is taken off",
     .takes_idf = true,
     .items_only = true},
    {.value = Similarity::residual,
     .name = "residual",
     .help = "Between items only: the cosine after the baseline estimate is taken off",
     .takes_idf = true,
     .items_only = true},
});

constexpr bool is_in_enum_order(const auto& table) {
  for (std::size_t at = 0; at < table.size(); ++at) {
    if (static_cast<std::size_t>(table[at].value) != at) return false;
  }
  return true;
}
static_assert(is_in_enum_order(methods) && is_in_enum_order(similarities));

constexpr const MethodRow& row_of(Method method) {
  return methods.at(static_cast<std::size_t>(method));
}
constexpr const SimilarityRow& row_of(Similarity similarity) {
  return similarities.at(static_cast<std::size_t>(similarity));
}

}  // namespace cairn::query
