#pragma once

#include <cairn/store.hpp>

#include <deque>
#include <random>
#include <string>
#include <vector>

namespace cairn::soak {

/// Queries and writes that keep a store at the size it began with. Whatever is unrated or forgotten
/// comes back a rating at a time, and a forgotten user under a new id.
class Traffic {
 public:
  explicit Traffic(Store& store);

  void query();
  void write();
  /// How many ratings the store should hold now.
  [[nodiscard]] std::uint64_t ratings() const { return rows_.size() - missing_.size(); }

 private:
  struct Row {
    std::uint32_t user;
    std::uint32_t item;
    double value;
  };
  struct User {
    std::string id;
    std::size_t first_row;
    std::size_t end_row;
  };

  std::size_t below(std::size_t limit) { return random_() % limit; }
  void rate(std::size_t row, double value);
  void forget(User& user);
  void note_missing(std::size_t row);

  Store* store_;
  std::vector<User> users_;
  std::vector<std::string> items_;
  std::vector<Row> rows_;
  std::vector<bool> stored_;
  std::deque<std::size_t> missing_;
  std::uint64_t writes_ = 0;
  std::mt19937_64 random_{1};
};

}  // namespace cairn::soak
