#pragma once

#include "crn/workers.hpp"
#include "storage/bulk/spool.hpp"
#include "storage/rocks/record_sink.hpp"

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
  /// between them: they go straight to a file. The rest wait to be sorted, which is quickest if
  /// they come in long runs of rising keys.
  class Part final : public RecordSink {
   public:
    explicit Part(TableSet& set) : set_(&set) {}
    void add(Family family, Operation operation, std::string key, std::string value) override;
    void finish();

   private:
    struct OpenPack {
      std::string records;
      std::string least_key;
      std::string last_key;
    };

    void close_pack(Family family);

    TableSet* set_;
    std::optional<TableWriter> cases_;
    std::array<OpenPack, family_names.size()> packs_;
  };

  explicit TableSet(Database& database, std::size_t memory_bytes = Spool::usual_memory_bytes);
  TableSet(const TableSet&) = delete;
  TableSet& operator=(const TableSet&) = delete;
  TableSet(TableSet&&) = delete;
  TableSet& operator=(TableSet&&) = delete;
  ~TableSet();

  /// On the store's disk, and gone after the commit.
  [[nodiscard]] std::filesystem::path scratch_folder() const;
  /// For a table that the caller writes itself.
  TableFile new_file(Family family);
  void commit(const crn::Workers& workers, bool first_ratings);
  /// Removes the files of a commit that a crash cut short.
  static void clear_leftovers(const std::filesystem::path& store);

 private:
  /// A few waiting records, in key order.
  struct Pack {
    Spool::Piece records;
    std::string least_key;
    std::string last_key;
  };
  /// The keys of one table. An empty `end` is beyond every key.
  struct KeyRange {
    Family family;
    std::string_view first;
    std::string_view end;
  };

  void divide(Family family, std::size_t threads, std::vector<KeyRange>& tables) const;
  void write_table(const KeyRange& range);

  Database* database_;
  std::size_t most_table_bytes_;
  Spool spool_;
  std::mutex mutex_;
  std::vector<TableFile> files_;
  std::array<std::deque<Pack>, family_names.size()> waiting_;
};

}  // namespace cairn::storage
