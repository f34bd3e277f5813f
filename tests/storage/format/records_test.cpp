// Records that are well formed, yet hold numbers that no store would write.

#include "storage/format/merging.hpp"
#include "storage/format/model_records.hpp"
#include "storage/format/settings_record.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"

#include <doctest/doctest.h>

#include <array>

namespace cairn::test {
namespace {

using storage::Family;

template <class List>
void check_overflows(Family family, const List& entries) {
  const std::string record = storage::encode(entries);
  const std::array<std::string_view, 2> parts{record, record};
  check_error(ErrorKind::damaged, "overflows", [&] { merge_records(family, "", parts, true); });
}

TEST_CASE("totals that overflow in a merge are damage") {
  check_overflows(Family::entities, storage::Entities{{1, INT32_MAX, 3, 3, 9}});
  check_overflows(Family::summaries, storage::Summaries{{1, {INT32_MIN, 1, 1}}});
  check_overflows(Family::summaries, storage::Summaries{{1, {1, INT64_MAX, 1}}});
  check_overflows(Family::summaries, storage::Summaries{{1, {1, 1, INT64_MIN}}});
}

TEST_CASE("a stored model's option that its type cannot hold is damage") {
  const auto ask_forged = [](std::size_t position, double option) {
    const Rule rule{.method = Method::svd};
    const TempFolder folder;
    {
      Store store = Store::open(folder.path(), {.scale = Scale::interval(1, 5)});
      store.write(batch_of(table({"a", "b"}, {{"ann", {1, 5}}, {"bob", {2, 4}}, {"cy", {5, 2}}})));
      store.precompute(rule);
    }
    {
      const auto database = std::make_shared<storage::Database>(
          folder.path(), storage::Database::Access::write, nullptr);
      const storage::Snapshot snapshot(database);
      storage::ModelHeader header = read_model_header(snapshot, "svd").value();
      header.options.at(position) = option;
      std::vector<std::uint32_t> integers;
      std::vector<float> floats;
      read_model_part(snapshot, "svd", 0, integers, floats);
      storage::RecordBatch batch(*database);
      encode_model(batch, snapshot, "svd", header,
                   std::array{storage::ModelArrays{integers, floats}});
      batch.commit(false);
    }
    return Store::open(folder.path()).predict("ann", "a", rule);
  };
  enum Position : std::uint8_t { side = 0, k = 1, similarity = 3, idf = 4, method = 9, fill = 12 };
  CHECK(ask_forged(k, 7).lag == 0U);
  for (const auto& forgery : std::initializer_list<std::pair<Position, double>>{{side, 2},
                                                                                {k, -1},
                                                                                {k, std::nan("")},
                                                                                {similarity, 9},
                                                                                {idf, 2},
                                                                                {method, 6},
                                                                                {fill, 2}}) {
    check_error(ErrorKind::damaged, "out of range",
                [&] { ask_forged(forgery.first, forgery.second); });
  }
  check_error(ErrorKind::damaged, "cannot be read", [&] { ask_forged(method, 0); });
}

}  // namespace
}  // namespace cairn::test
