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

IOStatus refusal() { return IOStatus::IOError("While testing", "Input/output error"); }

IOStatus no_descriptor() { return IOStatus::IOError("While opening", "Too many open files"); }

// A writer reaches its files through the folder's descriptor.
std::filesystem::path real(const std::string& path) {
  return std::filesystem::weakly_canonical(path);
}

// Bytes go to the real files too, so that reads need no wrapper. Syncs reach only the model.
struct Disk {
  explicit Disk(const std::filesystem::path& folder) : cache(real(folder)) {}

  [[nodiscard]] std::unique_lock<std::recursive_mutex> step() {
    std::unique_lock lock(mutex);
    if (observer) observer();
    if (steps++ == action_step && action) std::exchange(action, {})();
    return lock;
  }

  [[nodiscard]] bool refuses() {
    const std::lock_guard lock(mutex);
    const std::size_t operation = operations++;
    return operation >= first_refused && operation - first_refused < refusals;
  }

  IOStatus sync(PageCache::File& file) {
    const auto lock = step();
    if (refuses()) return refusal();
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
  std::function<void()> observer;
  std::size_t operations = 0;
  std::size_t first_refused = 0;
  std::size_t refusals = 0;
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
    const bool refused = disk().refuses();
    const Slice part(data.data(), full || refused ? data.size() / 2 : data.size());
    bytes().append(part.ToStringView());
    const IOStatus status = target()->Append(part, options, debug);
    if (refused) return refusal();
    return full ? no_space() : status;
  }
  IOStatus Append(const Slice& data, const IOOptions& options, const rocksdb::DataVerificationInfo&,
                  Debug debug) override {
    return Append(data, options, debug);
  }
  IOStatus Truncate(std::uint64_t size, const IOOptions& options, Debug debug) override {
    const auto lock = disk().step();
    if (disk().refuses()) return refusal();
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
    if (disk().refuses()) return refusal();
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
    if (disk_->refuses()) return refusal();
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
    if (disk.refuses()) return refusal();
    IOStatus status = target()->NewWritableFile(path, options, file, debug);
    if (status.ok()) track<AppendedFile>(*file, disk.cache.create(real(path)));
    return status;
  }
  IOStatus ReopenWritableFile(const std::string& path, const FileOptions& options, Writable* file,
                              Debug debug) override {
    const auto lock = disk.step();
    if (disk.refuses()) return refusal();
    IOStatus status = target()->ReopenWritableFile(path, options, file, debug);
    if (status.ok()) track<AppendedFile>(*file, find_or_create(path));
    return status;
  }
  IOStatus NewRandomRWFile(const std::string& path, const FileOptions& options,
                           std::unique_ptr<rocksdb::FSRandomRWFile>* file, Debug debug) override {
    const auto lock = disk.step();
    if (disk.refuses()) return refusal();
    IOStatus status = target()->NewRandomRWFile(path, options, file, debug);
    if (status.ok()) track<OverwrittenFile>(*file, find_or_create(path));
    return status;
  }
  IOStatus NewSequentialFile(const std::string& path, const FileOptions& options,
                             std::unique_ptr<rocksdb::FSSequentialFile>* file,
                             Debug debug) override {
    return disk.refuses() ? no_descriptor()
                          : target()->NewSequentialFile(path, options, file, debug);
  }
  IOStatus NewRandomAccessFile(const std::string& path, const FileOptions& options,
                               std::unique_ptr<rocksdb::FSRandomAccessFile>* file,
                               Debug debug) override {
    return disk.refuses() ? no_descriptor()
                          : target()->NewRandomAccessFile(path, options, file, debug);
  }
  IOStatus NewDirectory(const std::string& path, const IOOptions&,
                        std::unique_ptr<rocksdb::FSDirectory>* folder, Debug) override {
    if (disk.refuses()) return refusal();
    *folder = std::make_unique<Folder>(disk, real(path));
    return IOStatus::OK();
  }

  IOStatus DeleteFile(const std::string& path, const IOOptions& options, Debug debug) override {
    const auto lock = disk.step();
    if (disk.refuses()) return refusal();
    return named(target()->DeleteFile(path, options, debug), {{real(path), nullptr}});
  }
  IOStatus RenameFile(const std::string& from, const std::string& to, const IOOptions& options,
                      Debug debug) override {
    const auto lock = disk.step();
    if (disk.refuses()) return refusal();
    return named(target()->RenameFile(from, to, options, debug),
                 disk.cache.renaming(real(from), real(to)));
  }
  IOStatus LinkFile(const std::string& from, const std::string& to, const IOOptions& options,
                    Debug debug) override {
    const auto lock = disk.step();
    if (disk.refuses()) return refusal();
    return named(target()->LinkFile(from, to, options, debug),
                 {{real(to), disk.cache.find(real(from))}});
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
    const Inode file = disk.cache.find(real(path));
    return file ? file : disk.cache.create(real(path));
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

void FaultyDisk::before_each_step(std::function<void()> observer) {
  const std::lock_guard lock(files_->disk.mutex);
  files_->disk.observer = std::move(observer);
}

void FaultyDisk::refuse(std::size_t after, std::size_t count) {
  const std::lock_guard lock(files_->disk.mutex);
  files_->disk.first_refused = files_->disk.operations + after;
  files_->disk.refusals = count;
}

bool FaultyDisk::stop_refusing() {
  const std::lock_guard lock(files_->disk.mutex);
  files_->disk.refusals = 0;
  return files_->disk.operations > files_->disk.first_refused;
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
