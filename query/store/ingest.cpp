// Streams a file or a pipe into a Store.

#include <cairn/files.hpp>

#include "storage/files/bookmark.hpp"
#include "storage/files/input_watch.hpp"
#include "storage/files/row_stream.hpp"
#include "storage/write/checks.hpp"

#include <fmt/format.h>

#include <exception>
#include <future>
#include <memory>
#include <utility>

namespace cairn {
namespace {

/// Leaves the reader, which would blame an Error on the row it is at.
struct Halt : std::exception {};

/// Fills one batch while the one before commits. No more than one is ever queued, so that none can
/// commit after one that failed.
class Ingestion {
 public:
  Ingestion(Store& store, const IngestOptions& options)
      : store_(store), options_(options), scale_(store.scale()), watch_(options.stop) {
    if (options.format.adds()) storage::check_summable(scale_);
    if (!options.source.empty()) start_ = store.position(options.source).value_or(Position());
    sent_ = start_.offset;
  }

  IngestSummary run(const std::filesystem::path& file) {
    const auto unfinished = options_.format.adds() && !options_.source.empty()
                                ? files::Unfinished::hold_back
                                : files::Unfinished::read;
    std::exception_ptr bad_input;
    try {
      summary_.file = files::stream_ratings(
          file, scale_, options_.format, unfinished, [this](int descriptor) { await(descriptor); },
          [this](const Row& row, const files::RowText& text) { take(row, text); });
      if (read_.rows() < start_.offset) refuse(fmt::format("has only {}", read_.rows()));
    } catch (const Halt&) {
      summary_.stopped = true;
    } catch (const Error&) {
      bad_input = std::current_exception();
    }
    if (!fault_) {
      send();
      settle();
    }
    if (fault_) std::rethrow_exception(fault_);
    if (bad_input) std::rethrow_exception(bad_input);
    return summary_;
  }

 private:
  void await(int descriptor) {
    // Rows that arrive during the commit in flight can still join the batch in hand.
    if (!watch_.ready(descriptor)) settle();
    if (!watch_.ready(descriptor)) {
      send();
      settle();
      if (!fault_) watch_.wait(descriptor);
    }
    halt_if_due();
  }

  void take(const Row& row, const files::RowText& text) {
    halt_if_due();
    if (read_.rows() < start_.offset) {
      // A row that was left out then must not count now.
      if (options_.format.skip_bad) check(row);
      pass_over(row, text);
      return;
    }
    add(row);
    read_.add(text);
    if (read_.rows() - sent_ >= options_.batch_rows) send();
  }

  /// For a row that an earlier run committed.
  void pass_over(const Row& row, const files::RowText& text) {
    read_.add(text);
    if (read_.rows() < start_.offset) return;
    const auto match = read_.compare(start_);
    if (match == files::Bookmark::Match::different) {
      refuse("does not begin with them");
      return;
    }
    summary_.resumed = start_.offset;
    summary_.completed_row = match == files::Bookmark::Match::completed && !options_.format.adds();
    if (summary_.completed_row) {
      add(row);
    } else {
      report(start_.offset);
    }
  }

  /// Checks here what the store would refuse, to keep the rows before it and to name its line.
  void check(const Row& row) const {
    if (files::adds_nothing(row, options_.format)) return;
    storage::check_id(storage::Side::users, row.user);
    storage::check_id(storage::Side::items, row.item);
    storage::checked_level(scale_, row.value);
    storage::checked_time(row.time);
  }

  void add(const Row& row) {
    check(row);
    if (files::adds_nothing(row, options_.format)) return;
    if (options_.format.adds()) {
      batch_.add_row({std::string(row.user), std::string(row.item), row.value, row.time});
      return;
    }
    batch_.put({.user = std::string(row.user),
                .item = std::string(row.item),
                .value = row.value,
                .time = row.time});
  }

  void send() {
    settle();
    // Rows that add nothing still move the position.
    if (fault_ || (batch_.changes().empty() && read_.rows() <= sent_)) return;
    if (!options_.source.empty()) batch_.set_position(options_.source, read_.position());
    const auto outcome = std::make_shared<std::promise<std::exception_ptr>>();
    try {
      store_.submit(std::exchange(batch_, {}), [outcome](std::exception_ptr fault, std::size_t) {
        outcome->set_value(std::move(fault));
      });
      in_flight_ = outcome->get_future();
      sent_ = read_.rows();
    } catch (const Error&) {
      fault_ = std::current_exception();
    }
  }

  void settle() {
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

  void refuse(std::string_view difference) {
    fault_ = std::make_exception_ptr(
        Error(ErrorKind::invalid_input,
              fmt::format("this is a different input: the source \"{}\" has had {} rows, and this "
                          "one {}. Nothing changed; to read it from the start, give it a new "
                          "--source name",
                          options_.source, start_.offset, difference)));
  }

  void halt_if_due() const {
    if (fault_ || options_.stop.stop_requested()) throw Halt();
  }

  Store& store_;
  const IngestOptions& options_;
  Scale scale_;
  files::InputWatch watch_;
  Position start_;
  files::Bookmark read_;
  Batch batch_;
  std::future<std::exception_ptr> in_flight_;
  std::uint64_t sent_ = 0;    ///< Rows up to the end of the batch in flight.
  std::exception_ptr fault_;  ///< Once set, nothing more is sent.
  IngestSummary summary_;
};

}  // namespace

IngestSummary ingest(Store& store, const std::filesystem::path& file,
                     const IngestOptions& options) {
  return Ingestion(store, options).run(file);
}

}  // namespace cairn
