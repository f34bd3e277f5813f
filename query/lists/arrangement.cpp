#include "query/lists/arrangement.hpp"

#include "crn/cancellation.hpp"
#include "query/content/new_items.hpp"
#include "query/lists/caps.hpp"
#include "query/lists/lists.hpp"
#include "query/lists/variety.hpp"
#include "storage/format/catalog.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <algorithm>

namespace cairn::query {
namespace {

// How many of the asker's best items stand for their taste when new items are scored.
constexpr std::size_t most_seeds = 200;
// A list ends once the caps have turned this many away, or it might read the whole catalogue.
constexpr std::size_t most_capped = 10'000;

// Whether items that nobody has rated follow when the rated ones run out.
bool may_end_with_unrated(const ListRequest& request) {
  if (request.options.again || !may_use_content(request.options.rule)) return false;
  if (request.item.empty() && request.target.arcs.size() == 0) return false;
  const auto only = request.filter.only_unrated();
  return only ? !only->empty() : has_small_catalog(request.whole.state());
}

class Arrangement {
 public:
  Arrangement(const ListRequest& request, Ranker<Pick> rank)
      : request_(request),
        options_(request.options),
        filter_(request.filter.without_offset()),
        rank_(std::move(rank)),
        caps_(request.whole.state().snapshot, options_.caps) {}

  std::vector<Pick> make(std::optional<std::vector<Pick>> whole_ranking) {
    const std::size_t length = request_.filter.depth(options_.count);
    const bool varies = options_.variety.value_or(0) > 0;
    if (whole_ranking) {
      ranking_ = *std::move(whole_ranking);
    } else {
      rank_more(std::max(length, varies ? Variety::depth : 1));
    }
    if (varies) variety_.emplace(request_.net, request_.whole.state(), *options_.variety, ranking_);

    for (const std::string& item : options_.pins) {
      if (list_.size() < length && may_pin(item)) add(pinned(item));
    }
    while (list_.size() < length && capped_ < most_capped) {
      crn::check_cancelled();
      std::optional<Pick> pick = is_reserved(list_.size()) ? next_new() : std::nullopt;
      if (!pick) pick = next_ranked();
      if (!pick) pick = next_new();
      if (!pick) break;
      add(*std::move(pick));
    }
    request_.filter.skip_offset(list_);
    return std::move(list_);
  }

 private:
  void rank_more(std::size_t count) {
    ranking_ = rank_(count, filter_);
    is_all_ranked_ = ranking_.size() < count;
  }

  void add(Pick pick) {
    if (!seen_.insert(pick.item).second) return;
    if (!caps_.add(pick.item, pick.source == Source::pinned)) {
      ++capped_;
      return;
    }
    if (variety_) variety_->place(pick.item);
    list_.push_back(std::move(pick));
  }

  // What the list is about, and what the user has or, for `again`, has not.
  [[nodiscard]] bool is_ruled_out(std::string_view item) const {
    if (!request_.item.empty()) return item == request_.item;
    const auto number = request_.net.find(Side::items, item);
    const bool is_rated =
        number && std::ranges::binary_search(request_.target.arcs.numbers, *number);
    return options_.again ? !is_rated : is_rated && !options_.include_rated;
  }

  [[nodiscard]] bool may_pin(const std::string& item) const {
    if (is_ruled_out(item)) return false;
    if (const auto number = request_.net.find(Side::items, item)) {
      return filter_.admits(request_.net, Side::items, *number);
    }
    const auto entry = storage::read_entry(request_.whole.state().snapshot, item);
    return entry && filter_.admits(*entry);
  }

  // It takes the best score, so that a stable sort by score keeps it first.
  [[nodiscard]] Pick pinned(const std::string& item) const {
    Pick pick{item, ranking_.empty() ? 1 : ranking_.front().score, Source::pinned};
    if (options_.rule.explains()) pick.because.remainder = pick.score;
    return pick;
  }

  // The reserved places are spread evenly over each page, and the last of a page is one of them.
  [[nodiscard]] bool is_reserved(std::size_t place) const {
    if (options_.count == 0) return false;
    const std::size_t reserved = std::min(options_.new_items.value_or(0), options_.count);
    place %= options_.count;
    return (place + 1) * reserved / options_.count > place * reserved / options_.count;
  }

  std::optional<Pick> next_ranked() {
    if (variety_) {
      if (const auto position = variety_->take()) return ranking_[*position];
      next_ = std::max(next_, std::min(Variety::depth, ranking_.size()));
    }
    if (next_ == ranking_.size() && !is_all_ranked_) rank_more((4 * next_) + 16);
    return next_ < ranking_.size() ? std::optional(ranking_[next_++]) : std::nullopt;
  }

