#include "storage/migration/migration.hpp"

#include "storage/bulk/table_set.hpp"
#include "storage/format/merging.hpp"
#include "storage/recovery/opening.hpp"
#include "storage/write/delta.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>

namespace cairn::storage {
namespace {

using Records = std::map<std::string, std::optional<std::string>, std::less<>>;

// Whether the step may write a key that starts with `prefix`.
bool reaches(const MigrationStep& step, Family family, std::string_view prefix) {
  return family == step.family && std::ranges::any_of(step.prefixes, [&](std::string_view own) {
           return own.starts_with(prefix) || prefix.starts_with(own);
         });
}

class MemorySink final : public RecordSink {
 public:
  explicit MemorySink(const MigrationStep& step) : step_(&step) {}

  void add(Family family, Operation operation, std::string key, std::string value) override {
    if (!reaches(*step_, family, key)) {
      throw std::logic_error("a migration step wrote a key that it does not declare");
    }
    if (operation == Operation::merge) {
      operands_[std::move(key)].push_back(std::move(value));
    } else if (operation == Operation::put) {
      records_[std::move(key)] = std::move(value);
    } else {
      records_[std::move(key)].reset();
    }
  }

  Records finish(const Snapshot& old) {
    for (; !operands_.empty(); operands_.erase(operands_.begin())) {
      const auto& [key, operands] = *operands_.begin();
      std::vector<std::string_view> parts(operands.begin(), operands.end());
      std::string stored;
      if (old.get(step_->family, key, stored)) parts.insert(parts.begin(), stored);
      records_[key] = merge_records(step_->family, key, parts, true);
    }
    return std::move(records_);
  }

 private:
  const MigrationStep* step_;
  Records records_;
  std::map<std::string, std::vector<std::string>> operands_;
};

class MigrationOverlay final : public Overlay {
 public:
  MigrationOverlay(std::shared_ptr<const State> old, std::span<const MigrationStep> steps)
      : old_(std::move(old)), steps_(steps), results_(steps.size()) {}

  [[nodiscard]] const Record* seek(Family family, std::string_view prefix,
                                   std::string_view from) const override {
    const Record* first = nullptr;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      if (!reaches(steps_[i], family, prefix)) continue;
      const Records& records = records_of(i);
      const auto found = records.lower_bound(std::max(prefix, from));
      if (found == records.end() || !found->first.starts_with(prefix)) continue;
      if (first == nullptr || found->first < first->first) first = &*found;
    }
    return first;
  }

 private:
  struct Result {
    std::mutex mutex;
    std::optional<Records> records;
  };

  const Records& records_of(std::size_t step) const {
    Result& result = results_[step];
    const std::lock_guard lock(result.mutex);
    if (!result.records) {
      MemorySink sink(steps_[step]);
      steps_[step].write(*old_, sink);
      result.records = sink.finish(old_->snapshot);
    }
    return *result.records;
  }

  std::shared_ptr<const State> old_;
  std::span<const MigrationStep> steps_;
  mutable std::deque<Result> results_;
};

}  // namespace

void migrate(Database& database, const State& old, const crn::Workers& workers) {
  TableSet tables(database);
  TableSet::Part records(tables);
  for (const MigrationStep& step : migration_steps()) step.write(old, records);
  encode_header(records, old.scale);
  Ledger ledger = old.ledger;
  encode_commit(records, ledger);
  records.finish();
  tables.commit(workers, false);
}

std::shared_ptr<const Overlay> migration_overlay(std::shared_ptr<const State> old,
                                                 std::span<const MigrationStep> steps) {
  return std::make_shared<MigrationOverlay>(std::move(old), steps);
}

}  // namespace cairn::storage
