#include "tools/replica/mark.hpp"

#include <fmt/format.h>

#include <charconv>

namespace cairn::replica {
namespace {

// Its fingerprint is STREAM@NANOSECONDS.
constexpr std::string_view source = "cairn:replica";

}  // namespace

LostPosition::LostPosition(std::string_view stream, std::string_view why, std::string_view way_out)
    : std::runtime_error(fmt::format("cannot follow the stream {}: {}; {}", stream, why, way_out)) {
}

Mark read_mark(const Store& store, std::string_view stream) {
  const auto position = store.position(source);
  if (!position) return {};
  const std::string_view fingerprint = position->fingerprint;
  const std::size_t at = fingerprint.find('@');
  std::int64_t time = 0;
  if (at == std::string_view::npos ||
      std::from_chars(fingerprint.data() + at + 1, fingerprint.data() + fingerprint.size(), time)
              .ec != std::errc{}) {
    throw LostPosition(stream, "this store's position cannot be read",
                       "replace it with a backup (cairn restore)");
  }
  if (const std::string_view followed = fingerprint.substr(0, at); followed != stream) {
    throw LostPosition(stream, fmt::format("this store follows the stream {}", followed),
                       fmt::format("give --stream {}, or start from a new store", followed));
  }
  return {position->offset, std::chrono::nanoseconds(time)};
}

void set_mark(Batch& batch, std::string_view stream, const Mark& mark) {
  batch.set_position(source, {mark.sequence, fmt::format("{}@{}", stream, mark.time.count())});
}

}  // namespace cairn::replica
