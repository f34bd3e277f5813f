#pragma once

#include "tests/support/stores.hpp"

#include <fmt/format.h>

#include <random>

namespace cairn::test {

using Texts = std::vector<std::string>;

/// Three kinds of product, eight of each, such as "bag3". Each customer mostly buys one kind: that
/// of "c0" is bags, of "c1" mugs and of "c2" lamps. Even products have the brand Acme.
struct KindsOfProduct : TempStore {
  KindsOfProduct() : TempStore(Scale::unary(), {}) {
    const Texts kinds = {"bag", "mug", "lamp"};
    std::mt19937 dice(1);
    Batch batch;
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      for (int model = 0; model < 8; ++model) {
        const std::string item = kinds[kind] + std::to_string(model);
        batch.update({item,
                      fmt::format("Fine {} m{}{}", kinds[kind], kind, model),
                      Texts{kinds[kind]},
                      {{"brand", model % 2 == 0 ? "Acme" : "Bolt"}}});
        for (std::size_t customer = 0; customer < 90; ++customer) {
          if (dice() % 100 < (customer % kinds.size() == kind ? 60U : 12U)) {
            batch.rate("c" + std::to_string(customer), item);
          }
        }
      }
    }
    store.write(batch);
  }
};

inline std::size_t count_of(std::string_view part, const std::string& text) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace cairn::test
