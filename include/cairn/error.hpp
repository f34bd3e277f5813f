#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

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

/// Something that a caller can do about an Error. It is data, so that each front end can spell it
/// in its own way: as a whole command, as Python keywords or as an HTTP request.
struct Remedy {
  enum class Operation : std::uint8_t {
    same_call,  ///< Repeat the call that failed, with `options` changed.
    create,     ///< Create the store.
    rescale,    ///< Store::rescale, to the option "scale".
    repair,     ///< repair(), with the option "scale" if there is one.
    precompute  ///< Store::precompute, with `options` as the rule.
  };
  struct Setting {
    std::string option;  ///< Its name in the tables of options.hpp, such as "skip-bad".
    /// As text, which for a flag is "true" or "false". Absent if the option must be left out.
    std::optional<std::string> value;

    bool operator==(const Setting&) const = default;
  };

  /// When or why to do it, such as "to accept it" or "if this row is a header".
  std::string purpose;
  std::vector<Setting> options = {};
  Operation operation = Operation::same_call;

  bool operator==(const Remedy&) const = default;
};

/// The one exception Cairn throws. An unknown user or item is a result, never an Error.
/// what() gives the cause, and then each remedy in words.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& cause, std::vector<Remedy> remedies = {});

  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }
  /// What went wrong, with no advice.
  [[nodiscard]] const std::string& cause() const noexcept { return details_->cause; }
  [[nodiscard]] const std::vector<Remedy>& remedies() const noexcept { return details_->remedies; }

  /// Like what(), with each remedy as `spell` words it. A remedy spelled as "" is left out.
  [[nodiscard]] std::string message(const std::function<std::string(const Remedy&)>& spell) const;
  /// The same error, with a place such as "ratings.csv, line 3" before its cause.
  [[nodiscard]] Error at(std::string_view place) const;

 private:
  struct Details {
    std::string cause;
    std::vector<Remedy> remedies;
  };

  ErrorKind kind_;
  // Shared, so that copying an Error cannot throw.
  std::shared_ptr<const Details> details_;
};

}  // namespace cairn
