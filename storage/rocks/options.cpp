#include "storage/rocks/options.hpp"

#include "storage/damage.hpp"
#include "storage/folder_names.hpp"
#include "storage/format/merging.hpp"

#include <rocksdb/cache.h>
#include <rocksdb/compaction_filter.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/merge_operator.h>
#include <rocksdb/table.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace cairn::storage {
namespace {

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t mebibyte = 1024 * kibibyte;

// RocksDB calls every failed merge corruption, so this carries the true cause around it.
thread_local bool merge_lacked_memory = false;

class RecordMerger final : public rocksdb::MergeOperator {
 public:
  explicit RecordMerger(Family family) : family_(family) {}

  [[nodiscard]] const char* Name() const override { return "cairn.records"; }

  bool FullMergeV2(const MergeOperationInput& input, MergeOperationOutput* output) const override {
    return merge(input.key, input.existing_value, input.operand_list, true, output->new_value);
  }

  bool PartialMergeMulti(const rocksdb::Slice& key, const std::deque<rocksdb::Slice>& operands,
                         std::string* merged, rocksdb::Logger* /*logger*/) const override {
    return merge(key, nullptr, operands, false, *merged);
  }

 private:
  // No exception may pass through RocksDB; it reports false as corruption.
  template <class Operands>
  bool merge(const rocksdb::Slice& key, const rocksdb::Slice* base, const Operands& operands,
             bool whole, std::string& merged) const noexcept {
    try {
      std::vector<std::string_view> parts;
      if (base != nullptr) parts.push_back(base->ToStringView());
      for (const rocksdb::Slice& operand : operands) parts.push_back(operand.ToStringView());
      merged = merge_records(family_, key.ToStringView(), parts, whole);
      return true;
    } catch (const std::bad_alloc&) {
      merge_lacked_memory = true;
      return false;
    } catch (...) {
      return false;
    }
  }

  Family family_;
};

class EmptyRecordFilter final : public rocksdb::CompactionFilter {
 public:
  explicit EmptyRecordFilter(Family family) : family_(family) {}

  [[nodiscard]] const char* Name() const override { return "cairn.empty"; }
  bool Filter(int /*level*/, const rocksdb::Slice& key, const rocksdb::Slice& value,
              std::string* /*new_value*/, bool* /*value_changed*/) const override {
    return is_empty_record(family_, key.ToStringView(), value.ToStringView());
  }

 private:
  Family family_;
};

class EmptyRecordFilters final : public rocksdb::CompactionFilterFactory {
 public:
  explicit EmptyRecordFilters(Family family) : family_(family) {}

  [[nodiscard]] const char* Name() const override { return "cairn.empty"; }
  std::unique_ptr<rocksdb::CompactionFilter> CreateCompactionFilter(
      const rocksdb::CompactionFilter::Context& /*context*/) override {
    return std::make_unique<EmptyRecordFilter>(family_);
  }

 private:
  Family family_;
};

// RocksDB's own log would add a file on every open, and may quote ids that were since forgotten.
class NoLog final : public rocksdb::Logger {
 public:
  NoLog() : Logger(rocksdb::HEADER_LEVEL) {}
  using Logger::Logv;
  void Logv(const char* /*format*/, va_list /*arguments*/) override {}
};

rocksdb::ColumnFamilyOptions family_options(Family family,
                                            const std::shared_ptr<rocksdb::Cache>& cache) {
  rocksdb::BlockBasedTableOptions table;
  table.format_version = 5;
  table.block_cache = cache;
  table.block_size = family == Family::arcs ? 16 * kibibyte : 4 * kibibyte;
  rocksdb::ColumnFamilyOptions options;
  options.compression = rocksdb::kLZ4Compression;
  // New ids and new retry keys are looked up before they are stored.
  if (family == Family::ids || family == Family::meta) {
    table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
  }
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  options.compaction_filter_factory = std::make_shared<EmptyRecordFilters>(family);
  options.merge_operator = std::make_shared<RecordMerger>(family);
  // Small upper levels, so that a few writes never rewrite a large import.
  options.level_compaction_dynamic_level_bytes = true;
  options.max_bytes_for_level_base = 16 * mebibyte;
  options.target_file_size_base = 16 * mebibyte;
  options.write_buffer_size = 32 * mebibyte;
  options.arena_block_size = 256 * kibibyte;
  options.max_write_buffer_number = 3;
  return options;
}

}  // namespace

rocksdb::DBOptions database_options(rocksdb::Env* env) {
  rocksdb::DBOptions options;
  options.env = env_or_default(env);
  options.info_log = std::make_shared<NoLog>();
  // This stops at the first bad byte and reports success; the sync mark says if that lost anything.
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kPointInTimeRecovery;
  // Without this a reader in another process can find the families disagreeing.
  options.atomic_flush = true;
  options.max_open_files = -1;
  options.max_file_opening_threads = 1;
  // Bounds the replay after a crash, and the operands that a read must merge.
  options.max_total_wal_size = 24 * mebibyte;
  options.allow_fallocate = false;
  options.stats_dump_period_sec = 0;
  options.stats_persist_period_sec = 0;
  return options;
}

std::vector<rocksdb::ColumnFamilyDescriptor> family_descriptors() {
  // Nodes have a cache of their own, so this one mostly serves look-ups of ids.
  const auto cache = rocksdb::NewLRUCache(8 * mebibyte, 2);
  std::vector<rocksdb::ColumnFamilyDescriptor> descriptors;
  descriptors.reserve(family_names.size() + 1);
  for (std::size_t i = 0; i < family_names.size(); ++i) {
    descriptors.emplace_back(std::string(family_names[i]),
                             family_options(static_cast<Family>(i), cache));
  }
  descriptors.emplace_back(rocksdb::kDefaultColumnFamilyName, descriptors.front().options);
  return descriptors;
}

void check(const rocksdb::Status& status, std::string_view doing) {
  if (status.ok()) return;
  if (std::exchange(merge_lacked_memory, false)) throw std::bad_alloc();
  std::string text = with_folder_names(status.ToString());
  // RocksDB keeps only the words of an errno, and wraps some of them in a corruption.
  for (const int cause : {EACCES, EPERM, EMFILE, ENFILE, ENOMEM, ENOSPC, EDQUOT, EROFS}) {
    const std::string words = ": " + std::generic_category().message(cause);
    const std::size_t place = text.find(words);
    if (place == std::string::npos) continue;
    text.resize(place + words.size());
    if (const auto inner = text.find("IO error"); inner != std::string::npos) text.erase(0, inner);
    throw SystemRefusal("cannot " + std::string(doing) + ": " + text);
  }
  if (status.IsCorruption() || status.IsPathNotFound() || status.IsNotFound()) throw_damaged(text);
  throw Error(ErrorKind::io, "cannot " + std::string(doing) + ": " + text);
}

}  // namespace cairn::storage
