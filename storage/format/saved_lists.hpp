#pragma once

#include "storage/rocks/record_sink.hpp"
#include "storage/rocks/snapshot.hpp"

#include <cairn/catalog.hpp>

#include <map>
#include <set>

// The list options that are saved under names. They are in the family `items`, and change in the
// same commit as the catalogue, because they may name items that must be forgotten.
namespace cairn::storage {

using SavedLists = std::map<std::string, OptionTexts, std::less<>>;

std::optional<OptionTexts> read_saved_list(const Snapshot& snapshot, std::string_view name);
SavedLists read_saved_lists(const Snapshot& snapshot);

/// One commit's changes. Each call returns whether it had an effect.
class SavedListEdits {
 public:
  explicit SavedListEdits(const Snapshot& before) : before_(&before) {}

  bool save(const SavedList& list);
  /// Takes the id out of every list that names it or, given `into`, puts that id in its place.
  bool forget_item(std::string_view item, std::optional<std::string_view> into);

  [[nodiscard]] bool empty() const { return changed_.empty(); }
  void encode_into(RecordSink& sink) const;

 private:
  SavedLists& lists();

  const Snapshot* before_;
  std::optional<SavedLists> lists_;
  std::set<std::string> changed_;
};

}  // namespace cairn::storage
