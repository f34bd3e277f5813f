#pragma once

#include "storage/records.hpp"

#include <deque>

namespace cairn::storage {

/// Rows in order of arrival: nine bytes each while values are small halves and there are no times.
class RowLog {
 public:
  void push_back(Number user, Number item, double value, Time time) {
    if (size_++ % chunk_rows == 0) chunks_.emplace_back();
    Chunk& chunk = chunks_.back();
    const std::size_t row = chunk.pairs.size();
    chunk.pairs.emplace_back(user, item);
    const auto halves = static_cast<std::int8_t>(std::clamp(2 * value, -127.0, 127.0));
    chunk.halves.push_back(halves);
    if (!chunk.values.empty() || halves != 2 * value) {
      chunk.values.resize(row, Held::on_grid);
      chunk.values.push_back(value);
    }
    if (!chunk.times.empty() || time != no_time) {
      chunk.times.resize(row, no_time);
      chunk.times.push_back(time);
    }
  }

  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// Calls visit(user, item, value, time) for each row, giving back memory as it goes.
  template <class Visit>
  void drain(Visit visit) {
    for (; !chunks_.empty(); chunks_.pop_front()) {
      const Chunk& chunk = chunks_.front();
      for (std::size_t row = 0; row < chunk.pairs.size(); ++row) {
        const bool in_halves = chunk.values.empty() || std::isnan(chunk.values[row]);
        visit(chunk.pairs[row].first, chunk.pairs[row].second,
              in_halves ? chunk.halves[row] / 2.0 : chunk.values[row],
              chunk.times.empty() ? no_time : chunk.times[row]);
      }
    }
    size_ = 0;
  }

 private:
  static constexpr std::size_t chunk_rows = 8192;

  struct Chunk {
    Chunk() {
      pairs.reserve(chunk_rows);
      halves.reserve(chunk_rows);
    }
    std::vector<std::pair<Number, Number>> pairs;
    std::vector<std::int8_t> halves;
    std::vector<double> values;
    std::vector<Time> times;
  };

  std::deque<Chunk> chunks_;
  std::uint64_t size_ = 0;
};

}  // namespace cairn::storage
