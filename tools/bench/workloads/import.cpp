// From the rating file to a store on disk and its first top 10.

#include "tools/bench/workload.hpp"

namespace cairn::bench {
namespace {

void time_import(benchmark::State& state, const Dataset& data) {
  const std::string& user = data.table().cases[data.targets().front()].id;
  while (state.KeepRunning()) {
    {
      const test::TempFolder folder;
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
