#include "storage/recovery/folder.hpp"

#include "storage/recovery/sync_mark.hpp"

#include <cairn/error.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>

namespace cairn::storage {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view unfinished_file = "CAIRN.creating";

[[noreturn]] void throw_io(std::string_view doing, const fs::path& folder, std::error_code cause) {
  throw Error(ErrorKind::io,
              "cannot " + std::string(doing) + " '" + folder.string() + "': " + cause.message());
}

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void throw_no_store(const fs::path& folder) {
  std::error_code ignored;
  if (fs::exists(folder, ignored)) {
    throw Error(ErrorKind::no_store, "'" + folder.string() + "' is not a Cairn store");
  }
  throw Error(ErrorKind::no_store, "there is no store at '" + folder.string() + "'",
              {{"to make one", {}, Remedy::Operation::create}});
}

int open_folder(const fs::path& folder) {
  std::error_code failure;
  if (fs::exists(folder, failure) && !fs::is_directory(folder, failure)) throw_no_store(folder);
  fs::create_directories(folder, failure);
  if (failure) throw_io("create", folder, failure);
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) throw_io("open", folder, last_error());
  return descriptor;
}

}  // namespace

bool holds_store(const fs::path& folder) {
  std::error_code failure;
  const auto has = [&](std::string_view name) { return fs::exists(folder / name, failure); };
  // Losing the marker alone must not make a store pass for somebody else's files.
  const bool found = has(store_marker) || (has(SyncMark::file_name) && !has(unfinished_file));
  if (failure) throw_io("read", folder, failure);
  return found;
}

void require_store(const fs::path& folder) {
  if (!holds_store(folder)) throw_no_store(folder);
}

bool repair_is_installing(const fs::path& folder) {
  std::error_code ignored;
  return fs::exists(folder / repair_stages::ready, ignored) ||
         fs::exists(folder / repair_stages::moving, ignored);
}

std::string folder_fingerprint(const fs::path& folder) {
  std::string files;
  std::error_code gone;
  for (const auto& entry : fs::directory_iterator(folder, gone)) {
    files += entry.path().filename().string() + '/' + std::to_string(entry.file_size(gone)) + '/';
  }
  return files;
}

std::uint64_t folder_bytes(const fs::path& folder) {
  std::uint64_t total = 0;
  std::error_code gone;  // A writer may delete files meanwhile.
  for (const auto& entry : fs::directory_iterator(folder, gone)) {
    if (const std::uintmax_t size = entry.file_size(gone); !gone) total += size;
  }
  return total;
}

WriterLock::WriterLock(fs::path folder)
    : folder_(std::move(folder)), descriptor_(open_folder(folder_)) {
  if (::flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
  const std::error_code cause = last_error();
  ::close(descriptor_);
  if (cause != std::errc::operation_would_block) throw_io("lock", folder_, cause);
  throw Error(ErrorKind::in_use,
              "the store '" + folder_.string() + "' is in use by another writer");
}

WriterLock::~WriterLock() { ::close(descriptor_); }

void WriterLock::sync() const {
  if (::fsync(descriptor_) != 0) throw_io("sync", folder_, last_error());
}

void WriterLock::start_creating() const try {
  if (fs::exists(folder_ / unfinished_file)) {
    for (const auto& entry : fs::directory_iterator(folder_)) {
      if (entry.path().filename() != unfinished_file) fs::remove_all(entry);
    }
    return;
  }
  if (!fs::is_empty(folder_)) throw_no_store(folder_);
  if (!std::ofstream(folder_ / unfinished_file)) throw_io("write in", folder_, last_error());
  sync();
} catch (const fs::filesystem_error& failure) {
  throw_io("create", folder_, failure.code());
}

void WriterLock::abandon_creating() const noexcept {
  try {
    start_creating();
    fs::remove(folder_ / unfinished_file);
  } catch (const std::exception&) {  // NOLINT(*-empty-catch): the next creation clears it away.
  }
}

void WriterLock::finish_creating() const {
  std::error_code failure;
  fs::rename(folder_ / unfinished_file, folder_ / store_marker, failure);
  if (failure) throw_io("create", folder_, failure);
  sync();
  // The folder's own name must survive a power cut too.
  const int parent = ::openat(descriptor_, "..", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (parent < 0) return;
  ::fsync(parent);
  ::close(parent);
}

}  // namespace cairn::storage
