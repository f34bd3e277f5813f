#pragma once

#include "crn/cancellation.hpp"
#include "crn/ranking.hpp"
#include "crn/workers.hpp"
#include "query/rules/plan.hpp"

#include <cairn/store.hpp>

#include <algorithm>
#include <atomic>

namespace cairn::query {

/// Runs query(view, 0) to query(view, count - 1) on every thread.
template <class Query>
void for_each_query(const crn::Net& net, const crn::Workers& workers, std::size_t count,
                    Query query) {
  std::atomic<std::size_t> next = 0;
  net.release();
  workers.for_each(std::min(count, workers.threads()), [&](std::size_t) {
    const auto view = net.fork();
    for (std::size_t i = next++; i < count; i = next++) {
      try {
        crn::check_cancelled();
        query(*view, i);
      } catch (...) {
        next = count;
        throw;
      }
      view->release();
    }
  });
}

/// Makes list(view, number) for all of one side, and hands them over in id order.
template <class Entry, class MakeList>
void visit_all(const crn::Net& net, Side side, const crn::Workers& workers, MakeList make_list,
               const ListVisitor<Entry>& visit, const std::function<bool(Number)>& skip = {}) {
  // Rounds are sized by what they hold, since a list may have ten entries or a million.
  constexpr std::size_t entries_per_round = 50'000;
  std::vector<Number> numbers = crn::known_in_id_order(net, side);
  if (skip) std::erase_if(numbers, skip);
  std::vector<std::pair<std::string, std::vector<Entry>>> lists(workers.threads());
  for (std::size_t first = 0; first < numbers.size();) {
    lists.resize(std::min(lists.size(), numbers.size() - first));
    for_each_query(net, workers, lists.size(), [&](const crn::Net& view, std::size_t i) {
      lists[i].first = view.name(side, numbers[first + i]);
      lists[i].second = make_list(view, numbers[first + i]);
    });
    std::size_t entries = lists.size();
    for (const auto& [id, list] : lists) {
      visit(id, list);
      entries += list.size();
    }
    first += lists.size();
    lists.resize(std::clamp(lists.size() * entries_per_round / entries, workers.threads(),
                            8 * lists.size()));
  }
}

}  // namespace cairn::query
