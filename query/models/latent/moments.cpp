#include "query/models/latent/moments.hpp"

#include <cairn/error.hpp>

#include <fmt/format.h>
#include <Eigen/Core>

namespace cairn::query::latent {
namespace {

using Eigen::Index;
using Eigen::VectorXd;

constexpr std::size_t lines_per_moment_task = 256;

Index index(std::size_t count) { return static_cast<Index>(count); }

bool is_observed(const LatentSpec& spec) {
  return spec.method == Method::pca && spec.covariance == Entries::observed;
}

// XᵀX, or the covariance, of the filled matrix X = S + abᵀ. S holds each rating less what would
// have filled its place, and of a and b one holds the means and the other ones.
class FilledMoments {
 public:
  FilledMoments(const RatingMatrix& ratings, const Scale& scale, const LatentSpec& spec,
                const crn::Workers& workers)
      : cases_(&ratings[spec.peers]),
        features_(&ratings[opposite(spec.peers)]),
        filler_(fills_by_case(spec) ? cases_ : features_),
        workers_(&workers),
        step_(scale.step()),
        centred_(spec.method == Method::pca),
        a_(factor(*cases_, scale)),
        b_(factor(*features_, scale)) {
    if (!centred_) return;
    // Taking one entry away first makes equal entries exactly zero.
    a_.array() -= double{a_[0]};
    a_.array() -= a_.mean();
  }

  void operator()(std::span<const double> in, std::span<double> out) const {
    const auto vector = VectorXd::Map(in.data(), index(in.size()));
    VectorXd image = sparse_product(*cases_, in.data()) + (a_ * b_.dot(vector));
    if (centred_) {
      image.array() -= image.mean();
      image /= std::max(1.0, static_cast<double>(cases_->size()) - 1);
    }
    VectorXd::Map(out.data(), index(out.size())) =
        sparse_product(*features_, image.data()) + (b_ * a_.dot(image));
  }

 private:
  [[nodiscard]] VectorXd factor(const Lines& lines, const Scale& scale) const {
    if (&lines != filler_) return VectorXd::Ones(index(lines.size()));
    const auto means = VectorXd::Map(lines.means.data(), index(lines.size())).array();
    return scale.value_of(0) + (step_ * means);
  }

  [[nodiscard]] VectorXd sparse_product(const Lines& lines, const double* vector) const {
    VectorXd product(index(lines.size()));
    const bool own_mean = &lines == filler_;
    const double* const means = filler_->means.data();
    for_each_run(
        *workers_, lines.size(), lines_per_moment_task, [&](std::size_t first, std::size_t end) {
          for (std::size_t line = first; line < end; ++line) {
            double sum = 0;
            for (std::size_t i = lines.starts[line]; i < lines.starts[line + 1]; ++i) {
              const std::size_t partner = lines.partners[i];
              sum += (lines.levels[i] - means[own_mean ? line : partner]) * vector[partner];
            }
            product[index(line)] = step_ * sum;
          }
        });
    return product;
  }

  const Lines* cases_;
  const Lines* features_;
  const Lines* filler_;
  const crn::Workers* workers_;
  double step_;
  bool centred_;
  VectorXd a_, b_;
};

// The covariance over co-rated entries, held as its lower triangle.
class ObservedCovariance {
 public:
  ObservedCovariance(const Lines& cases, const Lines& features, double step,
                     const crn::Workers& workers)
      : rows_(features.size()), workers_(&workers) {
    workers.for_each(rows_.size(), [&](std::size_t feature) {
      crn::check_cancelled();
      rows_[feature] = step * step * row_in_levels(cases, features, feature);
    });
  }

  void operator()(std::span<const double> in, std::span<double> out) const {
    const auto vector = VectorXd::Map(in.data(), index(in.size()));
    crn::check_cancelled();
    // A fixed number of shares, so that the sums do not depend on the number of threads.
    constexpr std::size_t shares = 16;
    Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(vector.size(), shares);
    workers_->for_each(shares, [&](std::size_t share) {
      auto sum = sums.col(index(share));
      for (std::size_t feature = share; feature < rows_.size(); feature += shares) {
        const VectorXd& row = rows_[feature];
        const Index i = index(feature);
        sum[i] += row.dot(vector.head(i + 1));
        sum.head(i) += vector[i] * row.head(i);
      }
    });
    VectorXd::Map(out.data(), vector.size()) = sums.rowwise().sum();
  }

 private:
  static VectorXd row_in_levels(const Lines& cases, const Lines& features, std::size_t feature) {
    VectorXd row = VectorXd::Zero(index(feature + 1));
    std::vector<std::uint32_t> common(feature + 1);
    for (std::size_t i = features.starts[feature]; i < features.starts[feature + 1]; ++i) {
      const double deviation = features.levels[i] - features.means[feature];
      const std::size_t rater = features.partners[i];
      for (std::size_t j = cases.starts[rater]; j < cases.starts[rater + 1]; ++j) {
        const std::uint32_t other = cases.partners[j];
        if (other > feature) break;
        row[other] += deviation * (cases.levels[j] - features.means[other]);
        ++common[other];
      }
    }
    for (std::uint32_t other = 0; other <= feature; ++other) {
      row[other] = common[other] > 1 ? row[other] / (common[other] - 1) : 0;
    }
    return row;
  }

  std::vector<VectorXd> rows_;
  const crn::Workers* workers_;
};

}  // namespace

void check_size(const crn::Net& net, const LatentSpec& spec) {
  const crn::Side side = opposite(spec.peers);
  const crn::Number count = net.totals().known[side];
  if (!is_observed(spec) || count <= max_observed_covariance) return;
  throw Error(
      ErrorKind::invalid_input,
      fmt::format("the observed covariance needs memory for {0} x {0} and is limited to {1} "
                  "{0}, but there are {2}; use the filled covariance, or mf",
                  side == crn::Side::items ? "items" : "users", max_observed_covariance, count));
}

Symmetric second_moments(const RatingMatrix& ratings, const Scale& scale, const LatentSpec& spec,
                         const crn::Workers& workers) {
  const Lines& features = ratings[opposite(spec.peers)];
  if (is_observed(spec)) {
    return {features.size(),
            ObservedCovariance(ratings[spec.peers], features, scale.step(), workers)};
  }
  return {features.size(), FilledMoments(ratings, scale, spec, workers)};
}

}  // namespace cairn::query::latent
