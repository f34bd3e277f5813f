#pragma once

#include "query/store/inputs/bookmark.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::query {

/// Gives the position that is stored, or about to be, under a source name.
using FindPosition = std::function<std::optional<Position>(std::string_view source)>;

/// Recognises an event log that a store has counted before, from its first rows alone. A name
/// would not do: a rotated log keeps its path and is new, while a copied one moves and is not.
///
/// Each log's progress is kept under a source name made of a hash of its first row and a serial
/// number, since different logs may begin alike.
class CountedLogs {
 public:
  /// Two independent logs with no times may well share fewer of their first rows than this.
  static constexpr std::size_t least_shared_rows = 8;

  struct Log {
    std::string source;
    Progress progress = {};  ///< Empty for a log that is new.
  };

  /// `input` is a hash of the input's path, or 0 if it has none.
  CountedLogs(FindPosition find, std::uint32_t input) : find_(std::move(find)), input_(input) {}

  /// Takes the next of the input's first Progress::head_rows rows.
  void add(const files::RowText& row);
  /// Whether the rows so far are the start of a longer log, so that more of them could tell more.
  [[nodiscard]] bool is_undecided() const;
  /// The log that those rows repeat or continue, or else a new one. With `may_be_longer`, they may
  /// also be only its start.
  [[nodiscard]] Log recognised(bool may_be_longer) const;
  /// Whether they share too many rows with some other log to be independent of it.
  [[nodiscard]] bool resembles_edited_log() const;

 private:
  struct Candidate {
    Log log;
    bool agrees = false;  ///< It and the input have been the same for as far as both go.
  };

  FindPosition find_;
  std::uint32_t input_;
  Bookmark read_;
  std::set<std::uint64_t> keys_tried_;
  std::vector<Candidate> candidates_;
  std::string unused_source_;
};

}  // namespace cairn::query
