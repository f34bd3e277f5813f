#include "tools/wire/provenance.hpp"

namespace cairn::wire {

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
