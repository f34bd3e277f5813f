#pragma once

#include <cairn/error.hpp>

namespace cairn::storage {

[[noreturn]] inline void throw_damaged(const std::string& what) {
  constexpr std::string_view lead = "the store is damaged: ";
  throw Error(ErrorKind::damaged, what.starts_with(lead) ? what : std::string(lead) + what,
              {{"if you have no backup to restore", {}, Remedy::Operation::repair}});
}

/// The system refused something for want of permission, space, memory or descriptors, which says
/// nothing about the store's files.
class SystemRefusal : public Error {
 public:
  explicit SystemRefusal(const std::string& message) : Error(ErrorKind::io, message) {}
};

/// Returns whether `read` got through. If it met damage or a disk that fails, tells `on_fault`.
template <class Read, class OnFault>
bool survives(const Read& read, const OnFault& on_fault) {
  try {
    read();
    return true;
  } catch (const SystemRefusal&) {
    throw;
  } catch (const Error& fault) {
    if (fault.kind() != ErrorKind::damaged && fault.kind() != ErrorKind::io) throw;
    on_fault(fault);
    return false;
  }
}

}  // namespace cairn::storage
