// The offline phase, storing included. With --threads 1 the CPU time is that of the whole fit.

#include "tools/bench/rules.hpp"
#include "tools/bench/workload.hpp"

namespace cairn::bench {
namespace {

bool add_fits(const std::vector<NamedRule>& rules) {
  for (const NamedRule& named : rules) {
    add_workload("precompute/" + named.name,
                 [rule = named.rule](benchmark::State& state, const Dataset& data) {
                   Store& store = data.spare();
                   time_passes(state, 1, [&] { keep(store.precompute(rule)); });
                 });
  }
  return true;
}

const bool added = add_fits(peer_group_rules()) &&
                   add_fits({{"user_peers", {.method = Method::user}}}) && add_fits(latent_rules());

}  // namespace
}  // namespace cairn::bench
