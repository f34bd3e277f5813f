#include "query/lists/boosts.hpp"

#include "storage/cache/stored_net.hpp"

#include <cairn/error.hpp>

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include <algorithm>

namespace cairn::query {

Boost Boost::parse(std::string_view text) {
  constexpr double greatest = 1000;
  const std::size_t colon = text.rfind(':');
  double factor = 0;
  if (colon == std::string_view::npos ||
      !absl::SimpleAtod(std::string(text.substr(colon + 1)), &factor) ||
      !(factor >= 1 / greatest && factor <= greatest)) {
    throw Error(ErrorKind::invalid_input,
                fmt::format("the boost \"{}\" must end with a colon and a factor from {} to {}, as "
                            "in tag=sale:1.5",
                            text.substr(0, max_id_bytes), 1 / greatest, greatest));
  }
  const std::string_view condition = text.substr(0, colon);
  return {std::string(condition), storage::Condition::parse(condition), factor};
}

Boosts::Boosts(const storage::StoredNet& net, std::span<const std::string> texts) {
  // Covers the rounding of the products, which must not keep a tie out of a list.
  constexpr double margin = 1 + 1e-12;
  for (const std::string& text : texts) {
    Boost boost = Boost::parse(text);
    greatest_factor_ *= std::max(1.0, boost.factor) * margin;
    auto items = net.catalog().matching(net.state(), boost.condition);
    boosts_.push_back({std::move(boost), std::move(items)});
  }
}

std::vector<Boost> Boosts::list() const {
  std::vector<Boost> boosts;
  boosts.reserve(boosts_.size());
  for (const Matched& one : boosts_) boosts.push_back(one.boost);
  return boosts;
}

}  // namespace cairn::query
