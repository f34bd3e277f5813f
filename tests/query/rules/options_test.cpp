#include <cairn/options.hpp>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <set>

#include "tests/support/checks.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

using options::Type;

/// A value of the option that is not its default.
template <class Owner>
options::Texts example_for(const options::Option<Owner>& option) {
  if (option.type == Type::flag) {
    Owner owner;
    option.set(owner, "true");
    return {option.get(owner) ? "true" : "false"};
  }
  if (option.type == Type::choice) return {std::string(option.choices.back().name)};
  return {fmt::to_string(std::min(option.range.high, option.range.low + 3))};
}

template <class Owner>
void check_table(options::Table<Owner> table) {
  std::set<std::string_view> names;
  for (const auto& option : table) {
    CAPTURE(option.name);
    CHECK(names.insert(option.name).second);
    CHECK_FALSE(option.get(Owner()));
    CHECK((option.type == Type::choice) == !option.choices.empty());
    if (option.type > Type::choice) continue;
    Owner owner;
    option.set(owner, example_for(option));
    CHECK(option.get(owner) == example_for(option));
    check_error(ErrorKind::invalid_input, "expected", [&] { option.set(owner, "?"); });
  }
}

TEST_CASE("every option reads back what was set, and refuses what is no value of it") {
  check_table(options::rule_options());
  check_table(options::list_options());
  check_table(options::file_options());
  check_table(options::open_options());
}

TempStore films(const Scale& scale = Scale::interval(1, 5)) {
  return TempStore(scale, table({"Alien", "Heat"}, {{"ann", {1, gap}}, {"bob", {1, 1}}}));
}

TEST_CASE("saved settings come back exactly") {
  auto store = films();
  const Settings settings{
      Rule{.preset = Preset::untuned, .k = SIZE_MAX, .shrink = 0.1 + 0.2, .half_life = 1e-5},
      Rule{.method = Method::pca, .clip = false, .dimensions = 2, .fill = Fill::row}};
  store->save_settings(settings);
  CHECK(store->settings() == settings);
}

TEST_CASE("settings that would fail every default query are not saved") {
  auto store = films(Scale::unary());
  for (const Settings& settings :
       {Settings{Rule{.method = Method::svd}, {}}, Settings{{}, Rule{.method = Method::mf}}}) {
    check_error(ErrorKind::invalid_input, "unary", [&] { store->save_settings(settings); });
  }
  CHECK(store->settings() == Settings());
  CHECK(ids(store->recommend("ann")) == "Heat");
}

TEST_CASE("on a large store, saving the method item is refused or it works") {
  TempStore store(Scale::unary(), {});
  Bulk bulk(Scale::unary());
  for (std::uint64_t item = 0; item <= max_groups_without_model; ++item) {
    bulk.add(fmt::format("u{}", item / 3), fmt::format("i{}", item));
  }
  store->load(std::move(bulk));
  const Rule by_items{.method = Method::item};
  try {
    store->save_settings({by_items, {}});
  } catch (const Error& error) {
    REQUIRE(error.remedies().size() == 1);
    CHECK(error.remedies()[0].operation == Remedy::Operation::precompute);
    CHECK(store->settings() == Settings());
  }
  CHECK(store->recommend("u1").size() == 10);
}

TEST_CASE("a saved center makes a list's scores estimates, unless the query answers another way") {
  auto store = films();
  CHECK_FALSE(store->ranks_by_estimate());
  store->save_settings({Rule{.center = Center::mean}, {}});
  CHECK(store->ranks_by_estimate({.k = 5}));
  CHECK_FALSE(store->ranks_by_estimate({.preset = Preset::untuned}));
  check_error(ErrorKind::invalid_input, "with the store's saved settings: novelty",
              [&] { static_cast<void>(store->recommend("ann", {.rule = {.novelty = 0.5}})); });
}

TEST_CASE("an off-scale rating advises a rescale when it is written, but not in a profile") {
  auto store = films();
  const auto remedies_of = [](const auto& action) {
    try {
      action();
    } catch (const Error& error) {
      return error.remedies();
    }
    FAIL("it was accepted");
    return std::vector<Remedy>();
  };
  CHECK(remedies_of([&] { store->rate("ann", "Heat", 7); }).at(0).operation ==
        Remedy::Operation::rescale);
  CHECK(remedies_of([&] { return store->recommend(Profile{{"Heat", 7}}); }).empty());
}

}  // namespace
}  // namespace cairn::test
