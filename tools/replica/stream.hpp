#pragma once

#include "tools/replica/connection.hpp"
#include "tools/replica/mark.hpp"

#include <optional>

namespace cairn::replica {

/// A stream must know a repeated message for at least this long.
inline constexpr std::chrono::seconds least_duplicate_window{60};

/// Asks a stream's leader about it. Each call throws Unavailable if that does not answer.
class Stream {
 public:
  /// Throws invalid_input for a name that cannot be part of a subject.
  Stream(const Connection& connection, std::string name);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Where changes are published.
  [[nodiscard]] std::string subject() const { return "cairn." + name_; }
  [[nodiscard]] std::uint64_t last_sequence() const;
  /// Absent if the stream does not hold it.
  [[nodiscard]] std::optional<Message> message(std::uint64_t sequence) const;

  /// Makes sure that the stream carries on from `applied`, and creates it if neither has begun.
  /// Returns its last sequence. Throws LostPosition, or invalid_input if it is set up unsafely.
  std::uint64_t join(const Mark& applied) const;

 private:
  using Info = Owned<jsStreamInfo, jsStreamInfo_Destroy>;

  /// Null if there is no such stream.
  [[nodiscard]] Info info() const;
  [[nodiscard]] Info create() const;
  void check_safety(const jsStreamConfig& config) const;
  void check_continuity(const jsStreamInfo& info, const Mark& applied) const;

  const Connection* connection_;
  std::string name_;
};

}  // namespace cairn::replica
