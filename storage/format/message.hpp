#pragma once

#include "storage/damage.hpp"

#include <capnp/common.h>
#include <kj/string.h>

// Cap'n Proto 0.9 counts on C++20 reversing these, which clang, by a later rule, does not.
#if defined(__clang__) && CAPNP_VERSION < 10000
namespace kj {
inline bool operator==(const char* a, const StringPtr& b) { return b == StringPtr(a); }
inline bool operator!=(const char* a, const StringPtr& b) { return b != StringPtr(a); }
}  // namespace kj
#endif

#include <capnp/message.h>

#include <cstring>
#include <string>
#include <string_view>

/// Turns Cap'n Proto messages into RocksDB values and back.
namespace cairn::storage {

/// `payload_bytes` bounds what `fill` allocates, apart from the root and the padding of its lists.
template <class Root, class Fill>
std::string build_message(std::size_t payload_bytes, Fill fill) {
  constexpr std::size_t spare_words = 24;
  const std::size_t words = (payload_bytes / sizeof(capnp::word)) + spare_words;
  std::string bytes(words * sizeof(capnp::word), '\0');
  capnp::FlatMessageBuilder message({reinterpret_cast<capnp::word*>(bytes.data()), words});
  fill(message.initRoot<Root>());
  bytes.resize(message.getSegmentsForOutput()[0].size() * sizeof(capnp::word));
  return bytes;
}

template <class Root, class Use>
void read_message(std::string_view bytes, Use use) {
  if (bytes.empty() || bytes.size() % sizeof(capnp::word) != 0) {
    throw_damaged("a record is cut short");
  }
  // RocksDB does not align its values, and the reader insists.
  std::string aligned;
  if (reinterpret_cast<std::uintptr_t>(bytes.data()) % alignof(capnp::word) != 0) {
    aligned.reserve(std::max(bytes.size(), sizeof(std::string)));
    bytes = aligned.assign(bytes);
  }
  const kj::ArrayPtr segment(reinterpret_cast<const capnp::word*>(bytes.data()),
                             bytes.size() / sizeof(capnp::word));
  try {
    capnp::SegmentArrayMessageReader message({&segment, 1},
                                             {.traversalLimitInWords = 4 * segment.size()});
    use(message.getRoot<Root>());
  } catch (const kj::Exception& fault) {
    throw_damaged(std::string("a record cannot be read: ") + fault.getDescription().cStr());
  }
}

inline capnp::Data::Reader as_data(std::string_view text) {
  return {reinterpret_cast<const kj::byte*>(text.data()), text.size()};
}

inline std::string as_string(capnp::Data::Reader data) { return {data.begin(), data.end()}; }

inline std::string_view as_view(capnp::Data::Reader data) {
  return {reinterpret_cast<const char*>(data.begin()), data.size()};
}

inline unsigned list_size(std::size_t size) { return static_cast<unsigned>(size); }

}  // namespace cairn::storage