  [[nodiscard]] std::vector<Seed> seeds() const {
    if (!request_.item.empty()) return {{std::string(request_.item), 1}};
    const std::vector<Pick> best = rank_(most_seeds, Filter::with_rated());
    std::vector<Seed> seeds;
    for (const Pick& pick : best) {
      // The popular fill says nothing about someone who has a list of their own.
      const bool is_fill = pick.source == Source::popular && best.front().source != Source::popular;
      if (pick.score > 0 && !is_fill) seeds.push_back({pick.item, pick.score});
    }
    return seeds;
  }

  std::optional<Pick> next_new() {
    const bool is_asked_for = options_.new_items.value_or(0) > 0;
    if (!new_items_) {
      if (!is_asked_for && !may_end_with_unrated(request_)) return {};
      const NewItems::Request wanted{
          .filter = &filter_,
          .only_unrated = !is_asked_for,
          .explain = options_.rule.explains(),
          .is_unwanted = [this](auto item) { return is_ruled_out(item); }};
      new_items_.emplace(request_.whole, request_.net, wanted, [this] { return seeds(); });
    }
    // A reserved place is scored against the best row, and what ends a list against the last.
    const double row =
        ranking_.empty() ? 1 : (is_asked_for ? ranking_.front() : ranking_.back()).score;
    std::optional<Pick> pick = new_items_->next(row > 0 ? row : 1);
    if (pick && row <= 0) {
      pick->score = below(row, pick->score);
      if (options_.rule.explains()) pick->because.remainder += row - 1;
    }
    return pick;
  }

  const ListRequest& request_;
  const ListOptions& options_;
  Filter filter_;
  Ranker<Pick> rank_;
  Caps caps_;
  std::optional<Variety> variety_;
  std::optional<NewItems> new_items_;

  std::vector<Pick> ranking_;
  bool is_all_ranked_ = true;
  std::size_t next_ = 0;
  boost::unordered_flat_set<std::string> seen_;
  std::size_t capped_ = 0;
  std::vector<Pick> list_;
};

// `whole_ranking` is given if it is already known.
std::vector<Pick> arranged(const ListRequest& request, const Ranker<Pick>& rank,
                           std::optional<std::vector<Pick>> whole_ranking) {
  return Arrangement(request, rank).make(std::move(whole_ranking));
}

std::vector<Neighbor> arranged(const ListRequest& request, const Ranker<Neighbor>& rank,
                               std::optional<std::vector<Neighbor>> whole_ranking) {
  boost::unordered_flat_map<std::string, std::uint32_t> common;
  const auto as_picks = [&](std::vector<Neighbor> rows) {
    std::vector<Pick> picks;
    for (Neighbor& row : rows) {
      common[row.id] = row.common;
      picks.push_back({row.id, row.similarity, row.source, row.lag, std::move(row.because)});
    }
    return picks;
  };
  Arrangement arrangement(request, [&](std::size_t count, const Filter& filter) {
    return as_picks(rank(count, filter));
  });
  std::vector<Neighbor> rows;
  for (Pick& pick : arrangement.make(
           whole_ranking ? std::optional(as_picks(*std::move(whole_ranking))) : std::nullopt)) {
    rows.push_back(
        {pick.item, pick.score, common[pick.item], pick.lag, std::move(pick.because), pick.source});
  }
  return rows;
}

}  // namespace

bool needs_arranging(const ListOptions& options) {
  return !options.pins.empty() || !options.caps.empty() || options.variety.value_or(0) > 0 ||
         options.new_items.value_or(0) > 0;
}

template <class Row>
std::vector<Row> arrange(const ListRequest& request, const Ranker<Row>& rank) {
  if (needs_arranging(request.options)) return arranged(request, rank, std::nullopt);
  std::vector<Row> rows = rank(request.options.count, request.filter);
  if (rows.size() == request.options.count || !may_end_with_unrated(request)) return rows;
  const bool is_whole_ranking = request.filter.offset() == 0;
  return arranged(request, rank, is_whole_ranking ? std::optional(std::move(rows)) : std::nullopt);
}

template std::vector<Pick> arrange(const ListRequest&, const Ranker<Pick>&);
template std::vector<Neighbor> arrange(const ListRequest&, const Ranker<Neighbor>&);

}  // namespace cairn::query
