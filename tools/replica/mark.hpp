#pragma once

#include <cairn/store.hpp>

#include <chrono>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cairn::replica {

/// Names one message for good. A sequence alone does not: a stream that is made again, or that
/// loses its latest messages, gives the same sequences to others.
struct Mark {
  std::uint64_t sequence = 0;          ///< 0 is before the first message.
  std::chrono::nanoseconds time = {};  ///< When the stream took it, since 1970.
};

struct Message {
  Mark mark;
  std::string id;  ///< Empty if its publisher gave none.
  std::string body;
};

/// The stream cannot take the store on from where it is.
class LostPosition : public std::runtime_error {
 public:
  LostPosition(std::string_view stream, std::string_view why, std::string_view way_out);
};

/// The last message that the store applied. Throws LostPosition if it was another stream's.
[[nodiscard]] Mark read_mark(const Store& store, std::string_view stream);
void set_mark(Batch& batch, std::string_view stream, const Mark& mark);

}  // namespace cairn::replica
