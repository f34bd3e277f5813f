#include <cairn/cairn.hpp>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <iostream>
#include <stdexcept>
#include <thread>

#include "tools/bench/soak/meter.hpp"
#include "tools/bench/soak/traffic.hpp"
#include "tools/support/temp_folder.hpp"

namespace cairn::soak {
namespace {

namespace fs = std::filesystem;

struct Options {
  fs::path input;
  int seconds = 600;
  int intervals = 20;
  int rate = 800;
};

void copy_into(const fs::path& folder, const fs::path& input) {
  if (fs::is_directory(input)) {
    backup(input, folder);
  } else {
    import_files(folder, {&input, 1});
  }
}

void require_sound(const Store& store, std::uint64_t ratings) {
  const Verification found = store.verify();
  if (!found.sound()) throw std::runtime_error(found.faults.front());
  if (found.ratings != ratings) {
    throw std::runtime_error(
        fmt::format("the store holds {} ratings, not {}", found.ratings, ratings));
  }
}

void soak(const Options& options) {
  const TempFolder copy;
  copy_into(copy.path(), options.input);
  Store store = Store::open(copy.path());
  Traffic traffic(store);
  Meter meter(store, copy.path());
  const Clock::duration second = std::chrono::seconds(1);
  const Clock::time_point start = Clock::now();
  Clock::time_point due = start;
  for (int interval = 1; interval <= options.intervals; ++interval) {
    const Clock::time_point end = start + (second * options.seconds / options.intervals * interval);
    for (; std::max(due, Clock::now()) < end; due += second / options.rate) {
      std::this_thread::sleep_until(due);
      meter.writes.time([&] { traffic.write(); });
      meter.queries.time([&] { traffic.query(); });
    }
    meter.print_row();
  }
  require_sound(store, traffic.ratings());
}

int run(int argc, char** argv) {
  Options options;
  CLI::App app("Queries and writes a copy of a store at a steady rate, to show whether it grows.",
               "cairn-soak");
  app.add_option("STORE_OR_FILE", options.input, "A store or a rating file; neither is changed")
      ->required()
      ->check(CLI::ExistingPath);
  const auto add_count = [&](const char* name, int& count, const char* help) {
    app.add_option(name, count, help)
        ->check(CLI::Range(1, 10'000'000).description(""))
        ->capture_default_str();
  };
  add_count("--seconds", options.seconds, "How long to run");
  add_count("--intervals", options.intervals, "Rows to print");
  add_count("--rate", options.rate, "Synced writes a second, and as many queries");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  soak(options);
  return 0;
}

}  // namespace
}  // namespace cairn::soak

int main(int argc, char** argv) {
  try {
    return cairn::soak::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "cairn-soak: " << error.what() << '\n';
    return 1;
  }
}
