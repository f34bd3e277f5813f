#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <exception>
#include <iostream>
#include <string>
#include <thread>

#include "tools/bench/machine.hpp"
#include "tools/bench/workload.hpp"

namespace cairn::bench {
namespace {

void add_options(CLI::App& app, Settings& settings) {
  auto* file = app.add_option("file", settings.file, "A rating file; without one, generate ratings")
                   ->check(CLI::ExistingFile);
  auto* store =
      app.add_option("--store", settings.store,
                     "A store that nothing is writing, in place of a file. It is only read")
          ->check(CLI::ExistingDirectory)
          ->excludes(file);
  app.add_option_function<std::string>(
      "--scale", [&](const std::string& text) { settings.scale = Scale::parse(text); },
      "The file's scale, if it cannot be inferred");
  const auto add_count = [&](const char* name, std::size_t& count, const char* help) {
    return app.add_option(name, count, help)
        ->check(CLI::Range(1, 2'000'000'000).description(""))
        ->capture_default_str();
  };
  add_count("--users", settings.shape.users, "Users to generate")->excludes(file, store);
  add_count("--items", settings.shape.items, "Items to generate")->excludes(file, store);
  add_count("--ratings", settings.shape.ratings, "Ratings to generate, roughly")
      ->excludes(file, store);
  add_count("--queries", settings.queries, "Users to ask about");
  app.add_option("--user", settings.user, "Ask about this user only");
  app.add_option("--threads", settings.threads,
                 "Cairn's, for all its work; by default every core. Rivals use one");
  add_count("--cache-mb", settings.cache_mb, "Budget for cached nodes");
  app.add_option_function<std::string>("--simd", use_simd,
                                       "Run the kernels on avx512, avx2, sse4 or the like");
  app.footer(
      "Google Benchmark's flags also work, such as --benchmark_list_tests,\n"
      "--benchmark_filter=neighbors, --benchmark_repetitions=5 and --benchmark_out=FILE.");
}

int run(int argc, char** argv) {
  // Google Benchmark takes out its own flags, and leaves --help to us.
  Settings settings;
  static CLI::App app("Times Cairn beside its rivals, having checked that they agree.",
                      "cairn-bench");
  add_options(app, settings);
  benchmark::Initialize(&argc, argv, [] { fmt::print("{}", app.help()); });
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  const Dataset data(settings);
  const Stats stats = data.store().stats();
  const auto& source = settings.store.empty() ? settings.file : settings.store;
  fmt::print("{}: {} ratings, {} users, {} items; simd {}, threads {}, cache {} MB\n",
             source.empty() ? "generated" : source.string(), stats.ratings, stats.users,
             stats.items, simd_in_use(),
             settings.threads == 0 ? std::thread::hardware_concurrency() : settings.threads,
             settings.cache_mb);
  if (run_workloads(data) == 0) return 2;
  fmt::print("Peak memory, with any import and rivals: {:.0f} MB\n", peak_memory_mb());
  return 0;
}

}  // namespace
}  // namespace cairn::bench

int main(int argc, char** argv) {
  try {
    return cairn::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "cairn-bench: " << error.what() << '\n';
    return 1;
  }
}
