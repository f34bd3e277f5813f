#pragma once

#include "crn/workers.hpp"
#include "storage/database.hpp"

#include <deque>
#include <mutex>
#include <optional>

namespace cairn::storage {

/// A commit too large for a write batch: its records become table files that join the store at
/// once.
class TableSet {
 public:
  static constexpr std::size_t table_bytes = std::size_t{32} << 20U;

  /// One thread's share. Records of cases must come in key order, and no other part's may fall
  /// between them: they go straight to a file. The rest wait in memory to be sorted.
  class Part final : public RecordSink {
   public:
    explicit Part(TableSet& set) : set_(&set) {}
    void add(Family family, Operation operation, std::string key, std::string value) override;
    void finish();

   private:
    TableSet* set_;
    std::optional<TableWriter> cases_;
    std::array<std::string, family_names.size()> records_;
  };

  explicit TableSet(Database& database);
  TableSet(const TableSet&) = delete;
  TableSet& operator=(const TableSet&) = delete;
  TableSet(TableSet&&) = delete;
  TableSet& operator=(TableSet&&) = delete;
  ~TableSet();

  /// For a table that the caller writes itself.
  TableFile new_file(Family family);
  void commit(const crn::Workers& workers, bool first_ratings);
  /// Removes the files of a commit that a crash cut short.
  static void clear_leftovers(const std::filesystem::path& store);

 private:
  Database* database_;
  std::mutex mutex_;
  std::vector<TableFile> files_;
  std::array<std::deque<std::string>, family_names.size()> waiting_;
};

}  // namespace cairn::storage
