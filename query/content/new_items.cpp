#include "query/content/new_items.hpp"

#include "storage/format/catalog.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

namespace cairn::query {
namespace {

using storage::CatalogColumn;
using storage::ColumnName;
using storage::ItemRef;
using storage::Term;

// Is added to the number of entries with a term, so that one seed does not make a rare term great.
constexpr double term_prior = 10;

std::vector<ItemRef> sorted_once(std::vector<ItemRef> items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
  return items;
}

std::vector<ItemRef> unrated_matching(const storage::StoredNet& whole,
                                      const storage::Condition& condition) {
  std::vector<ItemRef> items;
  const auto column = whole.catalog().column(whole.state(), ColumnName::of(condition));
  if (column->unrated_rows() == 0) return items;
  column->visit(&condition, [&](ItemRef item) {
    if (!item.is_rated()) items.push_back(item);
  });
  return sorted_once(std::move(items));
}

std::vector<ItemRef> entries_of(const storage::State& state,
                                std::span<const std::string_view> ids) {
  std::vector<ItemRef> items;
  for (const std::string_view id : ids) {
    const Number hash = storage::keys::hash_of(id);
    const auto bucket = storage::read_bucket(state.snapshot, storage::EntryPart::description, hash);
    const auto found = std::ranges::find(bucket, id, &CatalogEntry::item);
    if (found == bucket.end()) continue;
    items.push_back({hash, ItemRef::unrated + static_cast<Number>(found - bucket.begin())});
  }
  return sorted_once(std::move(items));
}

constexpr auto ranks_lower = [](const auto& one, const auto& other) {
  return one.score != other.score ? one.score < other.score : other.item < one.item;
};

}  // namespace

NewItems::NewItems(const storage::StoredNet& whole, const crn::Net& net, Request request,
                   const std::function<std::vector<Seed>()>& seeds)
    : whole_(&whole), net_(&net), request_(std::move(request)) {
  const auto unrated = unrated_candidates();
  if (request_.only_unrated && unrated && unrated->empty()) return;
  const auto content = whole.catalog().column(whole.state(), {ColumnName::Kind::content});
  if ((request_.only_unrated ? content->unrated_rows() : content->rows()) == 0) return;
  seeds_ = seeds();
  weigh_terms(*content);
  rank(*content, unrated);
}

// Negated conditions leave most entries, so those are tested only when an entry's turn comes.
std::optional<std::vector<ItemRef>> NewItems::unrated_candidates() const {
  if (const auto only = request_.filter->only_unrated()) return entries_of(whole_->state(), *only);
  std::optional<std::vector<ItemRef>> items;
  for (const storage::Condition& condition : request_.filter->conditions()) {
    if (condition.is_negated() || (items && items->empty())) continue;
    std::vector<ItemRef> matching = unrated_matching(*whole_, condition);
    if (items) {
      std::erase_if(matching,
                    [&](ItemRef item) { return !std::ranges::binary_search(*items, item); });
    }
    items = std::move(matching);
  }
  return items;
}

void NewItems::weigh_terms(const CatalogColumn& content) {
  std::map<Term, double> sums;
  for (const Seed& seed : seeds_) {
    const auto entry = storage::read_description(whole_->state().snapshot, seed.item);
    seed_terms_.push_back(entry ? storage::content_terms(*entry) : std::vector<Term>());
    for (const Term term : seed_terms_.back()) sums[term] += seed.weight;
  }
  for (const auto& [term, sum] : sums) {
    worth_.push_back({term, sum / (static_cast<double>(entries_with(content, term)) + term_prior)});
  }
}

void NewItems::rank(const CatalogColumn& content,
                    const std::optional<std::vector<ItemRef>>& unrated) {
  const Filter& filter = *request_.filter;
  visit_sharers(content, worth_, [&](ItemRef item, double sum, std::size_t terms) {
    if (item.is_rated()
            ? request_.only_unrated || net_->tally(Side::items, item.slot).count >= enough_ratings
            : unrated && !std::ranges::binary_search(*unrated, item)) {
      return;
    }
    heap_.push_back({sum / std::sqrt(terms), item});
  });
  for (const Boost& boost : filter.boosts().list()) {
    const auto rated = whole_->catalog().matching(whole_->state(), boost.condition);
    const std::vector<ItemRef> others = unrated_matching(*whole_, boost.condition);
    for (auto& [score, item] : heap_) {
      const bool holds =
          item.is_rated() ? rated->contains(item.slot) : std::ranges::binary_search(others, item);
      if (holds != boost.condition.is_negated()) score *= boost.factor;
    }
  }
  std::ranges::make_heap(heap_, ranks_lower);
}

CatalogEntry NewItems::entry_of(ItemRef item) const {
  const storage::Snapshot& snapshot = whole_->state().snapshot;
  const std::string id =
      item.is_rated() ? std::string(net_->name(Side::items, item.slot))
                      : storage::read_bucket(snapshot, storage::EntryPart::description, item.hash)
                            .at(item.slot - ItemRef::unrated)
                            .item;
  return storage::read_entry(snapshot, id).value();
}

// Each term's part of the score is divided among the seeds that have the term, by their weights.
Explanation NewItems::explain(const CatalogEntry& entry, double score) const {
  std::vector<double> parts(seeds_.size());
  double total = 0;
  for (const Term term : storage::content_terms(entry)) {
    const auto worth = std::ranges::lower_bound(worth_, term, {}, &WeightedTerm::term);
    if (worth == worth_.end() || worth->term != term) continue;
    const auto weight = [&](std::size_t seed) {
      return std::ranges::binary_search(seed_terms_[seed], term) ? seeds_[seed].weight : 0;
    };
    double weights = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) weights += weight(i);
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i] += worth->weight * weight(i) / weights;
    total += worth->weight;
  }
  const Filter& filter = *request_.filter;
  const double unboosted = score / filter.boosts().applied(entry, 1);
  Contributions reasons;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto seed = net_->find(Side::items, seeds_[i].item);
    if (!seed || filter.hides(Side::items, *seed)) continue;
    reasons.push_back({Side::items, *seed, unboosted * parts[i] / total});
  }
  Explanation because = explanation(*net_, std::move(reasons), score);
  filter.boosts().explain(entry, score, because);
  return because;
}

std::optional<Pick> NewItems::next(double ceiling) {
  while (!heap_.empty()) {
    std::ranges::pop_heap(heap_, ranks_lower);
    const auto [score, item] = heap_.back();
    heap_.pop_back();
    if (item.is_rated() && !request_.filter->admits(*net_, Side::items, item.slot)) continue;
    const CatalogEntry entry = entry_of(item);
    if (request_.is_unwanted(entry.item)) continue;
    if (!item.is_rated() && !request_.filter->admits(entry)) continue;
    best_ = std::max(best_, score);
    Pick pick{entry.item, ceiling * score / best_, Source::content};
    if (request_.explain) pick.because = explain(entry, pick.score);
    return pick;
  }
  return {};
}

}  // namespace cairn::query
