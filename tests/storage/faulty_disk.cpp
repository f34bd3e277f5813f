#include "tests/storage/faulty_disk.hpp"

#include "tests/storage/page_cache.hpp"

#include <rocksdb/env.h>
#include <rocksdb/file_system.h>

#include <mutex>
#include <utility>

namespace cairn::test {
namespace {

using rocksdb::FileOptions;
using rocksdb::IOOptions;
using rocksdb::IOStatus;
using rocksdb::Slice;
using Debug = rocksdb::IODebugContext*;
using Fault = FaultyDisk::Fault;
using Inode = PageCache::Inode;

// Bytes go to the real files too, so that reads need no wrapper. Syncs reach only the model.
struct Disk {
  explicit Disk(const std::filesystem::path& folder) : cache(folder) {}

  [[nodiscard]] std::unique_lock<std::recursive_mutex> step() {
    std::unique_lock lock(mutex);
    if (steps++ == action_step && action) std::exchange(action, {})();
    return lock;
  }

  IOStatus sync(PageCache::File& file) {
    const auto lock = step();
    if (fault == Fault::failed_sync)
      return IOStatus::IOError("While syncing", "Input/output error");
    file.synced = file.written;
    return IOStatus::OK();
  }

  std::recursive_mutex mutex;
  PageCache cache;
  Fault fault = Fault::none;
  std::size_t steps = 0;
  std::size_t action_step = 0;
  std::function<void()> action;
};

// As RocksDB's own file system reports ENOSPC.
IOStatus no_space() {
  IOStatus status = IOStatus::NoSpace("While appending to file", "No space left on device");
  status.SetRetryable(true);
  return status;
}

template <class Wrapper>
class TrackedFile : public Wrapper {
 public:
  template <class Real>
  TrackedFile(Real real, Disk& disk, Inode file)
      : Wrapper(std::move(real)), disk_(&disk), file_(std::move(file)) {}

  IOStatus Sync(const IOOptions&, Debug) override { return disk_->sync(*file_); }
  IOStatus Fsync(const IOOptions&, Debug) override { return disk_->sync(*file_); }

 protected:
  [[nodiscard]] Disk& disk() const { return *disk_; }
  [[nodiscard]] std::string& bytes() const { return file_->written; }

 private:
  Disk* disk_;
  Inode file_;
};

class AppendedFile final : public TrackedFile<rocksdb::FSWritableFileOwnerWrapper> {
 public:
  using TrackedFile::TrackedFile;

  IOStatus Append(const Slice& data, const IOOptions& options, Debug debug) override {
    const auto lock = disk().step();
    const bool full = disk().fault == Fault::full;
    const Slice part(data.data(), full ? data.size() / 2 : data.size());
    bytes().append(part.ToStringView());
    const IOStatus status = target()->Append(part, options, debug);
    return full ? no_space() : status;
  }
  IOStatus Append(const Slice& data, const IOOptions& options, const rocksdb::DataVerificationInfo&,
                  Debug debug) override {
    return Append(data, options, debug);
  }
  IOStatus Truncate(std::uint64_t size, const IOOptions& options, Debug debug) override {
    const auto lock = disk().step();
    bytes().resize(size);
    return target()->Truncate(size, options, debug);
  }
};

class OverwrittenFile final : public TrackedFile<rocksdb::FSRandomRWFileOwnerWrapper> {
 public:
  using TrackedFile::TrackedFile;

  IOStatus Write(std::uint64_t offset, const Slice& data, const IOOptions& options,
                 Debug debug) override {
    const auto lock = disk().step();
    if (offset + data.size() > bytes().size()) {
      if (disk().fault == Fault::full) return no_space();
      bytes().resize(offset + data.size());
    }
    bytes().replace(offset, data.size(), data.ToStringView());
    return target()->Write(offset, data, options, debug);
  }
};

class Folder final : public rocksdb::FSDirectory {
 public:
  Folder(Disk& disk, std::string path) : disk_(&disk), path_(std::move(path)) {}

  IOStatus Fsync(const IOOptions&, Debug) override {
    const auto lock = disk_->step();
    disk_->cache.sync_names(path_);
    return IOStatus::OK();
  }
  IOStatus Close(const IOOptions&, Debug) override { return IOStatus::OK(); }

