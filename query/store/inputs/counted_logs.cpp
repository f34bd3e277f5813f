#include "query/store/inputs/counted_logs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

namespace cairn::query {
namespace {

/// The last field is left out, since it may be half written.
std::uint64_t key_of(const files::RowText& row) {
  std::uint64_t key = 0;
  for (const std::string_view field : row.fields.first(row.fields.size() - 1)) {
    key = stable_hash(",", stable_hash(field, key));
  }
  return key;
}

std::size_t shared_rows(std::vector<std::uint32_t> left, std::vector<std::uint32_t> right) {
  std::ranges::sort(left);
  std::ranges::sort(right);
  std::vector<std::uint32_t> shared;
  std::ranges::set_intersection(left, right, std::back_inserter(shared));
  return shared.size();
}

}  // namespace

void CountedLogs::add(const files::RowText& row) {
  read_.add(row);
  const std::uint64_t rows = read_.rows();
  // A log that began with a later row is a candidate too, as rows may have been put before it.
  const std::uint64_t key = key_of(row);
  for (std::size_t serial = 0; !keys_tried_.contains(key); ++serial) {
    std::string source = fmt::format("cairn:log/{:016x}/{}", key, serial);
    if (const auto position = find_(source)) {
      candidates_.push_back({{std::move(source), Progress::of(*position)}, rows == 1});
      continue;
    }
    if (rows == 1) unused_source_ = std::move(source);
    keys_tried_.insert(key);
  }
  for (auto& [log, agrees] : candidates_) {
    const Progress& earlier = log.progress;
    if (!agrees || rows > earlier.rows) continue;
    if (rows < earlier.rows) {
      agrees = rows <= earlier.head.size() && earlier.head[rows - 1] == read_.head().back();
      continue;
    }
    // With no row before it, "ann,12" finishes "ann,1" only if it is in the same file.
    const bool may_complete =
        rows > 1 || (input_ != 0 && earlier.cut && earlier.cut->input == input_);
    const Bookmark::Match match = read_.compare(earlier);
    agrees =
        match == Bookmark::Match::same || (match == Bookmark::Match::completed && may_complete);
  }
}

bool CountedLogs::is_undecided() const {
  return std::ranges::any_of(candidates_, [&](const Candidate& candidate) {
    return candidate.agrees && candidate.log.progress.rows > read_.rows();
  });
}

CountedLogs::Log CountedLogs::recognised(bool may_be_longer) const {
  Log longest = {.source = unused_source_};
  for (const auto& [log, agrees] : candidates_) {
    const std::uint64_t rows = log.progress.rows;
    if (agrees && rows > longest.progress.rows && (may_be_longer || rows <= read_.rows()))
      longest = log;
  }
  return longest;
}

bool CountedLogs::resembles_edited_log() const {
  const std::uint64_t explained = recognised(true).progress.rows;
  return std::ranges::any_of(candidates_, [&](const Candidate& candidate) {
    const Progress& earlier = candidate.log.progress;
    const std::size_t shared = shared_rows(earlier.head, read_.head());
    // Whoever skipped bad rows is likely to mend them and come back, however short the log is.
    return shared > explained && (shared >= least_shared_rows || earlier.had_bad_rows) &&
           4 * shared >= 3 * std::min(earlier.head.size(), read_.head().size());
  });
}

}  // namespace cairn::query
