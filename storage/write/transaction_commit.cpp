// How a Transaction's edits become records, and reach the disk and the cache.

#include "storage/bulk/table_set.hpp"
#include "storage/write/checks.hpp"
#include "storage/write/transaction.hpp"

#include <algorithm>

namespace cairn::storage {
namespace {

// A commit through table files holds this many edits, and this many bytes of records, at a time.
constexpr std::size_t edits_per_round = 65'536;
constexpr std::size_t table_memory_bytes = std::size_t{16} << 20U;

using Gains = boost::unordered_flat_map<Number, std::int64_t>;

void add_gains(Gains& gains, Side side, std::span<const Edit> edits) {
  for (const Edit& edit : edits) {
    gains[side == Side::users ? edit.user : edit.item] +=
        static_cast<int>(edit.after.level != 0) - static_cast<int>(edit.before != 0);
  }
}

}  // namespace

std::string Transaction::id_of(Side side, Number number) const {
  const auto added = new_ids_[side].find(number);
  return added != new_ids_[side].end() ? added->second : std::string(net_.name(side, number));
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
std::vector<Naming> Transaction::namings(Side side, const Gains& gains) {
  std::vector<Naming> namings;
  for (const auto& [number, gain] : gains) {
    const bool is_new = new_ids_[side].contains(number);
    const auto count =
        static_cast<std::uint64_t>(gain + (is_new ? 0 : net_.tally(side, number).count));
    if (side == Side::users && count > max_ratings_per_user) {
      check_case_size(id_of(side, number), count);
    }
    if (count == 0) memory_->forget_id(side, id_of(side, number));
    // A new id that kept a rating gains its number, and an old one with none left loses it.
    if (is_new == (count > 0)) namings.push_back({number, id_of(side, number), !is_new});
  }
  std::ranges::sort(namings, {}, &Naming::number);
  for (const Naming& naming : namings) {
    ledger_.totals.known[side] += naming.removed ? Number(-1) : 1;
  }
  return namings;
}

void Transaction::encode_the_rest(RecordSink& sink, const Encoder& encode_more) {
  for (const auto& [source, position] : positions_) {
    sink.add(Family::meta, Operation::put, keys::position(source), encode(position));
  }
  catalog_.encode_into(sink);
  if (encode_more) encode_more(sink);
  if (only_moves_) {
    // No rating has changed, so no model lags more than it did.
    ledger_.writes = net_.state().ledger.writes;
    ledger_.removals = net_.state().ledger.removals;
  }
  encode_commit(sink, ledger_);
}

void Transaction::commit(bool sync, const Encoder& encode_more) {
  if (deferred_) return commit_tables(encode_more);
  if (!edits_.empty() || !positions_.empty() || !catalog_.empty() || encode_more || only_moves_) {
    commit_batch(sync, encode_more);
  }
}

void Transaction::commit_batch(bool sync, const Encoder& encode_more) {
  const std::vector<Edit> edits = sorted_edits();
  const Delta delta(edits);
  RecordBatch records(*database_);
  delta.encode_into(records, net_.scale(), net_.totals().limit);
  delta.add_to(ledger_);
  crn::PerSide<std::vector<Naming>> named;
  for (const Side side : crn::both_sides) {
    Gains gains;
    for (const auto& [number, id] : new_ids_[side]) gains[number] = 0;
    add_gains(gains, side, edits);
    named[side] = namings(side, gains);
    encode_namings(records, side, named[side], net_.limit(side));
  }
  encode_the_rest(records, encode_more);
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
  // It still has the old numbers.
  if (only_moves_) *memory_ = {};
}

// Goes through the users in order, a round at a time. The tables join the store in one step, so
// the commit is as atomic as a write batch.
void Transaction::commit_tables(const Encoder& encode_more) {
  TableSet tables(*database_, table_memory_bytes);
  TableSet::Part records(tables);
  Gains item_gains;
  std::vector<Edit> round;
  const auto finish_round = [&] {
    const Delta delta(round);
    delta.encode_into(records, net_.scale(), net_.totals().limit);
    delta.add_to(ledger_);
    add_gains(item_gains, Side::items, round);
    Gains user_gains;
    add_gains(user_gains, Side::users, round);
    encode_ids(records, Side::users, namings(Side::users, user_gains), net_.limit(Side::users));
    round.clear();
    net_.release();
  };

  const std::vector<Edit> own = sorted_edits();
  auto next_own = own.begin();
  const auto take_own_below = [&](std::uint64_t user) {
    for (; next_own != own.end() && next_own->user < user; ++next_own) round.push_back(*next_own);
  };
  deferred_->for_each_user([&](std::span<const Edit> edits) {
    if (edits.empty()) return;
    take_own_below(edits.front().user);
    round.insert(round.end(), edits.begin(), edits.end());
    if (round.size() >= edits_per_round) finish_round();
  });
  take_own_below(UINT64_MAX);
  finish_round();
  encode_ids(records, Side::items, namings(Side::items, item_gains), net_.limit(Side::items));
  encode_the_rest(records, encode_more);
  records.finish();
  net_.release();
  tables.commit(crn::Workers(1), false);

  *memory_ = {};
  NodeCache::Update update(*cache_, std::make_shared<State>(database_, net_.scale(), ledger_));
  update.drop_everything();
  update.publish();
}

}  // namespace cairn::storage
