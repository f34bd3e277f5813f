#include "tests/query/models/latent/tables.hpp"

#include <fmt/format.h>

#include <random>

namespace cairn::test::latent {

using crn::Side;

Table random_table(std::size_t users, std::size_t items, unsigned percent, const Scale& scale) {
  std::mt19937 random(7);
  Table table(users, std::vector<crn::Level>(items));
  for (std::size_t user = 0; user < users; ++user) {
    for (std::size_t item = 0; item < items; ++item) {
      if (user == 1 || item == 2 || random() % 100 >= percent) continue;
      table[user][item] =
          static_cast<crn::Level>(1 + (random() % static_cast<unsigned>(scale.levels())));
    }
  }
  return table;
}

crn::MemoryNet net_of(const Table& table, const Scale& scale, bool backwards) {
  const auto place = [&](std::size_t number, std::size_t count) {
    return backwards ? count - 1 - number : number;
  };
  const std::size_t items = table[0].size();
  crn::PerSide<std::vector<std::string>> names;
  for (std::size_t item = 0; item < items; ++item) {
    names.items.push_back(fmt::format("i{:04}", place(item, items)));
  }
  std::vector<crn::ArcList> cases(table.size());
  for (std::size_t user = 0; user < table.size(); ++user) {
    const std::size_t row = place(user, table.size());
    names.users.push_back(fmt::format("u{:04}", row));
    for (crn::Number item = 0; item < items; ++item) {
      if (const crn::Level level = table[row][place(item, items)])
        cases[user].push_back(item, level);
    }
  }
  return {scale, std::move(names), cases};
}

std::vector<query::LatentSpec> spectral_specs(std::size_t dimensions) {
  using enum Entries;
  std::vector<query::LatentSpec> specs;
  for (const Side peers : crn::both_sides) {
    for (const Fill fill : {Fill::row, Fill::column}) {
      for (const Entries project : {filled, observed}) {
        specs.push_back({Method::svd, dimensions, peers, fill, filled, project});
        specs.push_back({Method::pca, dimensions, peers, fill, filled, project});
        specs.push_back({Method::pca, dimensions, peers, fill, observed, project});
      }
    }
  }
  return specs;
}

std::string describe(const query::LatentSpec& spec) {
  return fmt::format("method {}, d {}, peers {}, fill {}, covariance {}, project {}",
                     static_cast<int>(spec.method), spec.dimensions, static_cast<int>(spec.peers),
                     static_cast<int>(spec.fill), static_cast<int>(spec.covariance),
                     static_cast<int>(spec.project));
}

query::LatentModel fit(const crn::Net& net, const query::LatentSpec& spec) {
  return query::LatentModel::fit(net, spec, crn::Workers(1), {});
}

crn::TargetCase target_of(const crn::Net& net, Side side, crn::Number number) {
  crn::TargetCase target;
  target.load(net, side, number);
  return target;
}

std::vector<double> cosines(const query::LatentModel& model, const crn::Net& net, Side side,
                            crn::Number target) {
  std::vector<double> all(crn::padded(net.limit(side)));
  model.compare(net, target_of(net, side, target), all);
  return all;
}

}  // namespace cairn::test::latent
