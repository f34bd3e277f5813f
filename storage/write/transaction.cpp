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
  memory_->name(side, id, number);
  new_ids_[side].emplace_back(id);
  return number;
}

StoredRating Transaction::held(Number user, Number item) {
  return memory_->held(net_.state(), user, item);
}

void Transaction::set(Number user, Number item, const StoredRating& before,
                      const StoredRating& after) {
  memory_->set(user, item, after);
  const auto [edit, is_new] =
      edits_.try_emplace(paired(user, item), user, item, before, StoredRating());
  edit->second.after = after;
  if (is_new && edited_) {
    edited_->users[user].push_back(item);
    edited_->items[item].push_back(user);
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

bool Transaction::unrate(const Rating& rating) {
  const auto user = find(Side::users, rating.user);
  const auto item = find(Side::items, rating.item);
  if (!user || !item) return false;
  const StoredRating before = held(*user, *item);
  if (before.level != 0) set(*user, *item, before, {});
  return before.level != 0;
}

// May name a partner twice, or one whose rating has since gone.
std::vector<Number> Transaction::partners(Side side, Number number) {
  if (!edited_) {
    edited_.emplace();
    for (const auto& [key, edit] : edits_) {
      edited_->users[edit.user].push_back(edit.item);
      edited_->items[edit.item].push_back(edit.user);
    }
  }
  std::vector<Number> numbers = (*edited_)[side][number];
  if (number < net_.limit(side)) {
    crn::ArcList stored;
    net_.arcs(side, number).list(stored);
    numbers.insert(numbers.end(), stored.numbers.begin(), stored.numbers.end());
  }
  return numbers;
}

void Transaction::absorb(Number user, Number item, const StoredRating& arriving) {
  const Scale& scale = net_.scale();
  const StoredRating before = held(user, item);
  if (scale.kind() == Scale::Kind::counts && before.level != 0) {
    Count count(before);
    count.add(Count(arriving));
    set(user, item, before, count.rating());
  } else if (!before.outlasts(arriving.time)) {
    set(user, item, before, arriving);
  }
}

bool Transaction::remove_or_merge(Side side, std::string_view id,
                                  std::optional<std::string_view> into) {
  if (into) check_id(side, *into);
  const auto number = find(side, id);
  if (!number || into == id) return false;
  const auto pair_with = [&](Number own, Number partner) {
    return side == Side::users ? std::pair(own, partner) : std::pair(partner, own);
  };
  bool had_ratings = false;
  for (const Number partner : partners(side, *number)) {
    const auto [user, item] = pair_with(*number, partner);
    const StoredRating rating = held(user, item);
    if (rating.level == 0) continue;
    had_ratings = true;
    set(user, item, rating, {});
    if (!into) continue;
    const auto [heir_user, heir_item] = pair_with(find_or_add(side, *into), partner);
    absorb(heir_user, heir_item, rating);
  }
  return had_ratings;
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
      return unrate(rating);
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

std::string Transaction::id_of(Side side, Number number) const {
  const Number first_new = net_.limit(side);
  return number >= first_new ? new_ids_[side][number - first_new]
                             : std::string(net_.name(side, number));
}

std::vector<Edit> Transaction::sorted_edits() const {
  crn::Buffer<std::uint64_t> order;
  order.reserve(edits_.size());
  for (const auto& [key, edit] : edits_) {
    if (edit.before != 0 || edit.after.level != 0) order.push_back(key);
  }
  sort_keys(order);
  std::vector<Edit> edits;
  edits.reserve(order.size());
  for (const std::uint64_t key : order) edits.push_back(edits_.at(key));
  return edits;
}

// An id has a number for exactly as long as it has a rating.
std::vector<Naming> Transaction::namings(Side side, std::span<const Edit> edits) {
  const Number first_new = net_.limit(side);
  boost::unordered_flat_map<Number, std::int64_t> gained;
  for (Number number = first_new; number < ledger_.totals.limit[side]; ++number) gained[number] = 0;
  for (const Edit& edit : edits) {
    gained[side == Side::users ? edit.user : edit.item] +=
        static_cast<int>(edit.after.level != 0) - static_cast<int>(edit.before != 0);
  }
  std::vector<Naming> namings;
  for (const auto& [number, gain] : gained) {
    const bool is_new = number >= first_new;
    const auto count =
        static_cast<std::uint64_t>(gain + (is_new ? 0 : net_.tally(side, number).count));
    if (side == Side::users && count > max_ratings_per_user)
      check_case_size(id_of(side, number), count);
    if (count == 0) memory_->unname(side, id_of(side, number));
    if (is_new == (count > 0)) namings.push_back({number, id_of(side, number), !is_new});
  }
  std::ranges::sort(namings, {}, &Naming::number);
  for (const Naming& naming : namings)
    ledger_.totals.known[side] += naming.removed ? Number(-1) : 1;
  return namings;
}

void Transaction::commit(bool sync, const std::function<void(RecordSink&)>& encode_more) {
  if (edits_.empty() && positions_.empty() && catalog_.empty() && !encode_more) return;
  const std::vector<Edit> edits = sorted_edits();
  const Delta delta(edits);
  const crn::PerSide<std::vector<Naming>> named{namings(Side::users, edits),
                                                namings(Side::items, edits)};
  RecordBatch records(*database_);
  delta.encode_into(records, net_.scale(), net_.totals().limit);
  for (const Side side : crn::both_sides)
    encode_namings(records, side, named[side], net_.limit(side));
  for (const auto& [source, position] : positions_) {
    records.add(Family::meta, Operation::put, keys::position(source), encode(position));
  }
  catalog_.encode_into(records);
  if (encode_more) encode_more(records);
  delta.add_to(ledger_);
  encode_commit(records, ledger_);
  const auto catalog_changes =
      cache_->catalog.changes_of(net_, catalog_.changed_items(), named.items);
  records.commit(sync);

  net_.release();
  auto state = std::make_shared<State>(database_, net_.scale(), ledger_);
  cache_->catalog.log(state->serial, catalog_changes);
  NodeCache::Update update(*cache_, std::move(state));
  delta.patch(*cache_, update);
  for (const Side side : crn::both_sides) patch_namings(*cache_, update, side, named[side]);
  update.publish();
}

}  // namespace cairn::storage
