#include "storage/bulk/bulk_load.hpp"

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
// What a row costs while its share is encoded: its Edit, its place in the order, its records.
constexpr std::uint64_t encoding_bytes_per_row = 64;
// These shares make one table of cases, since every table adds to the time of an open.
constexpr std::size_t most_shares_per_table = 8;

// Neighbouring users, whom one thread turns into records.
struct Share {
  Number first_user = 0;
  Number end_user = 0;
  RowLog rows;
};

class BulkLoad {
 public:
  BulkLoad(Database& database, const State& state, StagedRatings& staged, const Scale& scale)
      : state_(&state),
        staged_(&staged),
        scale_(&scale),
        ledger_(state.ledger),
        tables_(database, staged.memory_bytes) {}

  void run(const crn::Workers& workers, const LoadRecords& encode_more) {
    TableSet::Part names(tables_);
    for (const Side side : crn::both_sides) number_ids(side, names);
    deal_rows(workers.threads());
    encode_shares(workers);
    if (encode_more) encode_more(names, summary_);
    encode_header(names, *scale_);
    encode_commit(names, ledger_);
    names.finish();
    tables_.commit(workers, state_->ledger.totals.limit.users == 0);
  }

  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  [[nodiscard]] const LoadSummary& summary() const { return summary_; }

 private:
  void number_ids(Side side, RecordSink& sink) {
    const StagedIds& ids = staged_->ids[side];
    std::vector<Number> order(ids.size());
    std::iota(order.begin(), order.end(), Number{0});
    // Popular items side by side make cases dense, and so quick to propagate.
    if (side == Side::items) {
      const std::vector<std::uint32_t> rows = ids.rows_by_number();
      std::ranges::stable_sort(order, std::greater(), [&](Number staged) { return rows[staged]; });
    }
    const Number first_new = ledger_.totals.limit[side];
    std::vector<Naming> namings;
    numbers_[side].resize(order.size());
    for (const Number staged : order) {
      const std::string_view id = ids.id(staged);
      auto number = first_new > 0 ? state_->find(side, id) : std::nullopt;
      if (!number) {
        number = take_number(side, ledger_.totals.limit[side]);
        namings.push_back({*number, std::string(id)});
      }
      numbers_[side][staged] = *number;
    }
    ledger_.totals.known[side] += static_cast<Number>(namings.size());
    encode_namings(sink, side, namings, first_new);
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
    staged_->rows.drain([&](Number user, Number item, double value, Time time) {
      const Number number = numbers_.users[user];
      logs[number]->push_back(number, numbers_.items[item], value, time);
    });
  }

  void encode_shares(const crn::Workers& workers) {
    // Each thread still gets several turns, so that all finish at about the same time.
    const std::size_t turn =
        std::clamp<std::size_t>(shares_.size() / (8 * workers.threads()), 1, most_shares_per_table);
    // Fresh memory is slow to touch, so each turn passes its buffer on.
    std::vector<crn::Buffer<Edit>> spare;
    workers.for_each(crn::parts_of(shares_.size(), turn), [&](std::size_t index) {
      std::unique_lock lock(mutex_);
      if (spare.empty()) spare.emplace_back();
      crn::Buffer<Edit> edits = std::move(spare.back());
      spare.pop_back();
      lock.unlock();
      TableSet::Part part(tables_);
      for (std::size_t i = index * turn; i < std::min((index + 1) * turn, shares_.size()); ++i) {
        encode_share(shares_[i], edits, part);
      }
      part.finish();
      lock.lock();
      spare.push_back(std::move(edits));
    });
  }

  void encode_share(Share& share, crn::Buffer<Edit>& edits, RecordSink& sink) {
    const Scale& scale = *scale_;
    const auto counts = std::span(rows_by_user_).first(share.end_user).subspan(share.first_user);
    std::vector<std::size_t> ends(counts.size());
    std::exclusive_scan(counts.begin(), counts.end(), ends.begin(), std::size_t{0});
    LoadSummary summary{.rows = share.rows.size()};
    edits.clear();
    edits.resize(share.rows.size());
    // Few values recur, and finding a level takes a division.
    std::array<std::pair<double, int>, 256> levels{};
    share.rows.drain([&](Number user, Number item, double value, Time time) {
      auto& [known_value, level] =
          levels[std::bit_cast<std::uint64_t>(value) * 0x9E3779B97F4A7C15 >> 56U];
      if (level == 0 || value != known_value) level = checked_level(scale, known_value = value);
      edits[ends[user - share.first_user]++] = {user, item, 0,
                                                StoredRating::of(scale, level, value, time)};
    });
    std::size_t resolved = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      if (counts[i] == 0) continue;
      resolved += resolve({&edits[ends[i] - counts[i]], counts[i]}, &edits[resolved], summary);
    }

    const Delta delta({edits.data(), resolved});
    delta.encode_into(sink, scale, state_->ledger.totals.limit);
    const std::lock_guard lock(mutex_);
    delta.add_to(ledger_);
    summary_ = {summary_.rows + summary.rows, summary_.added + summary.added,
                summary_.replaced + summary.replaced, summary_.outdated + summary.outdated};
  }

  // Resolves one user's rows, in order of arrival, against each other and the stored case.
  std::size_t resolve(std::span<const Edit> arrived, Edit* out, LoadSummary& summary) const {
    const std::vector<Edit> rows(arrived.begin(), arrived.end());
    const Number user = rows.front().user;
    crn::Buffer<std::uint64_t> order(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) order[i] = paired(rows[i].item, i);
    sort_keys(order);
    const Links stored =
        user < state_->ledger.totals.limit.users ? state_->read_case(user) : Links();
    std::uint64_t size = stored.size();
    std::size_t written = 0;
    for (const std::uint64_t key : order) {
      const Edit& row = rows[second_of(key)];
      const bool repeated = written > 0 && out[written - 1].item == row.item;
      const StoredRating held = repeated ? out[written - 1].after : stored.find(row.item);
      const bool sums = staged_->sums && held.level != 0;
      if (!sums && held.outlasts(row.after.time)) {
        ++summary.outdated;
        continue;
      }
      ++(held.level == 0 ? summary.added : summary.replaced);
      size += held.level == 0 ? 1 : 0;
      if (!repeated) out[written++] = {user, row.item, held.level, {}};
      out[written - 1].after = sums ? checked_sum(*scale_, held, row.after) : row.after;
    }
    if (size > max_ratings_per_user) check_case_size(id_of(user), size);
    return written;
  }

  [[nodiscard]] std::string_view id_of(Number user) const {
    const auto staged = std::ranges::find(numbers_.users, user) - numbers_.users.begin();
    return staged_->ids.users.id(static_cast<Number>(staged));
  }

  const State* state_;
  StagedRatings* staged_;
  const Scale* scale_;
  crn::PerSide<std::vector<Number>> numbers_;  // The store's, by staged number.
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
  load.run(workers, encode_more);
  NodeCache::Update update(cache, std::make_shared<State>(database, scale, load.ledger()));
  update.drop_everything();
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
