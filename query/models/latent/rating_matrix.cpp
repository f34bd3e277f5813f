#include "query/models/latent/rating_matrix.hpp"

#include <string>

namespace cairn::query::latent {
namespace {

using crn::Number;
using crn::Side;

constexpr std::size_t reads_between_releases = 1024;

// Everything but the ratings themselves, for which it makes room.
Lines empty_lines(const crn::Net& net, Side side) {
  std::vector<std::pair<std::string, Number>> named;
  for (Number number = 0; number < net.limit(side); ++number) {
    if (net.tally(side, number).count > 0) named.emplace_back(net.name(side, number), number);
    if ((number + 1) % reads_between_releases == 0) net.release();
  }
  std::ranges::sort(named);

  Lines lines;
  lines.starts.push_back(0);
  for (const auto& [id, number] : named) {
    const crn::Tally tally = net.tally(side, number);
    lines.numbers.push_back(number);
    lines.means.push_back(tally.mean());
    lines.starts.push_back(lines.starts.back() + static_cast<std::size_t>(tally.count));
  }
  lines.partners.resize(lines.starts.back());
  lines.levels.resize(lines.starts.back());
  return lines;
}

void transpose(const Lines& from, Lines& to) {
  std::vector<std::size_t> next = to.starts;
  for (std::uint32_t line = 0; line < from.size(); ++line) {
    for (std::size_t i = from.starts[line]; i < from.starts[line + 1]; ++i) {
      const std::size_t at = next[from.partners[i]]++;
      to.partners[at] = line;
      to.levels[at] = from.levels[i];
    }
  }
}

}  // namespace

RatingMatrix read_matrix(const crn::Net& net) {
  RatingMatrix matrix{empty_lines(net, Side::users), empty_lines(net, Side::items)};
  std::vector<std::uint32_t> item_lines(net.limit(Side::items));
  for (std::uint32_t line = 0; line < matrix.items.size(); ++line) {
    item_lines[matrix.items.numbers[line]] = line;
  }

  Lines& users = matrix.users;
  crn::ArcList arcs;
  for (std::size_t line = 0; line < users.size(); ++line) {
    crn::check_cancelled();
    net.arcs(Side::users, users.numbers[line]).list(arcs);
    for (std::size_t i = 0; i < arcs.size(); ++i) {
      users.partners[users.starts[line] + i] = item_lines[arcs.numbers[i]];
      users.levels[users.starts[line] + i] = arcs.levels[i];
    }
    if ((line + 1) % reads_between_releases == 0) net.release();
  }
  net.release();
  // Transposing sorts, so there and back leaves both sides in order.
  transpose(users, matrix.items);
  transpose(matrix.items, users);
  return matrix;
}

void list_line(const Lines& lines, std::size_t line, const Lines& others, crn::ArcList& out) {
  const std::size_t start = lines.starts[line];
  out.resize(lines.starts[line + 1] - start);
  for (std::size_t i = 0; i < out.size(); ++i) {
    out.numbers[i] = others.numbers[lines.partners[start + i]];
    out.levels[i] = lines.levels[start + i];
  }
}

}  // namespace cairn::query::latent
