#pragma once

#include "storage/format/keys.hpp"

#include <optional>
#include <utility>

namespace cairn::storage {

/// Records held in memory, which a Snapshot shows in place of the stored ones with the same keys.
/// Safe to share between threads.
class Overlay {
 public:
  /// A key and its value. Without a value, it hides the stored record.
  using Record = std::pair<const std::string, std::optional<std::string>>;

  Overlay() = default;
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;
  Overlay(Overlay&&) = delete;
  Overlay& operator=(Overlay&&) = delete;
  virtual ~Overlay() = default;

  /// The first record whose key starts with `prefix` and is not below `from`, or null.
  [[nodiscard]] virtual const Record* seek(Family family, std::string_view prefix,
                                           std::string_view from) const = 0;
};

}  // namespace cairn::storage
