#include "storage/recovery/folder.hpp"

#include "storage/damage.hpp"
#include "storage/folder_names.hpp"
#include "storage/recovery/sync_mark.hpp"
#include "storage/rocks/memory_reserve.hpp"
#include "storage/rocks/options.hpp"

#include <rocksdb/file_system.h>

namespace cairn::storage {

namespace fs = std::filesystem;

void Place::touch(const fs::path& file) const {
  check(rocksdb::WriteStringToFile(env_or_default(env), "", folder / file), "write to the store");
}

void Place::rename(const fs::path& from, const fs::path& to) const {
  check(env_or_default(env)->RenameFile(folder / from, folder / to), "write to the store");
}

void Place::sync(const fs::path& subfolder) const {
  std::unique_ptr<rocksdb::Directory> opened;
  check(env_or_default(env)->NewDirectory(folder / subfolder, &opened), "sync the store");
  check(opened->Fsync(), "sync the store");
  check(opened->Close(), "sync the store");
}

void throw_io(std::string_view doing, const fs::path& path, std::error_code cause) {
  throw SystemRefusal("cannot " + std::string(doing) + " '" + with_folder_names(path) +
                      "': " + cause.message());
}

void throw_no_store(const fs::path& folder) {
  std::error_code ignored;
  if (fs::exists(folder, ignored)) {
    throw Error(ErrorKind::no_store, "'" + folder.string() + "' is not a Cairn store");
  }
  throw Error(ErrorKind::no_store, "there is no store at '" + folder.string() + "'",
              {{"to make one", {}, Remedy::Operation::create}});
}

bool holds_store(const fs::path& folder) {
  std::error_code failure;
  const auto has = [&](std::string_view name) { return fs::exists(folder / name, failure); };
  // Losing the marker alone must not make a store pass for somebody else's files.
  const bool found = has(store_marker) || (has(SyncMark::file_name) && !has(unfinished_marker));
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
  const ReserveScope reserve;
  std::string files;
  std::error_code gone;
  for (const auto& entry : fs::directory_iterator(folder, gone)) {
    files += entry.path().filename().string() + '/' + std::to_string(entry.file_size(gone)) + '/';
  }
  return files;
}

std::uint64_t folder_bytes(const fs::path& folder) {
  const ReserveScope reserve;
  std::uint64_t total = 0;
  std::error_code gone;  // A writer may delete files meanwhile.
  for (const auto& entry : fs::directory_iterator(folder, gone)) {
    if (const std::uintmax_t size = entry.file_size(gone); !gone) total += size;
  }
  return total;
}

// The standard library's iterators allocate inside noexcept functions, hence the reserve.
std::vector<fs::path> entries_of(const fs::path& folder) {
  const ReserveScope reserve;
  return {fs::directory_iterator(folder), fs::directory_iterator()};
}

void remove_tree(const fs::path& root) {
  const ReserveScope reserve;
  fs::remove_all(root);
}

}  // namespace cairn::storage
