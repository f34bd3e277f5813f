#pragma once

#include <rocksdb/file_system.h>

#include <atomic>
#include <memory>
#include <mutex>

namespace cairn::storage {

/// The file system of one RocksDB instance, which can be cut off from changing any file.
///
/// RocksDB does not recover reliably from a failed write, so Cairn treats one as a crash of that
/// instance: it fences the instance, and opens another on the same files. The fenced one goes on
/// serving its snapshots, from memory and from the tables that it has open.
class FencedFiles final : public rocksdb::FileSystemWrapper {
 public:
  using IOStatus = rocksdb::IOStatus;
  using Writable = std::unique_ptr<rocksdb::FSWritableFile>;
  using Debug = rocksdb::IODebugContext*;

  using FileSystemWrapper::FileSystemWrapper;

  /// From now on, every change to a file fails with the first `cause` given.
  void fence(const IOStatus& cause);
  /// OK until it is fenced. A failure to write the log or the manifest fences it.
  [[nodiscard]] IOStatus status() const;
  /// Decides that what is in the log so far will be kept, unless it is fenced. Returns status().
  IOStatus acknowledge();
  /// Cuts the bytes of failed writes off the log and the manifest, so that no later open finds a
  /// write whose caller was told that it failed. Returns whether the disk allowed that.
  bool roll_back();

  [[nodiscard]] const char* Name() const override { return "cairn.fenced"; }
  IOStatus NewWritableFile(const std::string& path, const rocksdb::FileOptions& options,
                           Writable* file, Debug debug) override;
  IOStatus ReopenWritableFile(const std::string& path, const rocksdb::FileOptions& options,
                              Writable* file, Debug debug) override;
  IOStatus DeleteFile(const std::string& path, const rocksdb::IOOptions& options,
                      Debug debug) override;
  IOStatus RenameFile(const std::string& from, const std::string& to,
                      const rocksdb::IOOptions& options, Debug debug) override;
  IOStatus LinkFile(const std::string& from, const std::string& to,
                    const rocksdb::IOOptions& options, Debug debug) override;
  /// RocksDB's lock would keep the next instance out. WriterLock does its job.
  IOStatus LockFile(const std::string& path, const rocksdb::IOOptions& options,
                    rocksdb::FileLock** lock, Debug debug) override;
  IOStatus UnlockFile(rocksdb::FileLock* lock, const rocksdb::IOOptions& options,
                      Debug debug) override;

 private:
  struct Journal;
  class JournalFile;

  std::atomic<bool> fenced_ = false;
  mutable std::mutex mutex_;
  IOStatus cause_;
  std::shared_ptr<Journal> log_;
  std::shared_ptr<Journal> manifest_;
};

}  // namespace cairn::storage
