#include "crn/ranking.hpp"

#include <algorithm>
#include <limits>

namespace cairn::crn {
namespace {

struct Keyed {
  std::uint64_t prefix;
  Number number;
  std::uint32_t position;
};

// Numbers mostly come in rising order, so the last page usually serves again.
class Keys {
 public:
  Keys(const Net& net, Side side) : net_(&net), side_(side) {}

  Keyed operator()(Number number, std::uint32_t position) {
    return {prefix(number), number, position};
  }

  const std::uint64_t& prefix(Number number) {
    if (page_ == nullptr || number / NamePage::size != page_number_) {
      page_number_ = number / NamePage::size;
      page_ = &net_->name_page(side_, page_number_);
    }
    return page_->prefix(number);
  }

 private:
  const Net* net_;
  Side side_;
  const NamePage* page_ = nullptr;
  Number page_number_ = 0;
};

auto id_order(const Net& net, Side side) {
  return [&net, side](const Keyed& a, const Keyed& b) {
    if (a.prefix != b.prefix) return a.prefix < b.prefix;
    return net.name(side, a.number) < net.name(side, b.number);
  };
}

}  // namespace

void cut_ties(const Net& net, Side side, std::size_t k, double last_score,
              std::vector<Scored>& best) {
  struct Scratch {
    Buffer<Scored> tied;
    Buffer<const std::uint64_t*> prefixes;
    Buffer<double> earliness;
    std::vector<Scored> earliest;
    std::vector<Keyed> keyed;
  };
  thread_local Scratch scratch;
  // Taken out for the while, since each use of a thread_local is a call.
  Scratch local = std::move(scratch);
  auto& [tied, prefixes, earliness, earliest, keyed] = local;
  tied.resize(best.size());
  std::size_t ties = 0;
  std::size_t sure = 0;
  for (const Scored& entry : best)
    (entry.score == last_score ? tied[ties++] : best[sure++]) = entry;
  best.resize(sure);
  const std::size_t wanted = k - sure;

  // Thousands may tie. Prefixes keep their order as doubles, so the vector selection thins them.
  Keys keys(net, side);
  prefixes.resize(ties);
  earliness.resize(ties);
  for (std::size_t i = 0; i < ties; ++i)
    __builtin_prefetch(prefixes[i] = &keys.prefix(tied[i].number));
  std::ranges::transform(prefixes, earliness.begin(), [](const std::uint64_t* prefix) {
    return -static_cast<double>(static_cast<std::int64_t>(*prefix >> 1U));
  });
  select_best(earliness, wanted, -std::numeric_limits<double>::infinity(), earliest);
  keyed.clear();
  for (const Scored& entry : earliest) {
    const Scored& tie = tied[entry.position];
    keyed.push_back({*prefixes[entry.position], tie.number, tie.position});
  }
  std::ranges::nth_element(keyed, keyed.begin() + static_cast<std::ptrdiff_t>(wanted),
                           id_order(net, side));
  for (const Keyed& entry : std::span(keyed).first(wanted)) {
    best.push_back({last_score, entry.number, entry.position});
  }
  scratch = std::move(local);
}

void keep_best(const Net& net, Side side, std::size_t k, std::vector<Scored>& best) {
  if (best.size() <= k) return;
  std::vector<double> scores(best.size());
  std::vector<Number> numbers(best.size());
  std::ranges::transform(best, scores.begin(), &Scored::score);
  std::ranges::transform(best, numbers.begin(), &Scored::number);
  choose_best(net, side, scores, k, -std::numeric_limits<double>::infinity(), best, numbers);
}

void sort_best_first(const Net& net, Side side, std::span<Scored> best) {
  Keys keyed(net, side);
  std::ranges::sort(best, std::greater(), &Scored::score);
  thread_local std::vector<Keyed> buffer;
  std::vector<Keyed>& tied = buffer;
  for (std::size_t first = 0, end = 0; first < best.size(); first = end) {
    while (end < best.size() && best[end].score == best[first].score) ++end;
    if (end - first == 1) continue;
    tied.clear();
    for (std::size_t i = first; i < end; ++i)
      tied.push_back(keyed(best[i].number, best[i].position));
    std::ranges::sort(tied, id_order(net, side));
    for (std::size_t i = first; i < end; ++i) {
      best[i] = {best[i].score, tied[i - first].number, tied[i - first].position};
    }
  }
}

std::vector<std::uint32_t> id_order_of(const Net& net, Side side, std::span<const Number> numbers) {
  Keys keyed(net, side);
  std::vector<Keyed> entries(numbers.size());
  for (std::uint32_t i = 0; i < numbers.size(); ++i) entries[i] = keyed(numbers[i], i);
  std::ranges::sort(entries, id_order(net, side));
  std::vector<std::uint32_t> positions(entries.size());
  std::ranges::transform(entries, positions.begin(), &Keyed::position);
  return positions;
}

std::vector<Number> known_in_id_order(const Net& net, Side side) {
  std::vector<Number> known;
  for (Number number = 0; number < net.limit(side); ++number) {
    if (net.tally(side, number).count > 0) known.push_back(number);
  }
  std::vector<Number> ordered = id_order_of(net, side, known);
  for (Number& entry : ordered) entry = known[entry];
  return ordered;
}

}  // namespace cairn::crn
