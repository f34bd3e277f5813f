#pragma once

#include <stdexcept>
#include <string>

namespace cairn {

enum class ErrorKind {
  invalid_input,  ///< A value, id, row or option was refused. Nothing changed.
  no_store,       ///< The path holds no Cairn store.
  newer_format,   ///< A later version of Cairn wrote the store.
  in_use,         ///< Another writer has the store open.
  read_only,      ///< A write was asked of a store opened for reading.
  damaged,        ///< The store's files are missing, cut short or corrupt.
  io,             ///< The operating system refused a read or a write.
  cancelled,      ///< A CancelScope ended a query or a long job. Nothing changed.
};

/// The one exception Cairn throws. An unknown user or item is a result, never an Error.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

}  // namespace cairn
