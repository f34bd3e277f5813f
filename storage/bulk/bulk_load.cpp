#include "storage/bulk/bulk_load.hpp"

#include "storage/bulk/resolving.hpp"
#include "storage/bulk/table_set.hpp"
#include "storage/recovery/opening.hpp"
#include "storage/write/checks.hpp"
#include "storage/write/delta.hpp"

#include <cairn/error.hpp>

#include <fmt/format.h>

#include <numeric>

namespace cairn::storage {
namespace {

constexpr std::uint64_t usual_rows_per_share = 1'000'000;
// What a row costs while its share is encoded: itself, its Edit, its place in the order, its
// records.
constexpr std::uint64_t encoding_bytes_per_row = 96;
// These shares make one table of cases, since every table adds to the time of an open.
constexpr std::size_t most_shares_per_table = 8;

// Neighbouring users, whom one thread turns into records.
struct Share {
  Number first_user = 0;
  Number end_user = 0;
  RowLog rows;
};

struct Buffers {
  crn::Buffer<LoadedRow> rows;
  std::vector<Edit> edits;
};

class BulkLoad {
 public:
  BulkLoad(Database& database, const State& state, StagedRatings& staged, const Scale& scale)
      : state_(&state),
        staged_(&staged),
        scale_(&scale),
        ledger_(state.ledger),
        tables_(database, staged.memory_bytes) {}

  void run(const StoredNet& before, const crn::Workers& workers, const LoadRecords& encode_more) {
    for (const Side side : crn::both_sides) number_ids(side);
    deal_rows(workers.threads());
    encode_shares(workers);
    TableSet::Part names(tables_);
    for (const Side side : crn::both_sides) name_ids(side, before, names);
    if (encode_more) encode_more(names, summary_);
    for (const auto& [source, position] : staged_->positions) {
      names.add(Family::meta, Operation::put, keys::position(source), encode(position));
    }
    encode_header(names, *scale_);
    encode_commit(names, ledger_);
    names.finish();
    tables_.commit(workers, state_->ledger.writes == 0);
  }

  [[nodiscard]] std::span<const Naming> named_items() const { return named_items_; }
  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  [[nodiscard]] const LoadSummary& summary() const { return summary_; }

 private:
  void number_ids(Side side) {
    const StagedIds& ids = staged_->ids[side];
    std::vector<Number> order(ids.size());
    std::iota(order.begin(), order.end(), Number{0});
    // Popular items side by side make cases dense, and so quick to propagate.
    if (side == Side::items) {
      const std::vector<std::uint32_t> rows = ids.rows_by_number();
      std::ranges::stable_sort(order, std::greater(), [&](Number staged) { return rows[staged]; });
    }
    const Number first_new = ledger_.totals.limit[side];
    numbers_[side].resize(order.size());
    for (const Number staged : order) {
      const std::string_view id = ids.id(staged);
      auto number = first_new > 0 ? state_->find(side, id) : std::nullopt;
      if (!number) number = take_number(side, ledger_.totals.limit[side]);
      numbers_[side][staged] = *number;
    }
    if (staged_->sums) gained_[side].resize(ledger_.totals.limit[side]);
  }

  // A share ends with a block, so that its records need no merging, unless that takes too much
  // memory. Returns the rows of each user's share.
  std::vector<RowLog*> cut_shares(std::size_t threads) {
    const auto spool = std::make_shared<Spool>(tables_.scratch_folder(), staged_->memory_bytes);
    const std::uint64_t enough =
        std::min(usual_rows_per_share, staged_->rows.size() / (2 * threads));
    const std::uint64_t most = staged_->memory_bytes / encoding_bytes_per_row;
    std::vector<RowLog*> logs(rows_by_user_.size());
    std::uint64_t rows = 0;
    for (Number user = 0; user < logs.size(); ++user) {
      if (shares_.empty() || rows > (user % crn::block_size == 0 ? std::min(enough, most) : most)) {
        shares_.push_back({user, user, RowLog(spool)});
        rows = 0;
      }
      rows += rows_by_user_[user];
      ++shares_.back().end_user;
      logs[user] = &shares_.back().rows;
    }
    return logs;
  }

