#pragma once

#include <cairn/error.hpp>

namespace cairn::storage {

[[noreturn]] inline void throw_damaged(const std::string& what) {
  throw Error(ErrorKind::damaged,
              "the store is damaged: " + what + ". Restore a backup, or run `cairn repair`");
}

}  // namespace cairn::storage
