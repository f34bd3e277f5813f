#include "query/lists/filter.hpp"

#include "query/rules/refusals.hpp"
#include "storage/cache/stored_net.hpp"

#include <algorithm>
#include <bit>
#include <queue>

namespace cairn::query {
namespace {

using storage::Condition;
using storage::ItemSet;

bool has_predicate(const ListOptions* options) { return options != nullptr && options->where; }

// Gathers the scores that could be among the `count` best, with all that tie with the last.
class Leaders {
 public:
  explicit Leaders(std::size_t count) : count_(count) {}

  /// A score below this is not worth offering.
  [[nodiscard]] double bar() const { return bar_; }

  void offer(Number number, double score) {
    if (score < bar_) return;
    numbers_.push_back(number);
    scores_.push_back(score);
    best_.push(score);
    if (best_.size() > count_) best_.pop();
    if (best_.size() == count_) bar_ = best_.top();
  }

  [[nodiscard]] std::vector<crn::Scored> ranking(const crn::Net& net, Side side) const {
    std::vector<crn::Scored> best;
    crn::choose_best(net, side, std::span(scores_), count_, crn::excluded, best, numbers_);
    crn::sort_best_first(net, side, best);
    return best;
  }

 private:
  std::size_t count_;
  double bar_ = crn::excluded;
  std::vector<Number> numbers_;
  std::vector<double> scores_;
  std::priority_queue<double, std::vector<double>, std::greater<>> best_;
};

}  // namespace

std::vector<Condition> conditions_of(const ListOptions& options) {
  std::vector<Condition> conditions;
  if (options.tag) conditions.push_back(Condition::has_tag(*options.tag));
  for (const std::string& tag : options.tags) conditions.push_back(Condition::has_tag(tag));
  for (const std::string& text : options.filters) conditions.push_back(Condition::parse(text));
  return conditions;
}

Filter::Ids Filter::ids_of(const crn::Net& net, Side side, std::span<const std::string> ids) {
  Ids found;
  for (const std::string& id : ids) {
    if (const auto number = net.find(side, id)) {
      found.numbers.push_back(*number);
    } else {
      found.unrated.push_back(id);
    }
  }
  const auto sort_once = [](auto& list) {
    std::ranges::sort(list);
    list.erase(std::ranges::unique(list).begin(), list.end());
  };
  sort_once(found.numbers);
  sort_once(found.unrated);
  return found;
}

Filter::Filter(const storage::StoredNet& net, Side listed, const ListOptions& options)
    : options_(&options),
      conditions_(conditions_of(options)),
      excluded_(ids_of(net, listed, options.exclude)),
      includes_rated_(options.include_rated),
      offset_(options.offset) {
  if (listed == Side::users) {
    refuse_if(options.tag || !options.tags.empty(),
              "only items have tags, and this is a list of users");
    refuse_if(!options.filters.empty() || !options.boosts.empty(),
              "only items have catalogue columns, and this is a list of users");
  }
  if (listed == Side::items || options.rule.explain) hidden_ = net.catalog().hidden(net.state());
  for (const Condition& condition : conditions_) {
    requirements_.push_back(
        {net.catalog().matching(net.state(), condition), condition.is_negated()});
  }
  if (listed == Side::items && hidden_) requirements_.push_back({hidden_, true});
  if (options.only) only_ = ids_of(net, listed, *options.only);
  boosts_ = Boosts(net, options.boosts);
}

Filter Filter::with_rated() {
  Filter filter;
  filter.includes_rated_ = true;
  return filter;
}

Filter Filter::without_offset() const {
  Filter filter = *this;
  filter.offset_ = 0;
  return filter;
}

bool Filter::changes_nothing() const {
  return requirements_.empty() && excluded_.numbers.empty() && !only_ && boosts_.empty() &&
         !has_predicate(options_);
}

inline bool Filter::passes(Number number) const {
  for (const auto& [items, is_negated] : requirements_) {
    if (items->contains(number) == is_negated) return false;
  }
  return !std::ranges::binary_search(excluded_.numbers, number) &&
         (!only_ || std::ranges::binary_search(only_->numbers, number));
}

bool Filter::admits(const crn::Net& net, Side side, Number number) const {
  return passes(number) && (!has_predicate(options_) || options_->where(net.name(side, number)));
}

bool Filter::admits(const CatalogEntry& entry) const {
  const std::string_view id = entry.item;
  return !entry.hidden && !std::ranges::binary_search(excluded_.unrated, id) &&
         (!only_ || std::ranges::binary_search(only_->unrated, id)) &&
         std::ranges::all_of(conditions_, [&](const auto& one) { return one.accepts(entry); }) &&
         (!has_predicate(options_) || options_->where(id));
}

bool Filter::hides(Side side, Number number) const {
  return side == Side::items && hidden_ && hidden_->contains(number);
}

std::optional<std::span<const std::string_view>> Filter::only_unrated() const {
  if (!only_) return {};
  return only_->unrated;
}

std::optional<std::vector<Number>> Filter::few_admitted(Number limit, std::size_t most) const {
  if (only_ && only_->numbers.size() <= most) return only_->numbers;
  if (requirements_.empty()) return {};
  std::vector<Number> numbers;
  for (Number first = 0; first < limit; first += ItemSet::word_bits) {
    std::uint64_t word = UINT64_MAX;
    for (const auto& [items, is_negated] : requirements_) {
      const std::uint64_t members = items->word(first / ItemSet::word_bits);
      word &= is_negated ? ~members : members;
    }
    for (; word != 0; word &= word - 1) {
      const Number number = first + static_cast<Number>(std::countr_zero(word));
      if (number < limit) numbers.push_back(number);
    }
    if (numbers.size() > most) return {};
  }
  return numbers;
}

// Few candidates score well enough to matter, and only those few are tested.
std::vector<crn::Scored> Filter::best_passing(const crn::Net& net, Side side,
                                              const Candidates& candidates, std::size_t count,
                                              double floor) const {
  const std::span<const double> scores = candidates.scores();
  const std::span<const Number> numbers = candidates.numbers();
  if (changes_nothing()) {
    std::vector<crn::Scored> best;
    crn::choose_best(net, side, scores, count, floor, best, numbers);
    crn::sort_best_first(net, side, best);
    return best;
  }
  Leaders leaders(count);
  double least_worth_testing = crn::excluded;
  const auto consider = [&](Number number, double score) {
    if (score <= floor || score < least_worth_testing || !passes(number)) return;
    leaders.offer(number, boosts_.applied(number, score));
    least_worth_testing = boosts_.least_that_reaches(leaders.bar());
  };
  if (only_ && only_->numbers.size() < candidates.size()) {
    for (const Number number : only_->numbers) consider(number, candidates.score_of(number));
  } else {
    for (std::size_t i = 0; i < scores.size(); ++i) consider(numbers[i], scores[i]);
  }
  return leaders.ranking(net, side);
}

std::vector<crn::Scored> Filter::choose(const crn::Net& net, Side side,
                                        const Candidates& candidates, std::size_t count,
                                        double floor) const {
  if (count == 0) return {};
  if (!has_predicate(options_)) return best_passing(net, side, candidates, count, floor);

  // The predicate may be slow, so it sees the candidates best first, and no more than it must.
  std::vector<crn::Scored> best;
  std::vector<crn::Scored> next;
  for (std::size_t seen = 0; best.size() < count; seen = next.size()) {
    next = best_passing(net, side, candidates, std::max(count, 4 * seen), floor);
    if (next.size() == seen) break;
    for (const crn::Scored& entry : std::span(next).subspan(seen)) {
      if (best.size() < count && options_->where(net.name(side, entry.number)))
        best.push_back(entry);
    }
  }
  return best;
}

Explanation Filter::explain(const crn::Net& net, const crn::Scored& chosen,
                            Contributions reasons) const {
  std::erase_if(reasons,
                [&](const Contribution& reason) { return hides(reason.side, reason.number); });
  Explanation because = explanation(net, std::move(reasons), chosen.score);
  boosts_.explain(chosen.number, chosen.score, because);
  return because;
}

}  // namespace cairn::query
