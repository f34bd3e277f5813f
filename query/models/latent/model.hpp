#pragma once

#include "crn/activation.hpp"
#include "crn/workers.hpp"

#include <cairn/query.hpp>

#include <memory>

namespace cairn::query {

/// The observed covariance of more users or items than this is refused: it would pass 256 MB.
inline constexpr crn::Number max_observed_covariance = 8000;

struct LatentSpec {
  Method method = Method::svd;  ///< svd, pca or mf.
  std::size_t dimensions = 50;  ///< At most; a small net has fewer.
  /// The side that gets short vectors. mf gives them to both, and this is always users.
  crn::Side peers = crn::Side::users;
  Fill fill = Fill::row;
  Entries covariance = Entries::filled;
  Entries project = Entries::filled;

  bool operator==(const LatentSpec&) const = default;
};

/// A model's numbers, as they are stored.
struct ModelData {
  std::vector<std::uint32_t> integers;
  std::vector<float> floats;
};

/// Where each of a model's numbers goes when the store has renumbered one side.
struct NumberMap {
  static constexpr crn::Number gone = UINT32_MAX;

  std::vector<crn::Number> numbers;
  crn::Number limit = 0;  ///< Of the new numbers.
};

/// What one of the target's ratings, or one of its peers, adds to a score.
struct Contribution {
  crn::Side side;
  crn::Number number;
  double amount;
};

/// Short vectors for users or items. Immutable, and safe to share between threads.
///
/// The net passed to a query may be later than the one that was fitted: it may have numbers that
/// the model never saw, and numbers that have lost all their ratings. A target is always projected
/// from the ratings it has now.
class LatentModel {
 public:
  /// The net has at least one rating. `progress` may be empty.
  static LatentModel fit(const crn::Net& net, const LatentSpec& spec, const crn::Workers& workers,
                         const Progress& progress);
  /// Throws ErrorKind::damaged if the data is not of this spec's shape.
  LatentModel(const LatentSpec& spec, ModelData data);

  [[nodiscard]] const ModelData& data() const { return *data_; }
  [[nodiscard]] std::size_t dimensions() const;
  [[nodiscard]] crn::Number limit(crn::Side side) const;
  [[nodiscard]] LatentModel renumbered(const crn::PerSide<NumberMap>& maps) const;

  /// Sets the rounded cosine of the target with every case on its side: crn::excluded for padding
  /// and for a case that has no vector, or no rating now. All are excluded if the model knows
  /// nothing that the target rated.
  void compare(const crn::Net& net, const crn::TargetCase& target, std::span<double> cosines) const;

  /// For mf: a target on either side, fitted to its ratings with the other side's factors fixed.
  class Folded {
   public:
    Folded(const LatentModel& model, const crn::Net& net, const crn::TargetCase& target);

    /// How many of the target's ratings the model could use.
    [[nodiscard]] std::uint32_t support() const;
    /// The estimate, as an unclipped level, with one on the other side; nothing if it has no
    /// factors.
    [[nodiscard]] std::optional<double> level(crn::Number partner) const;
    /// The same for every partner; crn::excluded for one with no factors, or no rating now.
    void levels(const crn::Net& net, std::span<double> out) const;
    /// What each of the target's ratings adds to level(partner). The rest is the mean of all
    /// ratings and the partner's bias.
    void contributions(crn::Number partner, std::vector<Contribution>& out) const;

   private:
    struct Solution;
    std::shared_ptr<const Solution> solution_;
  };

 private:
  struct Geometry;
  LatentSpec spec_;
  std::shared_ptr<const ModelData> data_;
  std::shared_ptr<const Geometry> geometry_;
};

/// Refuses a matrix of more than 200 rows.
Covariances covariance_table(const crn::Net& net, const LatentSpec& spec);

}  // namespace cairn::query
