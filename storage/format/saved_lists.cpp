#include "storage/format/saved_lists.hpp"

#include "storage/format/message.hpp"

#include <schema.capnp.h>

#include <algorithm>

namespace cairn::storage {
namespace {

constexpr std::string_view prefix = "s";

std::string key_of(std::string_view name) { return std::string(prefix).append(name); }

std::string encode_options(const OptionTexts& options) {
  constexpr std::size_t overhead = 3 * sizeof(capnp::word);
  std::size_t bytes = 0;
  for (const auto& [name, texts] : options) {
    bytes += name.size() + (2 * overhead);
    for (const std::string& text : texts) bytes += text.size() + overhead;
  }
  return build_message<schema::SavedList>(bytes, [&](auto root) {
    auto stored = root.initOptions(list_size(options.size()));
    for (unsigned i = 0; const auto& [name, texts] : options) {
      auto option = stored[i++];
      option.setName(as_data(name));
      auto values = option.initValues(list_size(texts.size()));
      for (unsigned j = 0; j < values.size(); ++j) values.set(j, as_data(texts[j]));
    }
  });
}

OptionTexts decode_options(std::string_view bytes) {
  OptionTexts options;
  read_message<schema::SavedList>(bytes, [&](auto root) {
    for (const auto option : root.getOptions()) {
      std::vector<std::string>& texts = options[as_string(option.getName())];
      for (const auto value : option.getValues()) texts.push_back(as_string(value));
    }
  });
  return options;
}

}  // namespace

std::optional<OptionTexts> read_saved_list(const Snapshot& snapshot, std::string_view name) {
  std::string bytes;
  if (!snapshot.get(Family::items, key_of(name), bytes)) return {};
  return decode_options(bytes);
}

SavedLists read_saved_lists(const Snapshot& snapshot) {
  SavedLists lists;
  snapshot.scan(Family::items, prefix, [&](std::string_view key, std::string_view bytes) {
    lists.emplace(key.substr(prefix.size()), decode_options(bytes));
  });
  return lists;
}

SavedLists& SavedListEdits::lists() {
  if (!lists_) lists_ = read_saved_lists(*before_);
  return *lists_;
}

bool SavedListEdits::save(const SavedList& list) {
  const auto old = lists().find(list.name);
  if (old == lists().end() ? !list.options : list.options == old->second) return false;
  if (list.options) {
    lists()[list.name] = *list.options;
  } else {
    lists().erase(old);
  }
  changed_.insert(list.name);
  return true;
}

bool SavedListEdits::forget_item(std::string_view item, std::optional<std::string_view> into) {
  bool was_named = false;
  for (auto& [name, options] : lists()) {
    for (auto& [option, ids] : options) {
      const bool holds_ids = option == "pin" || option == "exclude" || option == "only";
      if (!holds_ids || std::ranges::find(ids, item) == ids.end()) continue;
      if (into) {
        std::ranges::replace(ids, item, *into);
      } else {
        std::erase(ids, item);
      }
      changed_.insert(name);
      was_named = true;
    }
  }
  return was_named;
}

void SavedListEdits::encode_into(RecordSink& sink) const {
  for (const std::string& name : changed_) {
    if (const auto list = lists_->find(name); list == lists_->end()) {
      sink.add(Family::items, Operation::erase, key_of(name), {});
    } else {
      sink.add(Family::items, Operation::put, key_of(name), encode_options(list->second));
    }
  }
}

}  // namespace cairn::storage
