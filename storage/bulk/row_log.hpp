#pragma once

#include "storage/bulk/spool.hpp"
#include "storage/format/records.hpp"

#include <bit>
#include <deque>
#include <memory>

namespace cairn::storage {

/// Rows in order of arrival, packed a chunk at a time into a Spool that other logs may share.
class RowLog {
 public:
  explicit RowLog(std::shared_ptr<Spool> spool) : spool_(std::move(spool)) {}

  /// If it throws, the log is as it was.
  void push_back(Number user, Number item, double value, Time time, std::uint32_t nanoseconds = 0) {
    if (open_.size() == chunk_rows) pack();
    open_.push_back({user | (std::uint64_t{nanoseconds} << 32U), item,
                     std::bit_cast<std::uint64_t>(value), static_cast<std::uint64_t>(time)});
  }

  [[nodiscard]] std::uint64_t size() const { return (packed_.size() * chunk_rows) + open_.size(); }

  /// Calls visit(user, item, value, time, nanoseconds) for each row, giving back memory as it goes,
  /// and then lets go of the spool. The log takes no more rows.
  template <class Visit>
  void drain(Visit visit) {
    const auto visit_all = [&](const std::vector<Row>& rows) {
      for (const auto& [user, item, value, time] : rows) {
        visit(static_cast<Number>(user), static_cast<Number>(item), std::bit_cast<double>(value),
              static_cast<Time>(time), static_cast<std::uint32_t>(user >> 32U));
      }
    };
    std::vector<Row> rows;
    for (; !packed_.empty(); packed_.pop_front()) {
      unpack(packed_.front(), rows);
      visit_all(rows);
    }
    rows = std::move(open_);
    visit_all(rows);
    spool_.reset();
  }

 private:
  static constexpr std::size_t chunk_rows = 4096;
  // The nanoseconds share the user's column, where they cost nothing while they are all 0.
  static constexpr std::size_t column_count = 4;
  using Row = std::array<std::uint64_t, column_count>;

  /// An entry is base + (x << shift), and x takes `width` bytes: none if all entries are alike.
  struct Column {
    std::uint64_t base;
    unsigned shift;
    unsigned width;
  };
  struct Chunk {
    std::array<Column, column_count> columns;
    Spool::Piece bytes;
  };

  [[nodiscard]] Column measure(std::size_t column) const;
  void pack();
  void unpack(const Chunk& chunk, std::vector<Row>& rows) const;

  std::shared_ptr<Spool> spool_;
  std::deque<Chunk> packed_;
  std::vector<Row> open_;
};

}  // namespace cairn::storage
