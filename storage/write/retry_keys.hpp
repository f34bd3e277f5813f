#pragma once

#include "storage/format/receipt.hpp"
#include "storage/rocks/record_sink.hpp"
#include "storage/rocks/snapshot.hpp"

#include <map>

namespace cairn::storage {

class StagedRatings;

/// Identifies a write that carries a retry key.
///
/// Neither the key nor the contents are stored, since both may name somebody who is later
/// forgotten. The hash of the contents is salted with the key, so without the key it cannot even
/// confirm a guess.
struct KeyedWrite {
  static KeyedWrite of(const Batch& batch);
  static KeyedWrite of(const StagedRatings& ratings);

  std::string key_hash;
  std::string contents_hash;
};

/// The store's retry keys, with the changes that one commit makes to them.
class RetryKeys {
 public:
  RetryKeys(const Snapshot& snapshot, Time now, std::uint64_t most_keys = max_retry_keys)
      : snapshot_(&snapshot), now_(now), most_keys_(most_keys) {}

  /// The result of the first write with this key. Throws if that one had other contents.
  [[nodiscard]] std::optional<std::vector<std::uint64_t>> find(const KeyedWrite& write) const;
  /// Also drops a few of the oldest keys if they are due, so that expiry keeps up with arrival.
  void remember(const KeyedWrite& write, std::vector<std::uint64_t> result);
  /// Drops up to `most` keys that have expired or are over the limit, oldest first.
  void drop_oldest(std::size_t most);

  [[nodiscard]] bool changed() const { return !changes_.empty(); }
  void encode_into(RecordSink& sink) const;

 private:
  [[nodiscard]] std::optional<std::string> get(const std::string& key) const;
  template <class Record>
  [[nodiscard]] std::optional<Record> read(const std::string& key) const;
  [[nodiscard]] std::uint64_t counter(std::string_view key) const;
  [[nodiscard]] bool has_expired(const Receipt& receipt) const;

  const Snapshot* snapshot_;
  Time now_;
  std::uint64_t most_keys_;
  std::map<std::string, std::optional<std::string>> changes_;  // No value erases the record.
};

}  // namespace cairn::storage
