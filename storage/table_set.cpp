#include "storage/table_set.hpp"

#include "storage/merging.hpp"

#include <cairn/error.hpp>

#include <algorithm>
#include <cstring>

namespace cairn::storage {
namespace {

constexpr std::string_view scratch_folder = "incoming";

constexpr std::size_t least_table_bytes = std::size_t{1} << 20U;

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

std::vector<Waiting> in_key_order(const std::deque<std::string>& packs) {
  std::vector<Waiting> records;
  for (const std::string& pack : packs) {
    for (const char* next = pack.data(); next != pack.data() + pack.size();) {
      Waiting& record = records.emplace_back(0, next);
      std::array<unsigned char, sizeof(std::uint64_t)> prefix{};
      std::ranges::copy(record.key().substr(0, prefix.size()), prefix.begin());
      record.key_prefix = boost::endian::load_big_u64(prefix.data());
      next = record.value().end();
    }
  }
  std::ranges::stable_sort(records, [](const Waiting& a, const Waiting& b) {
    return a.key_prefix != b.key_prefix ? a.key_prefix < b.key_prefix : a.key() < b.key();
  });
  return records;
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
      table.add(operation, records[i].key(), merge_records(family, parts, false));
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
  const Head head{static_cast<std::uint32_t>(value.size()), static_cast<std::uint16_t>(key.size()),
                  operation};
  records_[static_cast<std::size_t>(family)]
      .append(reinterpret_cast<const char*>(&head), sizeof(head))
      .append(key)
      .append(value);
}

void TableSet::Part::finish() {
  if (cases_) cases_->finish();
  for (std::string& pack : records_) pack.shrink_to_fit();
  const std::lock_guard lock(set_->mutex_);
  for (std::size_t family = 0; family < records_.size(); ++family) {
    set_->waiting_[family].push_back(std::move(records_[family]));
  }
}

TableSet::TableSet(Database& database) : database_(&database) {
  std::error_code failure;
  std::filesystem::create_directory(database.folder() / scratch_folder, failure);
  if (failure)
    throw Error(ErrorKind::io, "cannot write in the store's folder: " + failure.message());
}

TableSet::~TableSet() { clear_leftovers(database_->folder()); }

void TableSet::clear_leftovers(const std::filesystem::path& store) {
  std::error_code ignored;  // The next writer tries again.
  std::filesystem::remove_all(store / scratch_folder, ignored);
}

TableFile TableSet::new_file(Family family) {
  const std::lock_guard lock(mutex_);
  const std::string name = std::to_string(files_.size()) + ".sst";
  return files_.emplace_back(family, database_->folder() / scratch_folder / name);
}

void TableSet::commit(const crn::Workers& workers, bool first_ratings) {
  std::array<std::vector<Waiting>, family_names.size()> sorted;
  workers.for_each(sorted.size(), [&](std::size_t i) { sorted[i] = in_key_order(waiting_[i]); });

  std::vector<std::pair<Family, std::span<const Waiting>>> tables;
  for (std::size_t family = 0; family < sorted.size(); ++family) {
    const std::span<const Waiting> records = sorted[family];
    std::size_t total = 0;
    for (const std::string& pack : waiting_[family]) total += pack.size();
    const std::size_t share = std::clamp(total / workers.threads(), least_table_bytes, table_bytes);
    for (std::size_t first = 0, end = 0; first < records.size(); first = end) {
      for (std::size_t bytes = 0;
           end < records.size() && (bytes < share || records[end].key() == records[end - 1].key());
           ++end) {
        bytes += records[end].value().size();
      }
      tables.emplace_back(static_cast<Family>(family), records.subspan(first, end - first));
    }
  }
  workers.for_each(tables.size(), [&](std::size_t i) {
    TableWriter table(*database_, new_file(tables[i].first));
    write_records(table, tables[i].first, tables[i].second);
  });
  database_->ingest(files_, first_ratings);
}

}  // namespace cairn::storage
