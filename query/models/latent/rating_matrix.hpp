#pragma once

#include "crn/cancellation.hpp"
#include "crn/net.hpp"
#include "crn/workers.hpp"

namespace cairn::query::latent {

/// One side's ratings, a line for each user or item that has any. Lines and the ratings within them
/// are in order of id, so that no sum depends on the order in which ratings arrived.
struct Lines {
  std::vector<crn::Number> numbers;
  std::vector<double> means;            ///< As levels.
  std::vector<std::size_t> starts;      ///< Of each line's ratings, and then their end.
  std::vector<std::uint32_t> partners;  ///< Lines of the other side.
  std::vector<crn::Level> levels;

  [[nodiscard]] std::size_t size() const { return numbers.size(); }
};

using RatingMatrix = crn::PerSide<Lines>;

RatingMatrix read_matrix(const crn::Net& net);
/// Replaces `out` with a line's ratings, which stay in order of id. `others` is the other side.
void list_line(const Lines& lines, std::size_t line, const Lines& others, crn::ArcList& out);

/// Shares out visit(first, end) over runs of at most `run` lines.
template <class Visit>
void for_each_run(const crn::Workers& workers, std::size_t lines, std::size_t run, Visit visit) {
  workers.for_each(crn::parts_of(lines, run), [&](std::size_t part) {
    crn::check_cancelled();
    visit(part * run, std::min(lines, (part + 1) * run));
  });
}

}  // namespace cairn::query::latent
