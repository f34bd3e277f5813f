#pragma once

#include "storage/recovery/folder.hpp"

#include <sys/types.h>

#include <optional>
#include <utility>

namespace cairn::storage {

/// The right to change one folder. It keeps other writers out, in this process and in others, for
/// as long as it lives.
///
/// The lock is on the folder and not on its name, which may come to mean another store. So the
/// holder reaches every file through place(), and never by that name.
class WriterLock {
 public:
  /// Makes the folder if it is absent.
  explicit WriterLock(const Place& named);
  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;
  WriterLock(WriterLock&&) = delete;
  WriterLock& operator=(WriterLock&&) = delete;
  ~WriterLock();

  [[nodiscard]] const Place& place() const { return place_; }

  /// Throws if the folder was deleted, moved or replaced, since nobody would find a write there.
  void require_same_folder() const;
  /// The same, and also if it was emptied or refilled since remember_files().
  void require_same_files() const;
  /// Notes which file is the sync mark. The caller keeps that open, so no other can pass for it.
  void remember_files();

  /// Refuses a folder that holds other files. Until finish_creating(), it is not a store.
  void start_creating() const;
  void finish_creating() const;
  void abandon_creating() const noexcept;

 private:
  using FileId = std::pair<dev_t, ino_t>;

  static std::optional<FileId> id_of(const std::filesystem::path& file);

  std::filesystem::path name_;
  Place place_;
  std::filesystem::path mark_path_;
  std::optional<FileId> folder_id_;
  std::optional<FileId> mark_id_;
  int descriptor_ = -1;
};

}  // namespace cairn::storage
