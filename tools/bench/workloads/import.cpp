// From the rating file to a store on disk and its first top 10.

#include "tools/bench/workload.hpp"

namespace cairn::bench {
namespace {

void time_import(benchmark::State& state, const Dataset& data) {
  if (data.settings().file.empty()) {
    state.SkipWithError("an import needs a file, not --store");
    return;
  }
  const std::string& user = data.questions().users.front();
  while (state.KeepRunning()) {
    {
      const TempFolder folder;
      const Store store = data.import_to(folder.path());
      keep(store.recommend(user));
      // Closing and removing the store come after the answer.
      state.PauseTiming();
    }
    state.ResumeTiming();
  }
}

const bool added = add_workload("import/cairn", time_import);

}  // namespace
}  // namespace cairn::bench
