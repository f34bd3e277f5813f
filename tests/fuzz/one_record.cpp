// Linked in place of storage/rocks/snapshot.cpp.

#include "tests/fuzz/one_record.hpp"

namespace cairn {
namespace {

std::optional<std::string_view> held;

}  // namespace

const storage::Snapshot& fuzz::holding(std::optional<std::string_view> record) {
  static const storage::Snapshot snapshot(nullptr);
  held = record;
  return snapshot;
}

namespace storage {

Snapshot::Snapshot(std::shared_ptr<Database> database, std::shared_ptr<const Overlay> overlay)
    : database_(std::move(database)), overlay_(std::move(overlay)) {}
Snapshot::~Snapshot() = default;

bool Snapshot::get(Family /*family*/, std::string_view /*key*/, std::string& value) const {
  if (held) value = *held;
  return held.has_value();
}

void Snapshot::scan(Family /*family*/, std::string_view prefix, const Visitor& visit) const {
  if (held) visit(prefix, *held);
}

void Snapshot::scan_from(Family /*family*/, std::string_view prefix, std::string_view /*from*/,
                         const StoppingVisitor& visit) const {
  if (held) visit(prefix, *held);
}

bool Snapshot::holds(Family /*family*/, std::string_view /*prefix*/) const {
  return held.has_value();
}

}  // namespace storage
}  // namespace cairn
