#pragma once

#include "crn/net.hpp"

#include <vector>

/// A user or item that loses its last rating frees its number. Queries cost as much for a free
/// number as for a used one, so the writer moves the highest used numbers into the lowest free ones
/// and lowers the limit.
///
/// No other commit gives a free number out again. Between two such commits a number therefore keeps
/// its meaning, and whatever is cached by number stays valid.
namespace cairn::storage {

/// One commit's share of that work, on one side.
struct NumberMoves {
  struct Move {
    crn::Number from;
    crn::Number to;
  };

  crn::Side side;
  std::vector<Move> moves;
  crn::Number limit;  ///< After the moves.
};

/// Keeps other writers from waiting long for one such commit.
inline constexpr std::uint64_t ratings_moved_per_commit = 8192;

/// Whether the side has enough free numbers to be worth the moves.
bool has_many_free_numbers(const crn::Totals& totals, crn::Side side);
/// Stops after the move that brings the ratings moved to `ratings_moved_per_commit`.
NumberMoves plan_moves(const crn::Net& net, crn::Side side);

}  // namespace cairn::storage
