#include "storage/rocks/manifest.hpp"

#include <rocksdb/env.h>
#include <rocksdb/file_system.h>
#include <boost/crc.hpp>
#include <boost/endian/conversion.hpp>

#include <bit>
#include <filesystem>

namespace cairn::storage {
namespace {

using rocksdb::IOStatus;

// RocksDB's log format: blocks of records, each a masked CRC-32C, a length, a type and the data.
std::size_t sound_length(std::string_view log) {
  constexpr std::size_t block = 32'768;
  constexpr std::size_t head = 7;
  for (std::size_t end = 0;;) {
    const std::size_t room = block - (end % block);
    const std::size_t start = room < head ? end + room : end;
    if (start + head > log.size()) return end;
    const auto* const record = reinterpret_cast<const unsigned char*>(log.data() + start);
    const std::size_t length = boost::endian::load_little_u16(record + 4);
    if (start + head + length > log.size()) return end;
    boost::crc_optimal<32, 0x1EDC6F41, 0xFFFFFFFF, 0xFFFFFFFF, true, true> crc;
    crc.process_bytes(record + head - 1, length + 1);
    const std::uint32_t masked = std::rotr(std::uint32_t{crc.checksum()}, 15) + 0xA282EAD8U;
    if (masked != boost::endian::load_little_u32(record)) return end;
    end = start + head + length;
  }
}

class ShortenedFile final : public rocksdb::FSSequentialFileOwnerWrapper {
 public:
  ShortenedFile(std::unique_ptr<rocksdb::FSSequentialFile> file, std::size_t length)
      : FSSequentialFileOwnerWrapper(std::move(file)), left_(length) {}

  IOStatus Read(std::size_t count, const rocksdb::IOOptions& options, rocksdb::Slice* result,
                char* scratch, rocksdb::IODebugContext* debug) override {
    IOStatus status = target()->Read(std::min(count, left_), options, result, scratch, debug);
    left_ -= result->size();
    return status;
  }

 private:
  std::size_t left_;
};

class SoundManifests final : public rocksdb::FileSystemWrapper {
 public:
  using FileSystemWrapper::FileSystemWrapper;

  [[nodiscard]] const char* Name() const override { return "cairn.manifests"; }

  IOStatus NewSequentialFile(const std::string& path, const rocksdb::FileOptions& options,
                             std::unique_ptr<rocksdb::FSSequentialFile>* file,
                             rocksdb::IODebugContext* debug) override {
    IOStatus status = target()->NewSequentialFile(path, options, file, debug);
    if (!status.ok() || !std::filesystem::path(path).filename().string().starts_with("MANIFEST-")) {
      return status;
    }
    std::string bytes;
    status = rocksdb::ReadFileToString(target(), path, &bytes);
    *file = std::make_unique<ShortenedFile>(std::move(*file), sound_length(bytes));
    return status;
  }
};

}  // namespace

std::unique_ptr<rocksdb::Env> without_torn_manifest(rocksdb::Env& env) {
  return rocksdb::NewCompositeEnv(std::make_shared<SoundManifests>(env.GetFileSystem()));
}

}  // namespace cairn::storage
