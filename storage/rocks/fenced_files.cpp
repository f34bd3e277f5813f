#include "storage/rocks/fenced_files.hpp"

namespace cairn::storage {

using rocksdb::IOOptions;
using rocksdb::IOStatus;

/// A log or a manifest: a file whose last record decides whether a write happened.
struct FencedFiles::Journal {
  bool roll_back() {
    const std::lock_guard lock(mutex);
    if (appended == kept) return true;
    if (!file->Truncate(kept, {}, nullptr).ok() || !file->Sync({}, nullptr).ok()) return false;
    appended = kept;
    return true;
  }

  std::mutex mutex;
  Writable file;  // It stays open, so that rolling back needs no new descriptor.
  std::uint64_t appended = 0;
  std::uint64_t kept = 0;  // What was acknowledged of a log, or synced of a manifest.
};

class FencedFiles::JournalFile final : public rocksdb::FSWritableFileWrapper {
 public:
  JournalFile(FencedFiles& files, std::shared_ptr<Journal> journal, bool is_log)
      : FSWritableFileWrapper(journal->file.get()),
        files_(&files),
        journal_(std::move(journal)),
        is_log_(is_log) {}

  IOStatus Append(const rocksdb::Slice& data, const IOOptions& options, Debug debug) override {
    return change([&] {
      journal_->appended += data.size();
      return target()->Append(data, options, debug);
    });
  }
  IOStatus Append(const rocksdb::Slice& data, const IOOptions& options,
                  const rocksdb::DataVerificationInfo& /*checksum*/, Debug debug) override {
    return Append(data, options, debug);
  }
  IOStatus Sync(const IOOptions& options, Debug debug) override {
    return change([&] {
      IOStatus status = target()->Sync(options, debug);
      if (status.ok() && !is_log_) journal_->kept = journal_->appended;
      return status;
    });
  }
  IOStatus Close(const IOOptions& /*options*/, Debug /*debug*/) override { return IOStatus::OK(); }

 private:
  // RocksDB is not told that its log failed, since it asserts that it never touches such a log
  // again, and then does. The writer asks status() instead.
  template <class Operation>
  IOStatus change(const Operation& operation) {
    const std::lock_guard lock(journal_->mutex);
    IOStatus status = files_->status();
    if (status.ok()) status = operation();
    if (!status.ok()) files_->fence(status);
    return is_log_ ? IOStatus::OK() : status;
  }

  FencedFiles* files_;
  std::shared_ptr<Journal> journal_;
  bool is_log_;
};

void FencedFiles::fence(const IOStatus& cause) {
  const std::lock_guard lock(mutex_);
  if (!fenced_) cause_ = cause;
  fenced_ = true;
}

IOStatus FencedFiles::status() const { return fenced_ ? cause_ : IOStatus::OK(); }

IOStatus FencedFiles::acknowledge() {
  std::unique_lock lock(mutex_);
  const auto log = log_;
  lock.unlock();
  if (!log) return status();
  const std::lock_guard writing(log->mutex);
  if (fenced_) return cause_;
  log->kept = log->appended;
  return IOStatus::OK();
}

bool FencedFiles::roll_back() {
  std::unique_lock lock(mutex_);
  const auto log = log_;
  const auto manifest = manifest_;
  lock.unlock();
  const bool log_is_clean = !log || log->roll_back();
  return (!manifest || manifest->roll_back()) && log_is_clean;
}

IOStatus FencedFiles::NewWritableFile(const std::string& path, const rocksdb::FileOptions& options,
                                      Writable* file, Debug debug) {
  if (fenced_) return cause_;
  IOStatus status = target()->NewWritableFile(path, options, file, debug);
  const std::string_view name = std::string_view(path).substr(path.rfind('/') + 1);
  const bool is_log = name.ends_with(".log");
  if (!status.ok() || !(is_log || name.starts_with("MANIFEST-"))) return status;
  auto journal = std::make_shared<Journal>();
  journal->file = std::move(*file);
  *file = std::make_unique<JournalFile>(*this, journal, is_log);
  const std::lock_guard lock(mutex_);
  // If it was fenced meanwhile, the older file may still have to be rolled back.
  if (!fenced_) (is_log ? log_ : manifest_) = std::move(journal);
  return status;
}

IOStatus FencedFiles::ReopenWritableFile(const std::string& path,
                                         const rocksdb::FileOptions& options, Writable* file,
                                         Debug debug) {
  return fenced_ ? cause_ : target()->ReopenWritableFile(path, options, file, debug);
}

IOStatus FencedFiles::DeleteFile(const std::string& path, const IOOptions& options, Debug debug) {
  return fenced_ ? cause_ : target()->DeleteFile(path, options, debug);
}

IOStatus FencedFiles::RenameFile(const std::string& from, const std::string& to,
                                 const IOOptions& options, Debug debug) {
  return fenced_ ? cause_ : target()->RenameFile(from, to, options, debug);
}

IOStatus FencedFiles::LinkFile(const std::string& from, const std::string& to,
                               const IOOptions& options, Debug debug) {
  return fenced_ ? cause_ : target()->LinkFile(from, to, options, debug);
}

IOStatus FencedFiles::LockFile(const std::string& /*path*/, const IOOptions& /*options*/,
                               rocksdb::FileLock** lock, Debug /*debug*/) {
  *lock = nullptr;
  return IOStatus::OK();
}

IOStatus FencedFiles::UnlockFile(rocksdb::FileLock* /*lock*/, const IOOptions& /*options*/,
                                 Debug /*debug*/) {
  return IOStatus::OK();
}

}  // namespace cairn::storage
