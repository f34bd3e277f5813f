// Streams a file or a pipe into a Store.

#include <cairn/files.hpp>

#include "query/store/inputs/input_watch.hpp"
#include "query/store/inputs/resumption.hpp"
#include "storage/files/row_reader.hpp"
#include "storage/write/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <future>
#include <memory>
#include <unordered_map>
#include <utility>

namespace cairn {
namespace {

/// Leaves the reader, which would blame an Error on the row it is at.
struct Halt : std::exception {};

/// Orders the rows of a pair within one second, which the store cannot. It remembers recent rows.
class SecondOrder {
 public:
  /// False if the pair has had a row with a later time in the same second.
  bool is_latest(const Row& row) {
    constexpr std::size_t most_rows = 100'000;
    if (!row.time || (row.nanoseconds == 0 && latest_.empty())) return true;
    if (latest_.size() == most_rows) latest_.clear();
    const std::string key =
        fmt::format("{} {} {}{}", *row.time, row.user.size(), row.user, row.item);
    std::uint32_t& latest = latest_[query::stable_hash(key)];
    latest = std::max(latest, row.nanoseconds);
    return row.nanoseconds == latest;
  }

 private:
  std::unordered_map<std::uint64_t, std::uint32_t> latest_;
};

/// Fills one batch while the one before commits. No more than one is ever queued, so that none can
/// commit after one that failed.
class Ingestion {
 public:
  Ingestion(Store& store, const std::filesystem::path& file, const IngestOptions& options)
      : store_(store),
        file_(file),
        options_(options),
        format_(options.format),
        scale_(store.scale()),
        watch_(options.stop),
        resumption_(
            {.position = [this](std::string_view source) { return store_.position(source); },
             .apply = [this](const Row& row) { add(row); },
             .stored = [this](auto user, auto item) { return stored(user, item); },
             .remove = [this](const Rating& rating) { batch_.unrate(rating.user, rating.item); }},
            file, options.source, format_, scale_) {
    if (format_.adds()) storage::check_summable(scale_);
  }

  IngestSummary run() {
    std::exception_ptr bad_input;
    try {
      read();
    } catch (const Halt&) {
      summary_.stopped = true;
    } catch (const Error&) {
      bad_input = std::current_exception();
    }
    if (!fault_) {
      resumption_.release();
      commit();
    }
    if (fault_) std::rethrow_exception(fault_);
    if (bad_input) std::rethrow_exception(bad_input);
    summary_.completed_row = resumption_.completed_row();
    summary_.file.counted_before = format_.adds() ? summary_.resumed : 0;
    return summary_;
  }

 private:
  void read() {
    std::error_code unreadable;
    const bool is_file =
        std::filesystem::is_regular_file(file_ == "-" ? "/dev/stdin" : file_, unreadable);
    // A named log is read again and again, so its last line can simply wait for the next run.
    const bool line_can_wait = format_.adds() && !options_.source.empty();
    const files::Input input{.file = file_,
                             .format = format_,
                             .scale = &scale_,
                             .live = true,
                             .holds_back = line_can_wait || !is_file,
                             .await = [this](int descriptor) { await(descriptor); }};
    if (format_.skip_bad && is_file && file_ != "-") {
      // A file whose rows are mostly bad is refused, and that must be known before any is stored.
      files::RowReader(input).visit_all(
          [&](const Row& row) { query::check_row(row, format_, scale_); });
    }
    files::RowReader reader(input);
    summary_.file = reader.visit_all([&](const Row& row) { take(row, reader.text()); });
    resumption_.finish();
    if (summary_.file.held_back && !line_can_wait) {
      throw files::invalid(fmt::format(
          "{} ended in the middle of a line, which was not stored; every row before it was. "
          "If that line is complete, send it with a line end",
          summary_.file.name));
    }
  }

  void await(int descriptor) {
    // Rows that arrive during the commit in flight can still join the batch in hand.
    if (!watch_.ready(descriptor)) await_commit();
    if (!watch_.ready(descriptor)) {
      resumption_.pause();
      commit();
      if (!fault_) watch_.wait(descriptor);
    }
    halt_if_due();
  }

  void take(const Row& row, const files::RowText& text) {
    halt_if_due();
    resumption_.take(row, text);
    if (resumption_.is_catching_up()) return;
    note_resumed();
    if (resumption_.rows() - sent_ >= options_.batch_rows) send();
  }

  void note_resumed() {
    if (summary_.resumed == resumption_.resumed()) return;
    sent_ = summary_.resumed = resumption_.resumed();
    if (!resumption_.completed_row()) report(sent_);
  }

  std::optional<Rating> stored(std::string_view user, std::string_view item) {
    commit();
    const std::vector<Rating> ratings = store_.ratings_by(user);
    const auto found = std::ranges::find(ratings, item, &Rating::item);
    return found == ratings.end() ? std::nullopt : std::optional(*found);
  }

  void add(const Row& row) {
    query::check_row(row, format_, scale_);
    if (files::adds_nothing(row, format_)) return;
    Rating rating{std::string(row.user), std::string(row.item), row.value, row.time};
    if (format_.adds()) {
      batch_.add_row(std::move(rating));
    } else if (order_.is_latest(row)) {
      batch_.put(std::move(rating));
    }
  }

  /// Sends the batch in hand, and waits until it is on disk.
  void commit() {
    send();
    await_commit();
  }

  void send() {
    await_commit();
    if (resumption_.is_catching_up()) return;
    note_resumed();
    // Rows that add nothing still move the position.
    if (fault_ || (batch_.changes().empty() && resumption_.rows() <= sent_)) return;
    Batch batch = std::exchange(batch_, {});
    for (const auto& [source, position] : resumption_.positions())
      batch.set_position(source, position);
    sent_ = resumption_.rows();
    if (format_.dry_run) return;
    const auto outcome = std::make_shared<std::promise<std::exception_ptr>>();
    try {
      store_.submit(std::move(batch), [outcome](std::exception_ptr fault, std::size_t) {
        outcome->set_value(std::move(fault));
      });
      in_flight_ = outcome->get_future();
    } catch (const Error&) {
      fault_ = std::current_exception();
    }
  }

  void await_commit() {
    if (!in_flight_.valid()) return;
    fault_ = in_flight_.get();
    if (!fault_) report(sent_);
  }

  void report(std::uint64_t durable) {
    summary_.durable = durable;
    try {
      if (options_.on_durable) options_.on_durable(durable);
    } catch (...) {
      fault_ = std::current_exception();
    }
  }

  void halt_if_due() const {
    if (fault_ || options_.stop.stop_requested()) throw Halt();
  }

  Store& store_;
  const std::filesystem::path& file_;
  const IngestOptions& options_;
  const FileFormat& format_;
  Scale scale_;
  query::InputWatch watch_;
  query::Resumption resumption_;
  SecondOrder order_;
  Batch batch_;
  std::future<std::exception_ptr> in_flight_;
  std::uint64_t sent_ = 0;    ///< Rows up to the end of the batch in flight.
  std::exception_ptr fault_;  ///< Once set, nothing more is sent.
  IngestSummary summary_;
};

}  // namespace

IngestSummary ingest(Store& store, const std::filesystem::path& file,
                     const IngestOptions& options) {
  return Ingestion(store, file, options).run();
}

}  // namespace cairn
