#pragma once

#include "storage/format/records.hpp"
#include "storage/rocks/database.hpp"

#include <functional>

namespace rocksdb {
class Snapshot;
}

namespace cairn::storage {

/// The records as they stood when it was made.
class Snapshot {
 public:
  using Visitor = std::function<void(std::string_view key, std::string_view value)>;

  explicit Snapshot(std::shared_ptr<Database> database);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  Snapshot(Snapshot&&) = delete;
  Snapshot& operator=(Snapshot&&) = delete;
  ~Snapshot();

  bool get(Family family, std::string_view key, std::string& value) const;
  /// Decodes into `record`, which is left alone if the key is absent.
  template <class Record>
  bool read(Family family, std::string_view key, Record& record) const {
    std::string value;
    if (!get(family, key, value)) return false;
    decode(value, record);
    return true;
  }
  /// Visits the keys that start with `prefix`, in order.
  void scan(Family family, std::string_view prefix, const Visitor& visit) const;
  /// Whether any key starts with `prefix`.
  [[nodiscard]] bool holds(Family family, std::string_view prefix) const;
  /// Visits all it can reach from either end, in no order, some perhaps twice. Returns if that is
  /// all.
  bool scan_around_damage(Family family, std::string_view prefix, const Visitor& visit) const;
  void verify_checksums() const;

 private:
  void walk(Family family, std::string_view prefix, bool backwards, const Visitor& visit,
            std::size_t most = SIZE_MAX) const;

  std::shared_ptr<Database> database_;
  const rocksdb::Snapshot* snapshot_ = nullptr;
};

}  // namespace cairn::storage
