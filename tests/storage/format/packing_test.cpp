#include "storage/format/packing.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "tests/support/checks.hpp"

namespace cairn::test {
namespace {

TEST_CASE("a column of any length and width reads back, and one that is cut short is damage") {
  std::mt19937_64 random(1);  // NOLINT(cert-*): the test is seeded.
  for (unsigned width = 0; width <= 56; ++width) {
    for (const std::size_t size : {0U, 1U, 2U, 32U, 33U, 100U}) {
      std::vector<std::uint64_t> column(size);
      std::ranges::generate(column,
                            [&] { return 1000 + (random() % (std::uint64_t{1} << width)); });
      std::string packed;
      storage::pack_column(column, packed);
      std::string_view bytes = packed;
      std::vector<std::uint64_t> read;
      storage::unpack_column(bytes, read);
      CHECK(read == column);
      CHECK(bytes.empty());
      bytes = std::string_view(packed).substr(0, packed.size() - 1);
      check_error(ErrorKind::damaged, "cut short", [&] { storage::unpack_column(bytes, read); });
    }
  }
}

}  // namespace
}  // namespace cairn::test
