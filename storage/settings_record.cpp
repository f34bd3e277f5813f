#include "storage/settings_record.hpp"

#include "storage/message.hpp"

#include <schema.capnp.h>

namespace cairn::storage {
namespace {

constexpr std::string_view settings_key = "settings";

std::vector<double> numbers_of(const std::optional<Rule>& rule) {
  if (!rule) return {};
  std::vector<double> numbers{static_cast<double>(rule->preset)};
  for_each_choice(*rule, *rule, [&](const auto& field, const auto&) {
    numbers.push_back(field ? std::min(static_cast<double>(*field), 0x1p53)
                            : std::numeric_limits<double>::quiet_NaN());
  });
  return numbers;
}

// Converting a double to a type that cannot hold it is undefined.
template <class T>
T choice_of(double number) {
  if constexpr (std::is_enum_v<T>) {
    return static_cast<T>(choice_of<std::underlying_type_t<T>>(number));
  } else {
    if (std::is_integral_v<T> &&
        !(number >= 0 && number < std::ldexp(1.0, std::numeric_limits<T>::digits))) {
      throw_damaged("a saved setting is out of range");
    }
    return static_cast<T>(number);
  }
}

std::optional<Rule> rule_of(capnp::List<double>::Reader numbers) {
  if (numbers.size() == 0) return {};
  Rule rule{.preset = choice_of<Preset>(numbers[0])};
  unsigned next = 1;
  for_each_choice(rule, rule, [&]<class T>(std::optional<T>& field, const auto&) {
    if (next < numbers.size() && !std::isnan(numbers[next])) field = choice_of<T>(numbers[next]);
    ++next;
  });
  return rule;
}

}  // namespace

Settings read_settings(const Snapshot& snapshot) {
  Settings settings;
  if (std::string bytes; snapshot.get(Family::meta, settings_key, bytes)) {
    read_message<schema::Settings>(bytes, [&](auto root) {
      settings = {rule_of(root.getLists()), rule_of(root.getRatings())};
    });
  }
  return settings;
}

void encode_settings(RecordSink& sink, const Settings& settings) {
  const std::vector<double> lists = numbers_of(settings.lists);
  const std::vector<double> ratings = numbers_of(settings.ratings);
  sink.add(Family::meta, Operation::put, std::string(settings_key),
           build_message<schema::Settings>(
               (lists.size() + ratings.size()) * sizeof(double), [&](auto root) {
                 root.setLists(kj::arrayPtr(lists.data(), lists.size()));
                 root.setRatings(kj::arrayPtr(ratings.data(), ratings.size()));
               }));
}

}  // namespace cairn::storage
