#pragma once

#include "storage/cache/state.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

namespace cairn::storage {

/// What the writer remembers between commits, so that a write need not read its user's whole case.
/// `state` is always the last one committed.
class WriterMemory {
 public:
  std::optional<Number> find(const State& state, Side side, std::string_view id);
  /// For a number that has just been given out.
  void add_id(Side side, std::string_view id, Number number);
  void forget_id(Side side, std::string_view id);

  StoredRating held(const State& state, Number user, Number item);
  void set(Number user, Number item, const StoredRating& held);

  /// Keeps it in proportion to the cases it holds, and within the budget. Only between commits.
  void trim(std::size_t budget);
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct IdHash {
    using is_transparent = void;  // NOLINT(*-identifier-naming)
    std::size_t operator()(std::string_view id) const { return std::hash<std::string_view>()(id); }
  };

  /// Looked up by string_view, without making a string.
  using IdMap = boost::unordered_flat_map<std::string, Number, IdHash, std::equal_to<>>;

  void remember(Side side, std::string_view id, Number number);
  void fold_changes();

  crn::PerSide<IdMap> numbers_;
  boost::unordered_flat_map<Number, Links> cases_;
  boost::unordered_flat_map<std::uint64_t, StoredRating>
      changes_;  // To the cases, by user and item.
  std::size_t id_bytes_ = 0;
  std::size_t case_bytes_ = 0;
  std::size_t event_bytes_ = 0;  // Of the counts in changes_.
};

}  // namespace cairn::storage