 private:
  Disk* disk_;
  std::string path_;
};

}  // namespace

class FaultyDisk::Files final : public rocksdb::FileSystemWrapper {
 public:
  using Writable = std::unique_ptr<rocksdb::FSWritableFile>;

  explicit Files(const std::filesystem::path& folder)
      : FileSystemWrapper(FileSystem::Default()), disk(folder) {}

  [[nodiscard]] const char* Name() const override { return "FaultyDisk"; }

  IOStatus NewWritableFile(const std::string& path, const FileOptions& options, Writable* file,
                           Debug debug) override {
    const auto lock = disk.step();
    IOStatus status = target()->NewWritableFile(path, options, file, debug);
    if (status.ok()) track<AppendedFile>(*file, disk.cache.create(path));
    return status;
  }
  IOStatus ReopenWritableFile(const std::string& path, const FileOptions& options, Writable* file,
                              Debug debug) override {
    const auto lock = disk.step();
    IOStatus status = target()->ReopenWritableFile(path, options, file, debug);
    if (status.ok()) track<AppendedFile>(*file, find_or_create(path));
    return status;
  }
  IOStatus NewRandomRWFile(const std::string& path, const FileOptions& options,
                           std::unique_ptr<rocksdb::FSRandomRWFile>* file, Debug debug) override {
    const auto lock = disk.step();
    IOStatus status = target()->NewRandomRWFile(path, options, file, debug);
    if (status.ok()) track<OverwrittenFile>(*file, find_or_create(path));
    return status;
  }
  IOStatus NewDirectory(const std::string& path, const IOOptions&,
                        std::unique_ptr<rocksdb::FSDirectory>* folder, Debug) override {
    *folder = std::make_unique<Folder>(disk, path);
    return IOStatus::OK();
  }

  IOStatus DeleteFile(const std::string& path, const IOOptions& options, Debug debug) override {
    const auto lock = disk.step();
    return named(target()->DeleteFile(path, options, debug), {{path, nullptr}});
  }
  IOStatus RenameFile(const std::string& from, const std::string& to, const IOOptions& options,
                      Debug debug) override {
    const auto lock = disk.step();
    return named(target()->RenameFile(from, to, options, debug),
                 {{from, nullptr}, {to, disk.cache.find(from)}});
  }
  IOStatus LinkFile(const std::string& from, const std::string& to, const IOOptions& options,
                    Debug debug) override {
    const auto lock = disk.step();
    return named(target()->LinkFile(from, to, options, debug), {{to, disk.cache.find(from)}});
  }

  IOStatus GetFreeSpace(const std::string& path, const IOOptions& options, std::uint64_t* bytes,
                        Debug debug) override {
    const std::lock_guard lock(disk.mutex);
    *bytes = 0;
    return disk.fault == Fault::full ? IOStatus::OK()
                                     : target()->GetFreeSpace(path, options, bytes, debug);
  }

  Disk disk;

 private:
  template <class Tracked, class File>
  void track(std::unique_ptr<File>& file, Inode inode) {
    file = std::make_unique<Tracked>(std::move(file), disk, std::move(inode));
  }
  Inode find_or_create(const std::string& path) {
    const Inode file = disk.cache.find(path);
    return file ? file : disk.cache.create(path);
  }
  IOStatus named(IOStatus status, const PageCache::Names& change) {
    if (status.ok()) disk.cache.change_names(change);
    return status;
  }
};

FaultyDisk::FaultyDisk(const std::filesystem::path& folder)
    : files_(std::make_shared<Files>(folder)), env_(rocksdb::NewCompositeEnv(files_)) {}

FaultyDisk::~FaultyDisk() = default;

std::size_t FaultyDisk::steps() const {
  const std::lock_guard lock(files_->disk.mutex);
  return files_->disk.steps;
}

void FaultyDisk::after(std::size_t steps, std::function<void()> action) {
  const std::lock_guard lock(files_->disk.mutex);
  files_->disk.action_step = files_->disk.steps + steps;
  files_->disk.action = std::move(action);
}

void FaultyDisk::set_fault(Fault fault) {
  const std::lock_guard lock(files_->disk.mutex);
  files_->disk.fault = fault;
}

DiskImage FaultyDisk::after_power_cut(std::uint64_t seed) const {
  const std::lock_guard lock(files_->disk.mutex);
  return files_->disk.cache.after_power_cut(seed);
}

}  // namespace cairn::test
