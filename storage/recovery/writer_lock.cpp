#include "storage/recovery/writer_lock.hpp"

#include "storage/folder_names.hpp"
#include "storage/recovery/sync_mark.hpp"

#include <cairn/error.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace cairn::storage {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

int open_locked(const fs::path& folder) {
  std::error_code failure;
  if (fs::exists(folder, failure) && !fs::is_directory(folder, failure)) throw_no_store(folder);
  fs::create_directories(folder, failure);
  if (failure) throw_io("create", folder, failure);
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) throw_io("open", folder, last_error());
  if (::flock(descriptor, LOCK_EX | LOCK_NB) == 0) return descriptor;
  failure = last_error();
  ::close(descriptor);
  if (failure != std::errc::operation_would_block) throw_io("lock", folder, failure);
  throw Error(ErrorKind::in_use, "the store '" + folder.string() + "' is in use by another writer");
}

}  // namespace

std::optional<WriterLock::FileId> WriterLock::id_of(const fs::path& file) {
  struct stat status{};
  if (::stat(file.c_str(), &status) == 0) return FileId(status.st_dev, status.st_ino);
  if (errno != ENOENT && errno != ENOTDIR) throw_io("reach", file, last_error());
  return {};
}

WriterLock::WriterLock(const Place& named)
    : name_(named.folder), place_(named), descriptor_(open_locked(name_)) {
  try {
    // Where /proc is not mounted, only the check before each write guards against a new folder.
    if (const fs::path through = path_through(descriptor_); id_of(through)) place_.folder = through;
    folder_id_ = id_of(place_.folder);
    mark_path_ = name_ / SyncMark::file_name;
  } catch (...) {
    ::close(descriptor_);
    throw;
  }
}

WriterLock::~WriterLock() { ::close(descriptor_); }

void WriterLock::require_same_folder() const {
  if (id_of(name_) == folder_id_) return;
  throw Error(ErrorKind::io, "cannot write to the store: its folder '" + name_.string() +
                                 "' was deleted, moved or replaced while it was open");
}

void WriterLock::require_same_files() const {
  require_same_folder();
  if (id_of(mark_path_) == mark_id_) return;
  throw Error(ErrorKind::io, "cannot write to the store: the files in '" + name_.string() +
                                 "' were deleted or replaced while it was open");
}

void WriterLock::remember_files() { mark_id_ = id_of(place_.folder / SyncMark::file_name); }

void WriterLock::start_creating() const try {
  const fs::path& folder = place_.folder;
  if (fs::exists(folder / unfinished_marker)) {
    for (const fs::path& entry : entries_of(folder)) {
      if (entry.filename() != unfinished_marker) remove_tree(entry);
    }
    return;
  }
  if (!entries_of(folder).empty()) throw_no_store(name_);
  place_.touch(unfinished_marker);
  place_.sync();
} catch (const fs::filesystem_error& failure) {
  throw_io("create", name_, failure.code());
}

void WriterLock::abandon_creating() const noexcept {
  try {
    start_creating();
    fs::remove(place_.folder / unfinished_marker);
  } catch (const std::exception&) {  // NOLINT(*-empty-catch): the next creation clears it away.
  }
}

void WriterLock::finish_creating() const {
  // The other files must have their names on disk before the marker says that they are there.
  place_.sync();
  place_.rename(unfinished_marker, store_marker);
  place_.sync();
  // The folder's own name must survive a power cut too.
  const int parent = ::openat(descriptor_, "..", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (parent < 0) return;
  ::fsync(parent);
  ::close(parent);
}

}  // namespace cairn::storage
