#pragma once

#include "tools/replica/mark.hpp"

#include <exception>
#include <span>
#include <vector>

namespace cairn::replica {

/// What became of one message.
struct Verdict {
  std::size_t effective = 0;
  /// Why it was set aside, if it was. This may quote the message.
  std::exception_ptr refusal;
  /// The same in words that quote nothing, for a log that erasure does not reach.
  std::string_view cause;
};

/// Commits consecutive messages of a stream, each with its mark, and gives a verdict on each.
/// Throws if the store fails, which leaves its mark at the last message that it holds.
[[nodiscard]] std::vector<Verdict> apply_messages(Store& store, std::string_view stream,
                                                  std::span<const Message> messages);

}  // namespace cairn::replica