  void deal_rows(std::size_t threads) {
    rows_by_user_.resize(ledger_.totals.limit.users);
    const std::vector<std::uint32_t> rows = staged_->ids.users.rows_by_number();
    for (std::size_t staged = 0; staged < rows.size(); ++staged) {
      rows_by_user_[numbers_.users[staged]] = rows[staged];
    }
    const std::vector<RowLog*> logs = cut_shares(threads);
    staged_->rows.drain(
        [&](Number user, Number item, double value, Time time, std::uint32_t nanoseconds) {
          const Number number = numbers_.users[user];
          logs[number]->push_back(number, numbers_.items[item], value, time, nanoseconds);
        });
  }

  void encode_shares(const crn::Workers& workers) {
    // Each thread still gets several turns, so that all finish at about the same time.
    const std::size_t turn =
        std::clamp<std::size_t>(shares_.size() / (8 * workers.threads()), 1, most_shares_per_table);
    // Fresh memory is slow to touch, so each turn passes its buffers on.
    std::vector<Buffers> spare;
    workers.for_each(crn::parts_of(shares_.size(), turn), [&](std::size_t index) {
      std::unique_lock lock(mutex_);
      if (spare.empty()) spare.emplace_back();
      Buffers buffers = std::move(spare.back());
      spare.pop_back();
      lock.unlock();
      TableSet::Part part(tables_);
      for (std::size_t i = index * turn; i < std::min((index + 1) * turn, shares_.size()); ++i) {
        encode_share(shares_[i], buffers, part);
      }
      part.finish();
      lock.lock();
      spare.push_back(std::move(buffers));
    });
  }

