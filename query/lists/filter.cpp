#include "query/lists/filter.hpp"

#include "crn/kernels/finish.hpp"
#include "query/rules/refusals.hpp"
#include "storage/cache/stored_net.hpp"

#include <algorithm>

namespace cairn::query {
namespace {

using storage::Marks;

std::vector<Number> numbers_of(const crn::Net& net, Side side, std::span<const std::string> ids) {
  std::vector<Number> numbers;
  for (const std::string& id : ids) {
    if (const auto number = net.find(side, id)) numbers.push_back(*number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

bool is_marked(const Marks& marks, Number number) {
  return number < marks.size() && marks[number] != 0;
}

void keep_where(const Marks& marks, bool wanted, Candidates& candidates) {
  const std::span<double> scores = candidates.scores();
  for (std::size_t i = 0; const Number number : candidates.numbers()) {
    scores[i] = is_marked(marks, number) == wanted ? scores[i] : crn::excluded;
    ++i;
  }
}

}  // namespace

Filter::Filter(const storage::StoredNet& net, Side listed, const ListOptions& options)
    : lists_items_(listed == Side::items),
      excluded_(numbers_of(net, listed, options.exclude)),
      predicate_(options.where ? &options.where : nullptr),
      includes_rated_(options.include_rated),
      offset_(options.offset) {
  const storage::State& state = net.state();
  if (lists_items_ || options.rule.explain) hidden_ = state.hidden->find(net, state.snapshot, {});
  if (options.tag) {
    refuse_if(!lists_items_, "only items have tags, and this is a list of users");
    const SharedMarks tagged = state.tagged->find(net, state.snapshot, options.tag);
    required_.push_back(tagged ? tagged : std::make_shared<const Marks>());
  }
  if (options.only) {
    auto marks = std::make_shared<Marks>(net.limit(listed));
    for (const Number number : numbers_of(net, listed, *options.only)) (*marks)[number] = 1;
    required_.push_back(std::move(marks));
  }
}

bool Filter::admits_all() const {
  return !(lists_items_ && hidden_) && required_.empty() && excluded_.empty() &&
         predicate_ == nullptr;
}

bool Filter::admits(const crn::Net& net, Side side, Number number) const {
  const auto holds = [&](const SharedMarks& marks) { return is_marked(*marks, number); };
  return !hides(side, number) && std::ranges::all_of(required_, holds) &&
         !std::ranges::binary_search(excluded_, number) &&
         (predicate_ == nullptr || (*predicate_)(net.name(side, number)));
}

bool Filter::hides(Side side, Number number) const {
  return side == Side::items && hidden_ && is_marked(*hidden_, number);
}

std::vector<crn::Scored> Filter::choose(const crn::Net& net, Side side, Candidates& candidates,
                                        std::size_t count, double floor) const {
  if (lists_items_ && hidden_) keep_where(*hidden_, false, candidates);
  for (const SharedMarks& marks : required_) keep_where(*marks, true, candidates);
  for (const Number number : excluded_) candidates.exclude(number);
  const std::span<const double> scores = candidates.scores();
  const std::span<const Number> among = candidates.numbers();
  std::vector<crn::Scored> best;
  if (predicate_ == nullptr) {
    crn::choose_best(net, side, scores, count, floor, best, among);
    crn::sort_best_first(net, side, best);
    return best;
  }

  // The predicate may be slow, so it sees the candidates best first, and no more than it must.
  std::vector<crn::Scored> next;
  for (std::size_t seen = 0; best.size() < count; seen = next.size()) {
    crn::choose_best(net, side, scores, std::max(count, 4 * seen), floor, next, among);
    if (next.size() == seen) break;
    crn::sort_best_first(net, side, next);
    for (const crn::Scored& entry : std::span(next).subspan(seen)) {
      if (best.size() < count && (*predicate_)(net.name(side, entry.number))) best.push_back(entry);
    }
  }
  return best;
}

void Filter::conceal(Contributions& reasons) const {
  std::erase_if(reasons,
                [&](const Contribution& reason) { return hides(reason.side, reason.number); });
}

}  // namespace cairn::query
