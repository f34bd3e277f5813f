#include "storage/format/settings_record.hpp"

#include "storage/damage.hpp"
#include "storage/format/message.hpp"

#include <cairn/options.hpp>

#include <schema.capnp.h>

namespace cairn::storage {
namespace {

using SavedOptions = capnp::List<schema::Settings::Option>;

Rule rule_of(SavedOptions::Reader saved) {
  Rule rule;
  for (const auto entry : saved) {
    const std::string name = entry.getName();
    const auto* const option = options::find(options::rule_options(), name);
    if (option == nullptr) throw_damaged("its saved settings hold an unknown option");
    try {
      option->set(rule, entry.getValue().cStr());
    } catch (const Error&) {
      throw_damaged("its saved setting for " + name + " is out of range");
    }
  }
  return rule;
}

/// `allocate(count)` makes the list in the message.
void write_rule(Rule rule, const auto& allocate) {
  // Each query says for itself whether it wants an explanation.
  rule.explain = rule.name_users = false;
  std::vector<std::pair<std::string, std::string>> values;
  for (const auto& option : options::rule_options()) {
    if (const auto texts = option.get(rule)) values.emplace_back(option.name, texts->front());
  }
  SavedOptions::Builder saved = allocate(static_cast<unsigned>(values.size()));
  for (unsigned at = 0; at < values.size(); ++at) {
    saved[at].setName(values[at].first);
    saved[at].setValue(values[at].second);
  }
}

}  // namespace

Settings read_settings(const Snapshot& snapshot) {
  Settings settings;
  if (std::string bytes; snapshot.get(Family::meta, keys::settings, bytes)) {
    read_message<schema::Settings>(bytes, [&](auto root) {
      if (root.hasLists()) settings.lists = rule_of(root.getLists());
      if (root.hasRatings()) settings.ratings = rule_of(root.getRatings());
      if (root.hasNext()) settings.next = rule_of(root.getNext());
    });
  }
  return settings;
}

void encode_settings(RecordSink& sink, const Settings& settings) {
  // Room for three rules, each with two pointers, a name and a value for every option.
  const std::size_t most_bytes = 3 * options::rule_options().size() * 96;
  const auto fill = [&](auto root) {
    if (settings.lists) write_rule(*settings.lists, [&](auto n) { return root.initLists(n); });
    if (settings.next) write_rule(*settings.next, [&](auto n) { return root.initNext(n); });
    if (settings.ratings) {
      write_rule(*settings.ratings, [&](auto n) { return root.initRatings(n); });
    }
  };
  sink.add(Family::meta, Operation::put, std::string(keys::settings),
           build_message<schema::Settings>(most_bytes, fill));
}

}  // namespace cairn::storage
