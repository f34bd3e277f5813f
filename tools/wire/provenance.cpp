#include "tools/wire/provenance.hpp"

#include <array>

namespace cairn::wire {

std::string_view name_of(Source source) {
  constexpr std::array<std::string_view, 3> names = {"neighbors", "popular", "baseline"};
  return names.at(static_cast<std::size_t>(source));
}

void write_explanation(const Explanation& because, Titles& titles, JsonWriter& json) {
  json.array([&] {
    for (const Explanation::Part& part : because.parts) {
      json.object([&] {
        json.member(part.is_user ? "user" : "item", part.id);
        if (const auto title = titles.of(part); !title.empty()) json.member("title", title);
        json.member("contribution", part.amount);
      });
    }
    json.object([&] { json.member("remainder", true).member("contribution", because.remainder); });
  });
}

}  // namespace cairn::wire
