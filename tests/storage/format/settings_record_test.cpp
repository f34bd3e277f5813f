#include "storage/format/settings_record.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "storage/migration/settings.hpp"
#include "storage/rocks/database.hpp"
#include "tests/support/checks.hpp"
#include "tools/support/temp_folder.hpp"

namespace cairn::test {
namespace {

/// Commits each record with one text replaced by another of the same length.
class Forger final : public storage::RecordSink {
 public:
  Forger(storage::Database& database, std::string_view from, std::string_view to)
      : batch_(database), from_(from), to_(to) {}

  void add(storage::Family family, storage::Operation operation, std::string key,
           std::string value) override {
    batch_.add(family, operation, key, value.replace(value.find(from_), from_.size(), to_));
    batch_.commit(false);
  }

 private:
  storage::RecordBatch batch_;
  std::string_view from_;
  std::string_view to_;
};

TEST_CASE("a saved setting that is no option, or no value of it, is damage") {
  const TempFolder folder;
  const auto database = std::make_shared<storage::Database>(
      folder.path(), storage::Database::Access::create, nullptr);
  const auto read_forged = [&](std::string_view from, std::string_view to) {
    Forger forger(*database, from, to);
    encode_settings(forger, {Rule{.method = Method::svd, .k = 20}, Rule()});
    return read_settings(storage::Snapshot(database));
  };
  CHECK(read_forged("20", "30") == Settings{Rule{.method = Method::svd, .k = 30}, Rule()});
  CHECK(read_forged("svd", "pca").lists->method == Method::pca);
  check_error(ErrorKind::damaged, "out of range", [&] { read_forged("svd", "svm"); });
  check_error(ErrorKind::damaged, "out of range", [&] { read_forged("20", "-1"); });
  check_error(ErrorKind::damaged, "unknown option", [&] { read_forged("method", "mithod"); });
}

TEST_CASE("a rule of format 1 is read by position") {
  const auto read = [](const std::vector<double>& numbers) {
    return storage::format1_rule(numbers);
  };
  const double unset = std::nan("");
  CHECK_FALSE(read({}));
  CHECK(read({2, 5, unset, 20}) == Rule{.preset = Preset::untuned, .method = Method::mf, .k = 20});
  for (const auto& numbers : std::vector<std::vector<double>>{
           {unset}, {99}, {0, 256}, {0, 0.5}, {0, 0, 0, -1}, {0, 0, 0, 0x1p64}}) {
    check_error(ErrorKind::damaged, "out of range", [&] { read(numbers); });
  }
}

}  // namespace
}  // namespace cairn::test
