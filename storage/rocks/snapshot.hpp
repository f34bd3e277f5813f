#pragma once

#include "storage/format/records.hpp"
#include "storage/rocks/database.hpp"
#include "storage/rocks/overlay.hpp"

#include <functional>

namespace rocksdb {
class Snapshot;
}

namespace cairn::storage {

/// The records as they stood when it was made.
class Snapshot {
 public:
  using Visitor = std::function<void(std::string_view key, std::string_view value)>;
  /// Returns whether to go on.
  using StoppingVisitor = std::function<bool(std::string_view key, std::string_view value)>;

  explicit Snapshot(std::shared_ptr<Database> database,
                    std::shared_ptr<const Overlay> overlay = nullptr);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  Snapshot(Snapshot&&) = delete;
  Snapshot& operator=(Snapshot&&) = delete;
  ~Snapshot();

  [[nodiscard]] const Database& database() const { return *database_; }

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
  /// The same from the first key that is not below `from`, until `visit` returns false.
  void scan_from(Family family, std::string_view prefix, std::string_view from,
                 const StoppingVisitor& visit) const;
  /// Whether any key starts with `prefix`.
  [[nodiscard]] bool holds(Family family, std::string_view prefix) const;
  [[nodiscard]] bool has_overlay() const { return overlay_ != nullptr; }

  // These three read what is on disk, and ignore the overlay.

  void scan_stored(Family family, std::string_view prefix, const Visitor& visit) const;
  /// Visits every record that can be reached from either end, in no order and some perhaps twice.
  /// Returns whether that was all of them.
  bool scan_around_damage(Family family, std::string_view prefix, const Visitor& visit) const;
  void verify_checksums() const;

 private:
  void walk(Family family, std::string_view prefix, std::string_view from, bool backwards,
            const StoppingVisitor& visit) const;

  std::shared_ptr<Database> database_;
  std::shared_ptr<const Overlay> overlay_;
  const rocksdb::Snapshot* snapshot_ = nullptr;
};

}  // namespace cairn::storage
