#include "storage/bulk/table_set.hpp"

#include "storage/format/merging.hpp"

#include <cairn/error.hpp>

#include <algorithm>
#include <cstring>

namespace cairn::storage {
namespace {

constexpr std::string_view scratch_name = "incoming";

constexpr std::size_t least_table_bytes = std::size_t{1} << 20U;
// A table reads every pack that reaches into its keys, so small ones waste little.
constexpr std::size_t pack_bytes = std::size_t{16} << 10U;

constexpr std::size_t index_of(Family family) { return static_cast<std::size_t>(family); }

// Waiting records are packed end to end: this, the key, then the value.
struct Head {
  std::uint32_t value_size;
  std::uint16_t key_size;
  Operation operation;
};

struct Waiting {
  [[nodiscard]] Head head() const {
    Head head{};
    std::memcpy(&head, start, sizeof(head));
    return head;
  }
  [[nodiscard]] std::string_view key() const { return {start + sizeof(Head), head().key_size}; }
  [[nodiscard]] std::string_view value() const { return {key().end(), head().value_size}; }

  std::uint64_t key_prefix;
  const char* start;
};

Waiting waiting_at(const char* start) {
  Waiting record{0, start};
  std::array<unsigned char, sizeof(std::uint64_t)> prefix{};
  std::ranges::copy(record.key().substr(0, prefix.size()), prefix.begin());
  record.key_prefix = boost::endian::load_big_u64(prefix.data());
  return record;
}

// A table holds a key once, so what several parts made for one key is merged here.
void write_records(TableWriter& table, Family family, std::span<const Waiting> records) {
  std::vector<std::string_view> parts;
  for (std::size_t i = 0; i < records.size(); ++i) {
    parts.push_back(records[i].value());
    if (i + 1 < records.size() && records[i + 1].key() == records[i].key()) continue;
    const Operation operation = records[i].head().operation;
    if (parts.size() == 1) {
      table.add(operation, records[i].key(), parts.front());
    } else {
      table.add(operation, records[i].key(), merge_records(family, records[i].key(), parts, false));
    }
    parts.clear();
  }
  table.finish();
}

}  // namespace

void TableSet::Part::add(Family family, Operation operation, std::string key, std::string value) {
  if (family == Family::cases) {
    if (!cases_) cases_.emplace(*set_->database_, set_->new_file(family));
    cases_->add(operation, key, value);
    return;
  }
  OpenPack& pack = packs_[index_of(family)];
  if (pack.records.size() >= pack_bytes || key < pack.last_key) close_pack(family);
  if (pack.records.empty()) pack.least_key = key;
  const Head head{static_cast<std::uint32_t>(value.size()), static_cast<std::uint16_t>(key.size()),
                  operation};
  pack.records.append(reinterpret_cast<const char*>(&head), sizeof(head)).append(key).append(value);
  pack.last_key = std::move(key);
}

void TableSet::Part::close_pack(Family family) {
  OpenPack& open = packs_[index_of(family)];
  if (open.records.empty()) return;
  Pack pack{set_->spool_.keep(open.records), open.least_key, open.last_key};
  open.records.clear();
  const std::lock_guard lock(set_->mutex_);
  set_->waiting_[index_of(family)].push_back(std::move(pack));
}

void TableSet::Part::finish() {
  if (cases_) cases_->finish();
  for (std::size_t index = 0; index < packs_.size(); ++index)
    close_pack(static_cast<Family>(index));
}

TableSet::TableSet(Database& database, std::size_t memory_bytes)
    : database_(&database),
      most_table_bytes_(std::min(table_bytes, memory_bytes)),
      spool_(scratch_folder(), memory_bytes) {
  std::error_code failure;
  std::filesystem::create_directory(scratch_folder(), failure);
  if (failure)
    throw Error(ErrorKind::io, "cannot write in the store's folder: " + failure.message());
}

std::filesystem::path TableSet::scratch_folder() const {
  return database_->folder() / scratch_name;
}

TableSet::~TableSet() { clear_leftovers(database_->folder()); }

void TableSet::clear_leftovers(const std::filesystem::path& store) {
  std::error_code ignored;  // The next writer tries again.
  std::filesystem::remove_all(store / scratch_name, ignored);
}

TableFile TableSet::new_file(Family family) {
  const std::lock_guard lock(mutex_);
  const std::string name = std::to_string(files_.size()) + ".sst";
  return files_.emplace_back(family, scratch_folder() / name);
}

// Each range begins at a key that some record has, so no table is empty.
void TableSet::divide(Family family, std::size_t threads, std::vector<KeyRange>& tables) const {
  std::vector<std::pair<std::string_view, std::size_t>> starts;
  std::size_t total = 0;
  for (const Pack& pack : waiting_[index_of(family)]) {
    starts.emplace_back(pack.least_key, pack.records.size);
    total += pack.records.size;
  }
  if (starts.empty()) return;
  std::ranges::sort(starts);
  const std::size_t enough =
      std::min(std::max(total / threads, least_table_bytes), most_table_bytes_);
  tables.push_back({family, starts.front().first, {}});
  std::size_t bytes = 0;
  for (const auto& [key, size] : starts) {
    if (bytes >= enough && key != tables.back().first) {
      tables.back().end = key;
      tables.push_back({family, key, {}});
      bytes = 0;
    }
    bytes += size;
  }
}

void TableSet::write_table(const KeyRange& range) {
  const auto before_end = [&](std::string_view key) {
    return range.end.empty() || key < range.end;
  };
  std::deque<std::string> buffers;
  std::vector<Waiting> records;
  for (const Pack& pack : waiting_[index_of(range.family)]) {
    if (pack.last_key < range.first || !before_end(pack.least_key)) continue;
    const std::string_view bytes = spool_.read(pack.records, buffers.emplace_back());
    for (const char* next = bytes.data(); next != bytes.data() + bytes.size();) {
      const Waiting record = waiting_at(next);
      if (record.key() >= range.first && before_end(record.key())) records.push_back(record);
      next = record.value().data() + record.value().size();
    }
  }
  std::ranges::stable_sort(records, [](const Waiting& a, const Waiting& b) {
    return a.key_prefix != b.key_prefix ? a.key_prefix < b.key_prefix : a.key() < b.key();
  });
  TableWriter table(*database_, new_file(range.family));
  write_records(table, range.family, records);
}

void TableSet::commit(const crn::Workers& workers, bool first_ratings) {
  std::vector<KeyRange> tables;
  for (std::size_t index = 0; index < waiting_.size(); ++index) {
    divide(static_cast<Family>(index), workers.threads(), tables);
  }
  workers.for_each(tables.size(), [&](std::size_t i) { write_table(tables[i]); });
  database_->ingest(files_, first_ratings);
}

}  // namespace cairn::storage
