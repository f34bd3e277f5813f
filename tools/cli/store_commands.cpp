// init, rate, add, unrate and stats.

#include "tools/cli/console.hpp"
#include "tools/cli/groups.hpp"
#include "tools/cli/output_row.hpp"
#include "tools/wire/escape.hpp"

#include <cairn/options.hpp>

#include <fmt/format.h>

#include <cmath>

namespace cairn::cli {
namespace {

void init(const Arguments& arguments) {
  const OpenOptions options = open_options(arguments, OpenMode::create_if_missing);
  const std::string& folder = arguments.text("STORE");
  if (Store::exists(folder)) {
    throw Error(ErrorKind::invalid_input, fmt::format("{} already holds a store", folder));
  }
  Store::open(folder, options);
}

std::optional<Time> time_of(const Arguments& arguments) {
  std::optional<Time> time;
  arguments.read("--time", [&](auto text) { time = parse_time(text); });
  return time;
}

void rate(const Arguments& arguments) {
  const auto time = time_of(arguments);
  Store store = open_store(arguments, OpenMode::must_exist);
  const Scale scale = store.scale();
  if (!arguments.has("VALUE") && scale.kind() != Scale::Kind::unary) {
    throw UsageError(fmt::format("VALUE is required on the scale {}", scale.to_string()));
  }
  const double value = arguments.has("VALUE") ? parse_value(arguments.text("VALUE"), scale) : 1;
  store.rate(arguments.text("USER"), arguments.text("ITEM"), value, time);
}

void add(const Arguments& arguments) {
  double amount = 1;
  arguments.read("N", [&](auto text) {
    amount = options::parse_number(text);
    if (amount == 0 || amount != std::floor(amount))
      options::refuse(text, "a whole number other than 0");
  });
  Batch batch;
  batch.add(arguments.text("USER"), arguments.text("ITEM"), amount, time_of(arguments));
  if (arguments.has("--key")) batch.set_key(arguments.text("--key"));
  open_store(arguments, OpenMode::must_exist).write(batch);
}

void unrate(const Arguments& arguments) {
  const std::string& user = arguments.text("USER");
  const std::string& item = arguments.text("ITEM");
  if (!open_store(arguments, OpenMode::must_exist).unrate(user, item)) {
    note(fmt::format(R"("{}" had not rated "{}")", wire::printable(user), wire::printable(item)));
  }
}

void print_histogram(const Stats& stats) {
  print("\n");
  Results table(Style::table, {"value", "ratings"});
  for (const auto& [value, ratings] : stats.histogram) table.add({Exact{value}, ratings});
  table.flush();
}

void stats(const Arguments& arguments) {
  const Style style = style_of(arguments);
  const Store store = open_store(arguments, OpenMode::read_only);
  const Stats counts = store.stats();

  // A process that has only just opened the store has nothing in its cache.
  OutputRow(style)
      .add_fields(counts, "cache_bytes")
      .add("scale", store.scale().to_string())
      .print();
  if (style == Style::table) print_histogram(counts);
}

}  // namespace

std::vector<Command> store_commands() {
  using enum Parameter::Kind;
  const Parameters pair = {{"USER", "Who rated", required}, {"ITEM", "What was rated", required}};
  const Parameter value = {"VALUE", "A value of the store's scale; a unary store needs none"};
  const Parameter amount = {"N", "How much to add (default 1); a negative amount is a return"};
  const Parameter time = {"--time", "When: a date or epoch seconds (default now)", optional,
                          "TIME"};
  const Parameter key = {"--key", "A retry key: for a day, a rerun with it adds nothing", optional,
                         "KEY"};
  return {
      {"init", "Create an empty store", join({store_parameters(), {scale_parameter(required)}}),
       init},
      {"rate", "Add or replace one rating", join({store_parameters(), pair, {value, time}}), rate},
      {"add", "Add to one count", join({store_parameters(), pair, {amount, key, time}}), add},
      {"unrate", "Remove one rating", join({store_parameters(), pair}), unrate},
      {"stats", "Show counts, size and the histogram of values", store_parameters(), stats},
  };
}

}  // namespace cairn::cli
