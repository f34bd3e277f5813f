#include "storage/write/delta.hpp"

#include "storage/format/day_records.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <random>

namespace cairn::storage {
namespace {

Operation put_if(bool is_new) { return is_new ? Operation::put : Operation::merge; }

// Gathers entries that arrive in order of number, and hands them on a page at a time.
template <class Entry>
class Pager {
 public:
  using Emit = std::function<void(Number page, const std::vector<Entry>& entries)>;
  Pager(Number page_size, Emit emit) : page_size_(page_size), emit_(std::move(emit)) {}

  void add(Number number, Entry entry) {
    if (number / page_size_ != page_) finish();
    page_ = number / page_size_;
    entries_.push_back(std::move(entry));
  }
  void finish() {
    if (!entries_.empty()) emit_(page_, entries_);
    entries_.clear();
  }

 private:
  Number page_size_;
  Emit emit_;
  Number page_ = 0;
  std::vector<Entry> entries_;
};

template <class Entry>
Pager<Entry> tally_records(RecordSink& sink, Family family, Number limit) {
  return {crn::TallyPage::size, [&sink, family, limit](Number page, const auto& entries) {
            sink.add(family, put_if(page * crn::TallyPage::size >= limit), keys::number(page),
                     encode(entries));
          }};
}

Name name_of(const Naming& naming) { return {naming.number, naming.removed ? "" : naming.id}; }

void page_namings(std::span<const Naming> namings, Pager<Name>::Emit emit) {
  Pager<Name> pages(crn::NamePage::size, std::move(emit));
  for (const Naming& naming : namings) pages.add(naming.number, name_of(naming));
  pages.finish();
}

std::string encode_block(const Links& arcs, std::size_t first, std::size_t count) {
  if (arcs.times.empty()) {
    return encode(std::span(arcs.arcs.numbers).subspan(first, count),
                  std::span(arcs.arcs.levels).subspan(first, count));
  }
  thread_local Links block;
  block.clear();
  for (std::size_t i = first; i < first + count; ++i)
    block.push_back(arcs.arcs.numbers[i], arcs.at(i));
  return encode(block);
}

// A history is quick to read again. An item's latest raters are not, so they are patched.
void patch_times(NodeCache& cache, NodeCache::Update& update, Side side,
                 const Delta::NodeChange& change) {
  if (side == Side::users) return update.drop(cache.histories[change.number]);
  update.patch_or_drop(cache.latest_raters, change.number, [&](const crn::LatestRaters& latest) {
    std::vector<crn::LatestRaters::Rater> raters;
    raters.reserve(change.links.size());
    for (std::size_t i = 0; i < change.links.size(); ++i) {
      raters.push_back({change.links.times[i], change.links.arcs.numbers[i]});
    }
    return latest.patched(raters);
  });
}

}  // namespace

std::uint64_t random_stamp() {
  std::random_device random;
  return std::uniform_int_distribution<std::uint64_t>()(random);
}

void sort_keys(std::span<std::uint64_t> keys) {
  thread_local const hwy::Sorter sorter;
  sorter(keys.data(), keys.size(), hwy::SortAscending());
}

Delta::Delta(std::span<const Edit> edits) : edits_(edits), by_item_(edits.size()) {
  crn::DayChanges days;
  for (std::size_t i = 0; i < edits.size(); ++i) {
    const Edit& edit = edits[i];
    by_item_[i] = paired(edit.item, i);
    if (!edit.is_dated()) continue;
    is_dated_ = true;
    tally_days(days, edit.item, edit.before, edit.day_before, edit.events_before, -1);
    tally_days(days, edit.item, edit.after);
  }
  sort_keys(by_item_);
  days_ = std::move(days).summed();
}

void Delta::for_each_node(Side side, const std::function<void(const NodeChange&)>& visit) const {
  NodeChange change;
  for (std::size_t first = 0, end = 0; first < edits_.size(); first = end) {
    change.links.clear();
    change.before.clear();
    change.tally = {};
    if (side == Side::users) {
      change.number = edits_[first].user;
      for (; end < edits_.size() && edits_[end].user == change.number; ++end) {
        change.links.push_back(edits_[end].item, edits_[end].after);
        change.before.push_back(edits_[end].before);
      }
    } else {
      change.number = first_of(by_item_[first]);
      while (end < edits_.size() && first_of(by_item_[end]) == change.number) ++end;
      change.links.arcs.resize(end - first);
      change.before.resize(end - first);
      for (std::size_t i = 0; i < end - first; ++i) {
        const std::size_t ahead = std::min(first + i + 16, edits_.size() - 1);
        __builtin_prefetch(&edits_[second_of(by_item_[ahead])]);
        const Edit& edit = edits_[second_of(by_item_[first + i])];
        change.links.arcs.numbers[i] = edit.user;
        change.links.arcs.levels[i] = edit.after.level;
        change.before[i] = edit.before;
        if (is_dated_) change.links.times.push_back(crn::minute_of(edit.after.time));
      }
    }
    crn::Tally tally;
    for (const Level level : change.before) tally.add(level, -1);
    for (const Level level : change.links.arcs.levels) tally.add(level);
    change.tally = tally;
    visit(change);
  }
}

void Delta::encode_cases(RecordSink& sink, Number user_limit) const {
  auto summaries = tally_records<Summary>(sink, Family::summaries, user_limit);
  for_each_node(Side::users, [&](const NodeChange& change) {
    sink.add(Family::cases, put_if(change.number >= user_limit), keys::number(change.number),
             encode(change.links));
    summaries.add(change.number, {change.number, change.tally});
  });
  summaries.finish();
}

void Delta::encode_items(RecordSink& sink, const Scale& scale, crn::PerSide<Number> limit) const {
  auto entities = tally_records<Entity>(sink, Family::entities, limit.items);
  for_each_node(Side::items, [&](const NodeChange& change) {
    const crn::ArcList& arcs = change.links.arcs;
    crn::for_each_block(arcs.numbers, [&](Number block, std::size_t first, std::size_t count) {
      sink.add(Family::arcs,
               put_if(change.number >= limit.items || block * crn::block_size >= limit.users),
               keys::arcs(change.number, block), encode_block(change.links, first, count));
    });
    std::array<std::int32_t, Scale::max_levels + 1> gained{};
    std::array<bool, Scale::max_levels + 1> touched{};
    Level top = 0;
    for (std::size_t i = 0; i < arcs.size(); ++i) {
      --gained[change.before[i]];
      ++gained[arcs.levels[i]];
      touched[change.before[i]] = touched[arcs.levels[i]] = true;
      top = std::max({top, change.before[i], arcs.levels[i]});
    }
    for (unsigned y = 1; y <= top; ++y) {
      if (!touched[y]) continue;
      entities.add(change.number, {change.number, gained[y], scale.value_of(static_cast<int>(y)),
                                   static_cast<Level>(y), static_cast<std::uint16_t>(y * y)});
    }
  });
  entities.finish();
}

void Delta::encode_into(RecordSink& sink, const Scale& scale, crn::PerSide<Number> limit) const {
  encode_cases(sink, limit.users);
  encode_items(sink, scale, limit);
  encode_days(sink, days_);
}

void Delta::patch(NodeCache& cache, NodeCache::Update& update) const {
  for (const Side side : crn::both_sides) {
    Pager<Summary> tallies(crn::TallyPage::size, [&](Number page, const Summaries& changes) {
      update.patch(cache.tallies[side], page, [&](const crn::TallyPage& old) {
        crn::TallyPage tallied = old;
        for (const auto& [number, change] : changes) tallied.add(number, change);
        return tallied;
      });
    });
    for_each_node(side, [&](const NodeChange& change) {
      update.patch(cache.arcs[side], change.number,
                   [&](const crn::Arcs& arcs) { return arcs.patched(change.links.arcs); });
      tallies.add(change.number, {change.number, change.tally});
      if (is_dated_) patch_times(cache, update, side, change);
    });
    tallies.finish();
  }
  cache.activity_log.record(update.serial(), days_);
}

void Delta::add_to(Ledger& ledger) const {
  crn::Tally change;
  for (const Edit& edit : edits_) {
    change.add(edit.before, -1);
    change.add(edit.after.level);
    ledger.removals += edit.after.level == 0 ? 1 : 0;
  }
  ledger.writes += edits_.size();
  ledger.totals.ratings += static_cast<std::uint64_t>(change.count);
  ledger.totals.level_sum += static_cast<std::uint64_t>(change.sum);
}

void encode_namings(RecordSink& sink, Side side, std::span<const Naming> namings, Number limit) {
  for (const Naming& naming : namings) {
    if (naming.removed && side == Side::users) {
      sink.add(Family::cases, Operation::erase, keys::number(naming.number), {});
    }
  }
  encode_ids(sink, side, namings, limit);
}

void encode_ids(RecordSink& sink, Side side, std::span<const Naming> namings, Number limit) {
  std::vector<std::uint64_t> by_hash(namings.size());
  for (std::size_t i = 0; i < namings.size(); ++i) {
    by_hash[i] = paired(keys::hash_of(namings[i].id), i);
  }
  sort_keys(by_hash);
  Pager<Name> buckets(1, [&](Number hash, const Names& names) {
    sink.add(Family::ids, put_if(limit == 0), keys::id_buckets(side) + keys::number(hash),
             encode(names));
  });
  for (const std::uint64_t key : by_hash) {
    buckets.add(first_of(key), name_of(namings[second_of(key)]));
  }
  buckets.finish();
  page_namings(namings, [&](Number page, const Names& names) {
    sink.add(Family::ids, put_if(page * crn::NamePage::size >= limit), keys::name_page(side, page),
             encode(names));
  });
}

void patch_namings(NodeCache& cache, NodeCache::Update& update, Side side,
                   std::span<const Naming> namings) {
  page_namings(namings, [&](Number page, const Names& changes) {
    update.patch(cache.names[side], page, [&](const crn::NamePage& named) {
      crn::NamePage::Names names = named.names();
      for (const Name& name : changes) names[name.number % crn::NamePage::size] = name.id;
      return crn::NamePage(names);
    });
  });
}

// The ledger says how many commits there were; the counter, how many survive. A gap in the log
// makes them differ.
void encode_commit(RecordSink& sink, Ledger& ledger) {
  // A repair makes a new store, which an open one must not mistake for the state that it knew.
  if (ledger.commits == 0) {
    ledger.removals = random_stamp() / 2;
    ledger.numbering = {random_stamp(), random_stamp()};
  }
  ++ledger.commits;
  sink.add(Family::meta, Operation::merge, std::string(keys::commits_seen), encode(Counter{1}));
  sink.add(Family::meta, Operation::put, std::string(keys::ledger), encode(ledger));
}

}  // namespace cairn::storage