  // Sorts the share's rows by user. Returns where each user's end.
  std::vector<std::size_t> group_rows(Share& share, crn::Buffer<LoadedRow>& rows) const {
    const auto counts = std::span(rows_by_user_).first(share.end_user).subspan(share.first_user);
    std::vector<std::size_t> ends(counts.size());
    std::exclusive_scan(counts.begin(), counts.end(), ends.begin(), std::size_t{0});
    rows.clear();
    rows.resize(share.rows.size());
    // Few values recur, and finding a level takes a division.
    std::array<std::pair<double, int>, 256> levels{};
    share.rows.drain(
        [&](Number user, Number item, double value, Time time, std::uint32_t nanoseconds) {
          auto& [known_value, level] =
              levels[std::bit_cast<std::uint64_t>(value) * 0x9E3779B97F4A7C15 >> 56U];
          if (!staged_->sums && (level == 0 || value != known_value)) {
            level = checked_level(*scale_, known_value = value);
          }
          rows[ends[user - share.first_user]++] = {item, static_cast<Level>(level),
                                                   (nanoseconds / 1000) & 0xFF'FFFFU, value, time};
        });
    return ends;
  }

  void encode_share(Share& share, Buffers& buffers, RecordSink& sink) {
    const std::vector<std::size_t> ends = group_rows(share, buffers.rows);
    buffers.edits.clear();
    buffers.edits.reserve(buffers.rows.size());
    Resolver resolver(*scale_, *staged_, buffers.edits);
    for (Number user = share.first_user; user < share.end_user; ++user) {
      const std::size_t count = rows_by_user_[user];
      if (count == 0) continue;
      const std::uint64_t size = resolver.resolve(
          user, {&buffers.rows[ends[user - share.first_user] - count], count},
          user < state_->ledger.totals.limit.users ? state_->read_case(user) : Links());
      if (size > max_ratings_per_user) check_case_size(id_of(user), size);
    }

    const Delta delta(buffers.edits);
    delta.encode_into(sink, *scale_, state_->ledger.totals.limit);
    const LoadSummary& summary = resolver.summary();
    const std::lock_guard lock(mutex_);
    delta.add_to(ledger_);
    summary_ = {summary_.rows + summary.rows, summary_.added + summary.added,
                summary_.replaced + summary.replaced, summary_.outdated + summary.outdated};
    if (!staged_->sums) return;
    for (const Edit& edit : buffers.edits) {
      const int gain = static_cast<int>(edit.after.level != 0) - static_cast<int>(edit.before != 0);
      gained_.users[edit.user] += gain;
      gained_.items[edit.item] += gain;
    }
  }

  // This waits for the rows to be resolved, since returns can leave an id with no rating.
  void name_ids(Side side, const StoredNet& before, RecordSink& sink) {
    const Number first_new = before.limit(side);
    std::vector<Naming> namings;
    for (Number staged = 0; staged < numbers_[side].size(); ++staged) {
      const Number number = numbers_[side][staged];
      const bool is_new = number >= first_new;
      const std::int64_t gain = staged_->sums ? gained_[side][number] : 1;
      if (is_new ? gain > 0 : gain < 0 && before.tally(side, number).count == -gain) {
        namings.push_back({number, std::string(staged_->ids[side].id(staged)), !is_new});
        ledger_.totals.known[side] += is_new ? 1 : Number(-1);
      }
    }
    std::ranges::sort(namings, {}, &Naming::number);
    encode_ids(sink, side, namings, first_new);
    if (side == Side::items) named_items_ = std::move(namings);
  }

  [[nodiscard]] std::string_view id_of(Number user) const {
    const auto staged = std::ranges::find(numbers_.users, user) - numbers_.users.begin();
    return staged_->ids.users.id(static_cast<Number>(staged));
  }

  const State* state_;
  StagedRatings* staged_;
  const Scale* scale_;
  crn::PerSide<std::vector<Number>> numbers_;       // The store's, by staged number.
  crn::PerSide<std::vector<std::int32_t>> gained_;  // Ratings, by number. Only for events.
  std::vector<Naming> named_items_;
  std::vector<std::uint32_t> rows_by_user_;
  std::deque<Share> shares_;
  std::mutex mutex_;
  Ledger ledger_;
  LoadSummary summary_;
  TableSet tables_;
};

}  // namespace

LoadSummary bulk_load(const std::shared_ptr<Database>& database, NodeCache& cache,
                      StagedRatings& staged, const Scale& scale, const crn::Workers& workers,
                      const LoadRecords& encode_more) {
  if (staged.sums) check_summable(scale);
  const auto state = cache.current();
  BulkLoad load(*database, *state, staged, scale);
  load.run(StoredNet(cache, state), workers, encode_more);
  const auto next = std::make_shared<State>(database, scale, load.ledger());
  cache.catalog.log(next->serial,
                    cache.catalog.changes_of(StoredNet(cache, state), {}, load.named_items()));
  NodeCache::Update update(cache, next);
  update.drop_nodes();
  update.publish();
  return load.summary();
}

StagedRatings restaged(const StoredNet& net, const Scale& scale) {
  const Scale& old = net.scale();
  const bool by_label = old.kind() == Scale::Kind::ordinal && scale.kind() == Scale::Kind::ordinal;
  StagedRatings staged(scale);
  for (Number user = 0; user < net.limit(Side::users); ++user) {
    const Links links = net.state().read_case(user);
    for (std::size_t i = 0; i < links.size(); ++i) {
      const std::string_view user_id = net.name(Side::users, user);
      const std::string_view item_id = net.name(Side::items, links.arcs.numbers[i]);
      const double given = links.at(i).value(old);
      const auto value = by_label ? scale.value_of_label(old.label_of(given)) : given;
      if (!value || !scale.level_of(*value)) {
        throw Error(ErrorKind::invalid_input,
                    fmt::format("the scale {} cannot hold the rating {} that '{}' gave '{}', and "
                                "rescaling never converts values",
                                scale.to_string(),
                                by_label ? std::string(old.label_of(given)) : fmt::to_string(given),
                                user_id, item_id));
      }
      staged.add(user_id, item_id, *value, links.at(i).known_time());
    }
  }
  return staged;
}

}  // namespace cairn::storage
