// Store's calls for accuracy and saved settings.

#include "query/evaluation/evaluate.hpp"
#include "query/store/parts.hpp"
#include "storage/format/settings_record.hpp"
#include "storage/write/writer.hpp"

namespace cairn {

Evaluation Store::evaluate(const EvaluationOptions& options) const {
  const auto net = parts_->net();
  return query::evaluate(net, net.state().settings(), options, parts_->engine.workers());
}

Tuning Store::tune(const TuneOptions& options) {
  // A read-only store is refused before the search, not after it.
  if (options.save) static_cast<void>(parts_->engine.writer());
  Settings saved = settings();
  Tuning tuning = query::tune(parts_->net(), saved, options, parts_->engine.workers());
  if (tuning.lists.improved) saved.lists = tuning.lists.best;
  if (tuning.ratings.improved) saved.ratings = tuning.ratings.best;
  if (options.save && (tuning.lists.improved || tuning.ratings.improved)) save_settings(saved);
  return tuning;
}

Settings Store::settings() const { return parts_->net().state().settings(); }

void Store::save_settings(const Settings& settings) {
  if (settings.lists) query::make_plans(*settings.lists, {query::Question::Kind::list});
  if (settings.ratings) query::make_plans(*settings.ratings, {query::Question::Kind::estimate});
  parts_->engine.writer().write_records(
      [&](storage::RecordSink& sink) { storage::encode_settings(sink, settings); });
}

}  // namespace cairn
