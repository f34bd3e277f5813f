#include "storage/format/settings_record.hpp"

#include "storage/format/message.hpp"
#include "storage/format/stored_option.hpp"

#include <schema.capnp.h>

namespace cairn::storage {
namespace {

std::vector<double> numbers_of(const std::optional<Rule>& rule) {
  if (!rule) return {};
  std::vector<double> numbers{stored_option(rule->preset)};
  for_each_choice(*rule, *rule, [&](const auto& field, const auto&) {
    numbers.push_back(field ? stored_option(*field) : std::numeric_limits<double>::quiet_NaN());
  });
  return numbers;
}

std::optional<Rule> rule_of(capnp::List<double>::Reader numbers) {
  if (numbers.size() == 0) return {};
  Rule rule{.preset = read_option<Preset>(numbers[0])};
  unsigned next = 1;
  for_each_choice(rule, rule, [&]<class T>(std::optional<T>& field, const auto&) {
    if (next < numbers.size() && !std::isnan(numbers[next])) field = read_option<T>(numbers[next]);
    ++next;
  });
  return rule;
}

}  // namespace

Settings read_settings(const Snapshot& snapshot) {
  Settings settings;
  if (std::string bytes; snapshot.get(Family::meta, keys::settings, bytes)) {
    read_message<schema::Settings>(bytes, [&](auto root) {
      settings = {rule_of(root.getLists()), rule_of(root.getRatings())};
    });
  }
  return settings;
}

void encode_settings(RecordSink& sink, const Settings& settings) {
  const std::vector<double> lists = numbers_of(settings.lists);
  const std::vector<double> ratings = numbers_of(settings.ratings);
  sink.add(Family::meta, Operation::put, std::string(keys::settings),
           build_message<schema::Settings>(
               (lists.size() + ratings.size()) * sizeof(double), [&](auto root) {
                 root.setLists(kj::arrayPtr(lists.data(), lists.size()));
                 root.setRatings(kj::arrayPtr(ratings.data(), ratings.size()));
               }));
}

}  // namespace cairn::storage
