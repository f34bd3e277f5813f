#include "storage/recovery/sync_mark.hpp"

#include "storage/rocks/options.hpp"

#include <boost/crc.hpp>

namespace cairn::storage {
namespace {

std::string checksum(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return keys::number(crc.checksum());
}

// Far smaller than a sector, so a power cut leaves the old mark or the new one.
std::string sealed(const Ledger& ledger) {
  const std::string bytes = encode(ledger);
  return checksum(bytes) + bytes;
}

}  // namespace

std::optional<Ledger> SyncMark::read(const std::filesystem::path& folder, rocksdb::Env* env) {
  std::string bytes;
  const rocksdb::Status status =
      rocksdb::ReadFileToString(env_or_default(env), folder / file_name, &bytes);
  if (status.IsPathNotFound() || status.IsNotFound()) return {};
  check(status, "read the store");
  if (bytes.size() <= sizeof(Number)) return {};
  const std::string_view record = std::string_view(bytes).substr(sizeof(Number));
  if (!bytes.starts_with(checksum(record))) return {};
  Ledger ledger;
  decode(record, ledger);
  return ledger;
}

SyncMark::SyncMark(const std::filesystem::path& folder, rocksdb::Env* env, const Ledger& ledger) {
  constexpr std::string_view doing = "write to the store";
  env = env_or_default(env);
  const std::string path = folder / file_name;
  if (!env->FileExists(path).ok()) {
    check(rocksdb::WriteStringToFile(env, sealed(ledger), path, true), doing);
  }
  check(env->NewRandomRWFile(path, &file_, {}), doing);
  check(file_->Write(0, sealed(ledger)), doing);
  check(file_->Sync(), doing);
}

SyncMark::~SyncMark() = default;

void SyncMark::advance(const Ledger& ledger) noexcept try {
  file_->Write(0, sealed(ledger)).PermitUncheckedError();
} catch (const std::bad_alloc&) {  // NOLINT(*-empty-catch): the next commit moves it.
}

void SyncMark::sync() { file_->Sync().PermitUncheckedError(); }

}  // namespace cairn::storage
