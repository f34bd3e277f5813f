#include "storage/migration/settings.hpp"

#include "storage/format/message.hpp"
#include "storage/format/settings_record.hpp"
#include "storage/migration/stored_option.hpp"

#include <schema.capnp.h>

#include <cmath>

namespace cairn::storage {
namespace {

std::optional<Rule> rule_of(capnp::List<double>::Reader list) {
  std::vector<double> numbers;
  for (const double number : list) numbers.push_back(number);
  return format1_rule(numbers);
}

}  // namespace

std::optional<Rule> format1_rule(std::span<const double> numbers) {
  if (numbers.empty()) return {};
  Rule rule{.preset = read_option<Preset>(numbers[0])};
  std::size_t next = 1;
  const auto read = [&]<class T>(std::optional<T>& field) {
    if (next < numbers.size() && !std::isnan(numbers[next])) field = read_option<T>(numbers[next]);
    ++next;
  };
  const auto read_all = [&](auto&... fields) { (read(fields), ...); };
  read_all(rule.method, rule.similarity, rule.k, rule.center, rule.idf, rule.shrink, rule.amplify,
           rule.significance, rule.negative, rule.vote, rule.clip, rule.blend, rule.dimensions,
           rule.fill, rule.reduce, rule.covariance, rule.project, rule.damping, rule.sharpness,
           rule.novelty, rule.refit, rule.ridge, rule.half_life);
  return rule;
}

void migrate_settings(const State& old, RecordSink& sink) {
  std::string bytes;
  if (!old.snapshot.get(Family::meta, keys::settings, bytes)) return;
  Settings settings;
  read_message<schema::Settings>(bytes, [&](auto root) {
    settings = {rule_of(root.getFormat1Lists()), rule_of(root.getFormat1Ratings())};
  });
  // A record with neither is empty or already in format 2, and is right as it is.
  if (settings.lists || settings.ratings) encode_settings(sink, settings);
}

}  // namespace cairn::storage
