#pragma once

#include "crn/kernels/moments.hpp"
#include "crn/ranges.hpp"

#include <bit>
#include <optional>

namespace cairn::crn {

/// The few cases that a query reaches in a large net, numbered afresh and in the same order. A
/// search among them costs what its arcs do, whatever the size of the net.
class ReachedCases {
 public:
  /// Whether renumbering so many arcs costs less than passing over every number.
  static bool pays(std::size_t arcs, Number limit) { return arcs * 12 < limit; }

  /// Finds the cases, and leads the activations' arcs to their places.
  void find(const Net& net, Side side, std::span<Activation> activations, TallyPages& tallies);

  /// By place.
  [[nodiscard]] std::span<const Number> numbers() const { return numbers_; }
  [[nodiscard]] std::optional<Number> place_of(Number number) const {
    const std::uint64_t bit = std::uint64_t{1} << (number % 64);
    if ((marks_[number / 64] & bit) == 0) return {};
    return places_[number / 64] +
           static_cast<Number>(std::popcount(marks_[number / 64] & (bit - 1)));
  }

 private:
  void mark(Number limit, std::span<const Activation> activations);
  void copy_tallies(const Net& net, Side side, TallyPages& tallies);

  std::vector<std::uint64_t> marks_;  // A bit for each number.
  std::vector<Number> places_;        // Of the first mark in each word that has one.
  std::vector<Number> numbers_;
  std::vector<ArcList> lists_;
  std::vector<Arcs> arcs_;
  std::vector<TallyPage> tallies_;
};

}  // namespace cairn::crn
