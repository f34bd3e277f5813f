#include "query/content/lookalikes.hpp"

#include "crn/cancellation.hpp"
#include "crn/preference.hpp"
#include "query/peers/neighbors.hpp"
#include "query/peers/similarities.hpp"
#include "storage/format/catalog.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace cairn::query {
namespace {

using storage::CatalogColumn;
using storage::ItemRef;
using storage::Term;

constexpr std::size_t lookalikes_for_audience = 30;

double best_of(const Candidates& candidates) {
  double best = 0;
  for (const double score : candidates.scores()) best = std::max(best, score);
  return best;
}

}  // namespace

bool may_use_content(const Rule& rule) {
  return rule.preset != Preset::textbook && !rule.method && !rule.similarity && !rule.center &&
         !rule.k;
}

bool has_small_catalog(const storage::State& state) {
  constexpr std::uint64_t most_entries = 100'000;
  // Many lists ask, and the answer takes a read.
  thread_local std::pair<std::uint64_t, bool> known;
  if (known.first != state.serial) {
    const std::uint64_t entries = storage::count_ids(state.snapshot);
    known = {state.serial, entries > 0 && entries <= most_entries};
  }
  return known.second;
}

double weight_of_term(const CatalogColumn& content, std::size_t entries_with_it) {
  return std::log1p(static_cast<double>(content.rows()) / static_cast<double>(entries_with_it));
}

std::size_t entries_with(const CatalogColumn& content, Term term) {
  std::size_t entries = 0;
  for (const auto& page : content.pages()) entries += page->with_term(term).size();
  return entries;
}

void visit_sharers(const CatalogColumn& content, std::span<const WeightedTerm> wanted,
                   const std::function<void(ItemRef, double, std::size_t)>& visit) {
  std::vector<double> sums;
  for (const auto& page : content.pages()) {
    crn::check_cancelled();
    sums.assign(page->rows.size(), 0);
    for (const auto& [term, weight] : wanted) {
      for (const Term held : page->with_term(term)) sums[held & storage::term_spare_bits] += weight;
    }
    for (std::size_t row = 0; row < sums.size(); ++row) {
      if (sums[row] > 0) visit(page->rows[row], sums[row], page->term_counts[row]);
    }
  }
}

std::optional<Lookalikes> Lookalikes::of(const storage::StoredNet& whole, const crn::Net& net,
                                         std::string_view item, const crn::TargetCase& target) {
  if (target.tally.count >= enough_ratings || (target.self && !has_small_catalog(whole.state()))) {
    return {};
  }
  const auto entry = storage::read_description(whole.state().snapshot, item);
  const std::vector<Term> terms = entry ? storage::content_terms(*entry) : std::vector<Term>();
  if (terms.empty()) return {};
  const auto content = whole.catalog().column(whole.state(), {storage::ColumnName::Kind::content});
  std::vector<WeightedTerm> wanted;
  double total = 0;
  for (const Term term : terms) {
    wanted.push_back({term, weight_of_term(*content, entries_with(*content, term))});
    total += wanted.back().weight;
  }

  Candidates resemblance = Candidates::none(net.limit(Side::items));
  visit_sharers(*content, wanted, [&](ItemRef other, double shared, std::size_t its_terms) {
    if (!other.is_rated() || other.slot == target.self) return;
    // A long title shares words with many by chance.
    const double length = std::sqrt(static_cast<double>(terms.size()) /
                                    static_cast<double>(std::max(terms.size(), its_terms)));
    // Of equally alike items, the better known one tells more.
    const double standing = 1 - (0.2 / std::sqrt(net.tally(Side::items, other.slot).count));
    resemblance.set_score(other.slot, crn::rounded_score(shared / total * length * standing));
  });
  if (resemblance.size() == 0) return {};
  return Lookalikes(net, target, std::move(resemblance));
}

double Lookalikes::own_share() const {
  return static_cast<double>(target_->tally.count) / enough_ratings;
}

