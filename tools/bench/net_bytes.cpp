// The benchmark's only look at the net below the public API.

#include "tools/bench/net_bytes.hpp"

#include "storage/cache/stored_net.hpp"
#include "storage/engine.hpp"

namespace cairn::bench {
namespace {

std::size_t bytes_read(const crn::Arcs& raters, std::size_t users) {
  std::size_t bytes = raters.listed_numbers().size() * (sizeof(crn::Number) + sizeof(crn::Level));
  for (const auto& row : raters.rows()) {
    // The last block is read only as far as the last user.
    const auto codes =
        std::min<std::size_t>(crn::block_size, users - (row.block * crn::block_size));
    bytes += raters.wide() ? codes : codes / 2;
  }
  return bytes;
}

}  // namespace

double mean_arc_bytes(const std::filesystem::path& store, const std::vector<std::string>& users) {
  const storage::Engine engine(store, {.mode = OpenMode::read_only});
  const storage::StoredNet net(engine.cache());
  std::size_t bytes = 0;
  crn::ArcList rated;
  for (const std::string& user : users) {
    net.arcs(crn::Side::users, net.find(crn::Side::users, user).value()).list(rated);
    for (const crn::Number item : rated.numbers) {
      bytes += bytes_read(net.arcs(crn::Side::items, item), net.limit(crn::Side::users));
    }
    net.release();
  }
  return static_cast<double>(bytes) / static_cast<double>(users.size());
}

std::size_t cached_bytes(const std::filesystem::path& store, std::size_t budget) {
  const storage::Engine engine(store, {.mode = OpenMode::read_only, .cache_bytes = budget});
  const storage::StoredNet net(engine.cache());
  for (const crn::Side side : {crn::Side::users, crn::Side::items}) {
    for (crn::Number number = 0; number < net.limit(side); ++number) {
      if (net.tally(side, number).count == 0) continue;
      static_cast<void>(net.find(side, net.name(side, number)));
      static_cast<void>(net.arcs(side, number));
      net.release();
    }
  }
  return engine.cache().bytes();
}

}  // namespace cairn::bench
