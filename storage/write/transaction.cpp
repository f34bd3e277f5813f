#include "storage/write/transaction.hpp"

#include "storage/write/checks.hpp"
#include "storage/write/counts.hpp"

#include <chrono>
#include <utility>

namespace cairn::storage {
namespace {

Time now() { return std::chrono::system_clock::to_time_t(std::chrono::system_clock::now()); }

}  // namespace

Transaction::Transaction(std::shared_ptr<Database> database, NodeCache& cache, WriterMemory& memory)
    : database_(std::move(database)),
      cache_(&cache),
      memory_(&memory),
      net_(cache),
      ledger_(net_.state().ledger),
      catalog_(net_.state().snapshot) {}

std::optional<Number> Transaction::find(Side side, std::string_view id) {
  return memory_->find(net_.state(), side, id);
}

Number Transaction::find_or_add(Side side, std::string_view id) {
  if (const auto number = find(side, id)) return *number;
  check_id(side, id);
  const Number number = take_number(side, ledger_.totals.limit[side]);
  memory_->add_id(side, id, number);
  new_ids_[side].emplace(number, id);
  return number;
}

void Transaction::catch_up(Number user) {
  if (!deferred_) return;
  for (Edit& edit : deferred_->take_over(user)) record(std::move(edit));
}

StoredRating Transaction::held(Number user, Number item) {
  catch_up(user);
  return memory_->held(net_.state(), user, item);
}

void Transaction::set(Number user, Number item, const StoredRating& before,
                      const StoredRating& after) {
  record({user, item, before, after});
}

void Transaction::record(Edit edit) {
  memory_->set(edit.user, edit.item, edit.after);
  const auto [kept, is_new] = edits_.try_emplace(paired(edit.user, edit.item), edit);
  if (!is_new) {
    kept->second.after = std::move(edit.after);
  } else if (edited_) {
    edited_->users[edit.user].push_back(edit.item);
    edited_->items[edit.item].push_back(edit.user);
  }
}

bool Transaction::rate(const Rating& rating, Time time, bool always_wins) {
  const int level = checked_level(net_.scale(), rating.value);
  const Number user = find_or_add(Side::users, rating.user);
  const Number item = find_or_add(Side::items, rating.item);
  const StoredRating before = held(user, item);
  if (!always_wins && before.outlasts(time)) return false;
  set(user, item, before, StoredRating::of(net_.scale(), level, rating.value, time));
  return true;
}

bool Transaction::add(const Rating& rating, std::optional<Time> time) {
  check_summable(net_.scale());
  check_amount(rating.value);
  const Time when = checked_time(time);
  const auto number_of = [&](Side side, std::string_view id) -> std::optional<Number> {
    if (rating.value > 0) return find_or_add(side, id);
    check_id(side, id);
    return find(side, id);
  };
  const auto user = number_of(Side::users, rating.user);
  const auto item = number_of(Side::items, rating.item);
  if (!user || !item) return false;
  const StoredRating before = held(*user, *item);
  Count count(before);
  if (!count.add(rating.value, when)) return false;
  set(*user, *item, before, count.rating());
  return true;
}

// With `before`, only what is older than that time goes.
bool Transaction::unrate(const Rating& rating, std::optional<Time> before) {
  const auto user = find(Side::users, rating.user);
  const auto item = find(Side::items, rating.item);
  if (!user || !item) return false;
  const StoredRating old = held(*user, *item);
  if (old.level == 0 || (before && oldest_time(old).value_or(*before) >= *before)) return false;
  set(*user, *item, old, before ? part_between(old, *before, latest_time) : StoredRating());
  return true;
}

// May name a partner whose rating has since gone.
std::vector<Number> Transaction::edited_partners(Side side, Number number) {
  if (!edited_) {
    edited_.emplace();
    for (const auto& [key, edit] : edits_) {
      edited_->users[edit.user].push_back(edit.item);
      edited_->items[edit.item].push_back(edit.user);
    }
  }
  return (*edited_)[side][number];
}

bool Transaction::must_defer(Number item) {
  // An edit in memory takes about a kilobyte on its way to the disk. They get an eighth of the
  // budget.
  const std::size_t most_raters = cache_->budget() / 8 / 1024;
  if (deferred_ && deferred_->concerns(item)) return true;
  if (item >= net_.limit(Side::items)) return false;
  const auto raters = static_cast<std::uint64_t>(net_.tally(Side::items, item).count);
  if (raters_in_memory_ + raters <= most_raters) {
    raters_in_memory_ += raters;
    return false;
  }
  if (!deferred_) {
    deferred_.emplace(net_.state());
    for (const auto& [key, edit] : edits_) deferred_->take_over(edit.user);
  }
  return true;
}

bool Transaction::move_ratings(Side side, Number number, const MergeTarget& target) {
  if (side == Side::users) catch_up(number);
  std::vector<Number> partners = edited_partners(side, number);
  bool had_ratings = false;
  if (side == Side::items && must_defer(number)) {
    const auto into = target ? std::optional(target()) : std::nullopt;
    had_ratings = deferred_->remove(number, into, partners);
  } else if (number < net_.limit(side)) {
    crn::ArcList stored;
    net_.arcs(side, number).list(stored);
    partners.insert(partners.end(), stored.numbers.begin(), stored.numbers.end());
  }
  const auto pair_with = [&](Number own, Number partner) {
    return side == Side::users ? std::pair(own, partner) : std::pair(partner, own);
  };
  for (const Number partner : partners) {
    const auto [user, item] = pair_with(number, partner);
    const StoredRating rating = held(user, item);
    if (rating.level == 0) continue;
    had_ratings = true;
    set(user, item, rating, {});
    if (!target) continue;
    const auto [to_user, to_item] = pair_with(target(), partner);
    const StoredRating before = held(to_user, to_item);
    if (const auto after = merged_rating(net_.scale(), before, rating))
      set(to_user, to_item, before, *after);
  }
  return had_ratings;
}

bool Transaction::remove_or_merge(Side side, std::string_view id,
                                  std::optional<std::string_view> into) {
  if (into) check_id(side, *into);
  const auto number = find(side, id);
  if (!number || into == id) return false;
  return move_ratings(side, *number,
                      into ? [&] { return find_or_add(side, *into); } : MergeTarget());
}

bool Transaction::remove_or_merge_item(std::string_view item,
                                       std::optional<std::string_view> into) {
  const bool had_ratings = remove_or_merge(Side::items, item, into);
  return (into != item && catalog_.erase(item, into)) || had_ratings;
}

bool Transaction::apply(const Batch::Change& change, Time now,
                        std::span<const CatalogUpdate>& descriptions,
                        std::span<const SavedList>& lists) {
  const Rating& rating = change.rating;
  switch (change.action) {
    case Batch::Action::rate:
      return rate(rating, checked_time(rating.time.value_or(now)), !rating.time);
    case Batch::Action::put:
      return rate(rating, checked_time(rating.time), false);
    case Batch::Action::add:
      return add(rating, rating.time.value_or(now));
    case Batch::Action::add_row:
      return add(rating, rating.time);
    case Batch::Action::unrate:
      return unrate(rating, {});
    case Batch::Action::expire:
      return unrate(rating, checked_time(rating.time));
    case Batch::Action::forget_user:
      return remove_or_merge(Side::users, rating.user, {});
    case Batch::Action::forget_item:
      return remove_or_merge_item(rating.item, {});
    case Batch::Action::merge_user:
      return remove_or_merge(Side::users, rating.user, rating.item);
    case Batch::Action::merge_item:
      return remove_or_merge_item(rating.user, rating.item);
    case Batch::Action::describe:
      return catalog_.update(std::exchange(descriptions, descriptions.subspan(1)).front());
    case Batch::Action::save_list:
      return catalog_.save(std::exchange(lists, lists.subspan(1)).front());
    case Batch::Action::hide:
    case Batch::Action::unhide:
      break;
  }
  return catalog_.set_hidden(rating.item, change.action == Batch::Action::hide);
}

std::size_t Transaction::apply(const Batch& batch) {
  const Time stamp = batch.stamp().value_or(now());
  std::size_t effective = 0;
  std::span descriptions(batch.descriptions());
  std::span lists(batch.saved_lists());
  for (const Batch::Change& change : batch.changes())
    effective += apply(change, stamp, descriptions, lists) ? 1U : 0U;
  for (const auto& [source, position] : batch.positions()) {
    check_position(source, position);
    positions_[source] = position;
  }
  return effective;
}

void Transaction::renumber(const NumberMoves& plan) {
  only_moves_ = true;
  for (const NumberMoves::Move& move : plan.moves) {
    new_ids_[plan.side][move.to] = net_.name(plan.side, move.from);
    move_ratings(plan.side, move.from, [&] { return move.to; });
  }
  ledger_.totals.limit[plan.side] = plan.limit;
  ledger_.numbering[plan.side] = random_stamp();
}

}  // namespace cairn::storage
