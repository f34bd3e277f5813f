#include "crn/reached_cases.hpp"

#include <numeric>

namespace cairn::crn {

void ReachedCases::mark(Number limit, std::span<const Activation> activations) {
  for (const Number number : numbers_) marks_[number / 64] = 0;
  numbers_.clear();
  const std::size_t words = parts_of(limit, 64);
  marks_.resize(std::max(marks_.size(), words));
  places_.resize(marks_.size());
  lists_.resize(std::max(lists_.size(), activations.size()));
  std::size_t arcs = 0;
  for (std::size_t i = 0; i < activations.size(); ++i) {
    activations[i].arcs->list(lists_[i]);
    arcs += lists_[i].size();
  }
  // Nothing may throw while a mark is missing from the numbers.
  numbers_.reserve(arcs);

  // A second level of marks, for the words that have any, spares a pass over them all.
  std::vector<std::uint64_t> used(parts_of(words, 64));
  for (const ArcList& list : std::span(lists_).first(activations.size())) {
    for (const Number number : list.numbers) {
      marks_[number / 64] |= std::uint64_t{1} << (number % 64);
      used[number / 64 / 64] |= std::uint64_t{1} << (number / 64 % 64);
    }
  }
  const auto for_each_bit = [](std::uint64_t bits, Number word, const auto& visit) {
    for (; bits != 0; bits &= bits - 1)
      visit((word * 64) + static_cast<Number>(std::countr_zero(bits)));
  };
  for (Number upper = 0; upper < used.size(); ++upper) {
    for_each_bit(used[upper], upper, [&](Number word) {
      places_[word] = static_cast<Number>(numbers_.size());
      for_each_bit(marks_[word], word, [&](Number number) { numbers_.push_back(number); });
    });
  }
}

void ReachedCases::copy_tallies(const Net& net, Side side, TallyPages& tallies) {
  tallies_.resize(std::max(tallies_.size(), parts_of(numbers_.size(), TallyPage::size)));
  for (std::size_t place = 0; place < numbers_.size();) {
    const Number page = numbers_[place] / TallyPage::size;
    const TallyPage& from = net.tally_page(side, page);
    for (; place < numbers_.size() && numbers_[place] / TallyPage::size == page; ++place) {
      TallyPage& to = tallies_[place / TallyPage::size];
      const std::size_t slot = numbers_[place] % TallyPage::size;
      to.counts[place % TallyPage::size] = from.counts[slot];
      to.sums[place % TallyPage::size] = from.sums[slot];
      to.squares[place % TallyPage::size] = from.squares[slot];
    }
  }
  tallies.adopt(tallies_);
}

void ReachedCases::find(const Net& net, Side side, std::span<Activation> activations,
                        TallyPages& tallies) {
  mark(net.limit(side), activations);
  copy_tallies(net, side, tallies);
  arcs_.resize(activations.size());
  for (std::size_t i = 0; i < activations.size(); ++i) {
    // Often one list has them all.
    if (lists_[i].size() == numbers_.size()) {
      std::iota(lists_[i].numbers.begin(), lists_[i].numbers.end(), 0);
    } else {
      for (Number& number : lists_[i].numbers) number = *place_of(number);
    }
    arcs_[i] = Arcs(lists_[i]);
    activations[i].arcs = &arcs_[i];
  }
}

}  // namespace cairn::crn
