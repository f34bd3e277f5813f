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

TEST_CASE("a stored model's option that is none of its choices is damage") {
  const auto ask_forged = [](const std::string& word, const std::string& forgery) {
    const Rule rule{.method = Method::svd, .reduce = Reduce::users};
    const TempFolder folder;
    {
      Store store = Store::open(folder.path(), {.scale = Scale::interval(1, 5)});
      store.write(batch_of(table({"a", "b"}, {{"ann", {1, 5}}, {"bob", {2, 4}}, {"cy", {5, 2}}})));
      store.precompute(rule);
    }
    {
      const auto database = std::make_shared<storage::Database>(
          folder.path(), storage::Database::Access::write, nullptr);
      const std::string key = storage::model_key("svd.item-peers");
      std::string header;
      REQUIRE(storage::Snapshot(database).get(Family::models, key, header));
      storage::RecordBatch batch(*database);
      batch.add(Family::models, storage::Operation::put, key,
                header.replace(header.find(word), word.size(), forgery));
      batch.commit(false);
    }
    return Store::open(folder.path()).predict("ann", "a", rule);
  };
  CHECK(ask_forged("svd", "svd").lag == 0U);
  for (const std::string word : {"svd", "column", "filled", "cosine"}) {
    check_error(ErrorKind::damaged, "out of range",
                [&] { ask_forged(word, std::string(word.size(), 'x')); });
  }
  check_error(ErrorKind::damaged, "another", [&] { ask_forged("svd", "pca"); });
}

}  // namespace
}  // namespace cairn::test
