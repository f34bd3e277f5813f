#include "storage/transaction.hpp"

#include "storage/checks.hpp"

#include <chrono>

namespace cairn::storage {
namespace {

constexpr std::size_t entry_bytes = 64;

std::uint64_t pair_key(Number user, Number item) { return (std::uint64_t{user} << 32U) | item; }

Time now() {
  using namespace std::chrono;
  return duration_cast<seconds>(system_clock::now().time_since_epoch()).count();
}

}  // namespace

Transaction::Transaction(std::shared_ptr<Database> database, NodeCache& cache, WriterMemory& memory)
    : database_(std::move(database)),
      cache_(&cache),
      memory_(&memory),
      net_(cache),
      ledger_(net_.state().ledger) {}

std::optional<Number> Transaction::find(Side side, std::string_view id) {
  IdMap& numbers = memory_->numbers[side];
  if (const auto known = numbers.find(id); known != numbers.end()) return known->second;
  const auto stored = net_.state().find(side, id);
  if (stored) numbers.emplace(id, *stored);
  memory_->bytes += entry_bytes + id.size();
  return stored;
}

Number Transaction::find_or_add(Side side, std::string_view id) {
  if (const auto number = find(side, id)) return *number;
  check_id(side, id);
  const Number number = take_number(side, ledger_.totals.limit[side]);
  memory_->numbers[side].emplace(id, number);
  new_ids_[side].emplace_back(id);
  if (side == Side::users) memory_->cases.try_emplace(number);
  return number;
}

Held Transaction::held(Number user, Number item) {
  const auto changed = memory_->changed.find(pair_key(user, item));
  if (changed != memory_->changed.end()) return changed->second;
  if (item >= net_.limit(Side::items)) return {};
  auto [entry, unread] = memory_->cases.try_emplace(user);
  Links& links = entry->second;
  if (unread) {
    links = net_.state().read_case(user);
    memory_->bytes += (3 * entry_bytes) + (links.size() * (sizeof(Number) + sizeof(Level))) +
                      ((links.values.size() + links.times.size()) * sizeof(Time));
  }
  return links.find(item);
}

void Transaction::set(Number user, Number item, const Held& before, const Held& after) {
  const std::uint64_t key = pair_key(user, item);
  if (memory_->changed.insert_or_assign(key, after).second) memory_->bytes += entry_bytes;
  edits_.try_emplace(key, Edit{user, item, before.level, {}}).first->second.after = after;
}

bool Transaction::rate(const Rating& rating, Time time, bool always_wins) {
  const int level = checked_level(net_.scale(), rating.value);
  const Number user = find_or_add(Side::users, rating.user);
  const Number item = find_or_add(Side::items, rating.item);
  const Held before = held(user, item);
  if (!always_wins && before.outlasts(time)) return false;
  set(user, item, before, Held::of(net_.scale(), level, rating.value, time));
  return true;
}

bool Transaction::unrate(const Rating& rating) {
  const auto user = find(Side::users, rating.user);
  const auto item = find(Side::items, rating.item);
  if (!user || !item) return false;
  const Held before = held(*user, *item);
  if (before.level != 0) set(*user, *item, before, {});
  return before.level != 0;
}

std::size_t Transaction::apply(const Batch& batch) {
  const Time stamp = now();
  std::size_t effective = 0;
  for (const auto& [action, rating] : batch.changes()) {
    const bool stamped = action == Batch::Action::rate && !rating.time;
    const bool had_effect =
        action == Batch::Action::unrate
            ? unrate(rating)
            : rate(rating, stamped ? stamp : checked_time(rating.time), stamped);
    effective += had_effect ? 1 : 0;
  }
  return effective;
}

std::vector<Edit> Transaction::settled_edits() const {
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
  boost::unordered_flat_map<Number, std::int64_t> gained;
  for (const Edit& edit : edits) {
    gained[side == Side::users ? edit.user : edit.item] +=
        (edit.after.level != 0 ? 1 : 0) - (edit.before != 0 ? 1 : 0);
  }
  const Number first_new = net_.limit(side);
  std::vector<Naming> namings;
  for (const auto& [number, gain] : gained) {
    const bool is_new = number >= first_new;
    if (!is_new && (gain == 0 || (gain > 0 && side == Side::items))) continue;
    const auto count =
        static_cast<std::uint64_t>(gain + (is_new ? 0 : net_.tally(side, number).count));
    const auto id = [&, at = number] {
      return is_new ? new_ids_[side][at - first_new] : std::string(net_.name(side, at));
    };
    if (side == Side::users && count > max_ratings_per_user) check_case_size(id(), count);
    if (is_new || count == 0) namings.push_back({number, id(), count == 0});
  }
  std::ranges::sort(namings, {}, &Naming::number);
  for (const Naming& naming : namings) {
    ledger_.totals.known[side] += naming.removed ? Number(-1) : 1;
    if (naming.removed) memory_->numbers[side].erase(naming.id);
  }
  for (Number number = first_new; number < ledger_.totals.limit[side]; ++number) {
    if (!gained.contains(number)) memory_->numbers[side].erase(new_ids_[side][number - first_new]);
  }
  return namings;
}

void Transaction::commit(bool sync) {
  if (edits_.empty()) return;
  const std::vector<Edit> edits = settled_edits();
  const Delta delta(edits);
  const crn::PerSide<std::vector<Naming>> named{namings(Side::users, edits),
                                                namings(Side::items, edits)};
  RecordBatch records(*database_);
  delta.encode_into(records, net_.scale(), net_.totals().limit);
  for (const Side side : crn::both_sides)
    encode_namings(records, side, named[side], net_.limit(side));
  delta.add_to(ledger_);
  encode_commit(records, ledger_);
  records.commit(sync);

  net_.release();
  NodeCache::Update update(*cache_, std::make_shared<State>(database_, net_.scale(), ledger_));
  delta.patch(*cache_, update);
  for (const Side side : crn::both_sides) patch_namings(*cache_, update, side, named[side]);
  update.publish();
}

}  // namespace cairn::storage
