#pragma once

#include "crn/kernels/finish.hpp"
#include "crn/renumbering.hpp"
#include "crn/scratch.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace cairn::query {

/// The users or items that a list may hold, in no particular order, each with a score. One whose
/// score is crn::excluded is out of the running, as is any that is not here.
class Candidates {
 public:
  /// No candidates yet, on a side whose numbers are below `limit`.
  static Candidates none(crn::Number limit) {
    crn::Scratch<crn::Renumbering> numbering;
    numbering->reset(limit);
    return Candidates(std::move(numbering));
  }
  /// Every number below `limit`, at its own position. The caller sets the scores.
  static Candidates all(crn::Number limit) {
    crn::Scratch<crn::Renumbering> numbering;
    numbering->reset(limit);
    numbering->add_range({0, limit});
    return Candidates(std::move(numbering));
  }
  /// The numbers of `numbering`, at their positions. The caller sets the scores.
  explicit Candidates(crn::Scratch<crn::Renumbering> numbering) : numbering_(std::move(numbering)) {
    scores_->resize(crn::padded(size()));
  }

  [[nodiscard]] std::size_t size() const { return numbers().size(); }
  [[nodiscard]] const crn::Renumbering& numbering() const { return *numbering_; }
  /// These two are by position.
  [[nodiscard]] std::span<const crn::Number> numbers() const { return numbering_->numbers(); }
  [[nodiscard]] std::span<double> scores() { return {scores_->data(), size()}; }
  [[nodiscard]] std::span<const double> scores() const { return {scores_->data(), size()}; }
  /// The scores and some spare room, for kernels that write whole vectors.
  [[nodiscard]] std::span<double> padded_scores() { return *scores_; }

  [[nodiscard]] double score_of(crn::Number number) const {
    const auto position = numbering_->position_of(number);
    return position ? (*scores_)[*position] : crn::excluded;
  }
  /// Adds the number if it is new, which invalidates the spans.
  void set_score(crn::Number number, double score) {
    const crn::Number position = numbering_->add(number);
    if (position >= scores_->size()) scores_->resize(crn::padded(position + 1));
    (*scores_)[position] = score;
  }
  void exclude(crn::Number number) {
    if (const auto position = numbering_->position_of(number)) {
      (*scores_)[*position] = crn::excluded;
    }
  }

 private:
  crn::Scratch<crn::Renumbering> numbering_;
  crn::Scratch<crn::Buffer<double>> scores_;
};

}  // namespace cairn::query
