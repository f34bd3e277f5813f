#pragma once

#include "query/evaluation/trial.hpp"

namespace cairn::query {

/// Adds up the accuracy of one contender over any number of trials.
class Meter {
 public:
  explicit Meter(std::size_t count) : count_(count) {}

  /// These run the code that serves queries.
  void measure_lists(const Trial& trial, const Rule& rule, const crn::Workers& workers);
  void measure_ratings(const Trial& trial, const Rule& rule, const crn::Workers& workers);
  /// The trial is one of last items.
  void measure_next(const Trial& trial, const Rule& rule, const crn::Workers& workers);
  /// Lists the most rated items, for a trial of last items.
  void measure_popularity_as_next(const Trial& trial);
  /// Lists what has been rated most in the last week of the training part.
  void measure_recent(const Trial& trial);
  /// Lists the most rated items, and estimates the item's mean.
  void measure_popularity(const Trial& trial);
  /// Estimates μ + b_u + b_i, and lists by that.
  void measure_biases(const Trial& trial);

  [[nodiscard]] Scorecard scorecard(std::string name) const;

 private:
  struct Mean {
    void add(double value) {
      sum += value;
      ++count;
    }
    [[nodiscard]] std::optional<double> value() const {
      return count > 0 ? std::optional(sum / count) : std::nullopt;
    }
    double sum = 0;
    double count = 0;
  };
  struct Means {
    Mean squared_error, error, ndcg, precision, recall, coverage, popular_share;
  };
  enum Part : std::uint8_t { all, head, tail, repeated, next };
  using List = std::vector<Number>;

  static bool belongs(const Trial& trial, std::optional<Number> item, Part part);
  void add_lists(const Trial& trial, std::span<const List> lists, Part part);
  void add_lists(const Trial& trial, std::span<const List> lists);
  /// The best of `ranking` for each asker, with or without what that user has rated.
  [[nodiscard]] std::vector<List> lists_from(const Trial& trial, std::span<const Number> ranking,
                                             bool include_rated) const;
  void add_ranking(const Trial& trial, std::span<const Number> ranking);
  void add_estimates(const Trial& trial, const std::function<double(std::size_t pair)>& estimate);

  std::size_t count_;
  std::array<Means, 5> parts_;
};

}  // namespace cairn::query