// The two have no unit in common, so each is measured against its best.
Scores Lookalikes::blended(Side side, Scores borrowed, Scores own) const {
  struct Part {
    Scores scores;
    double worth;
    [[nodiscard]] double of(Number number) const {
      return worth * std::max(0.0, scores.candidates.score_of(number));
    }
  };
  const auto part = [](Scores scores, double share) {
    const double best = best_of(scores.candidates);
    return std::make_shared<Part>(Part{std::move(scores), best > 0 ? share / best : 0});
  };
  const std::array parts{part(std::move(borrowed), 1 - own_share()),
                         part(std::move(own), own_share())};
  Scores sum{Candidates::none(net_->limit(side))};
  for (const auto& one : parts) {
    for (const Number number : one->scores.candidates.numbers()) {
      const double score = crn::rounded_score(parts[0]->of(number) + parts[1]->of(number));
      if (score > 0) sum.candidates.set_score(number, score);
    }
  }
  sum.source = [parts](Number number) {
    return parts[0]->of(number) > parts[1]->of(number) ? Source::content : Source::neighbors;
  };
  sum.reasons = [parts](Number number) {
    Contributions reasons;
    for (const auto& one : parts) {
      if (one->of(number) > 0 && one->scores.reasons) {
        add_reasons(one->scores.reasons(number), one->worth, reasons);
      }
    }
    return reasons;
  };
  return sum;
}

std::vector<Neighbor> Lookalikes::similar(const Plan& plan, std::size_t count,
                                          const Filter& filter) const {
  const Number limit = net_->limit(Side::items);
  Scores alike{Candidates::none(limit)};
  for (const Number item : resemblance_.numbers()) {
    alike.candidates.set_score(item, resemblance_.score_of(item));
  }
  std::optional<Similarities> search;
  if (target_->self) {
    search = compare(*net_, *target_, plan);
    alike = blended(Side::items, std::move(alike), {candidates_of(*net_, **search)});
  }
  std::vector<crn::Scored> best =
      filter.choose(*net_, Side::items, alike.candidates, filter.depth(count));
  filter.skip_offset(best);

  std::vector<Neighbor> found;
  for (const crn::Scored& chosen : best) {
    const bool shares_raters = search && (*search)->similarity(chosen.number) != crn::excluded;
    found.push_back({.id = std::string(net_->name(Side::items, chosen.number)),
                     .similarity = chosen.score,
                     .common = shares_raters ? (*search)->common(chosen.number) : 0,
                     .lag = plan.lag,
                     .because = plan.explain ? filter.explain(*net_, chosen, {}) : Explanation(),
                     .source = alike.source ? alike.source(chosen.number) : Source::content});
  }
  return found;
}

Scores Lookalikes::audience(const Plans& plans) const {
  const std::vector<crn::Scored> closest =
      Filter().choose(*net_, Side::items, resemblance_, lookalikes_for_audience);
  const auto support = [preference = crn::Preference(net_->scale())](const crn::Scored& lookalike,
                                                                     Level level) {
    return lookalike.score * lookalike.score * preference.of(level);
  };
  Scores borrowed{Candidates::none(net_->limit(Side::users))};
  crn::ArcList raters;
  for (const crn::Scored& lookalike : closest) {
    crn::check_cancelled();
    net_->arcs(Side::items, lookalike.number).list(raters);
    for (std::size_t i = 0; i < raters.size(); ++i) {
      const double so_far = std::max(0.0, borrowed.candidates.score_of(raters.numbers[i]));
      borrowed.candidates.set_score(raters.numbers[i],
                                    so_far + support(lookalike, raters.levels[i]));
    }
  }
  borrowed.reasons = [net = net_, closest, support](Number user) {
    Contributions reasons;
    for (const crn::Scored& lookalike : closest) {
      if (const Level level = net->arcs(Side::items, lookalike.number).level_of(user)) {
        reasons.push_back({Side::items, lookalike.number, support(lookalike, level)});
      }
    }
    return reasons;
  };
  return blended(Side::users, std::move(borrowed), score_candidates(*net_, *target_, plans));
}

}  // namespace cairn::query
