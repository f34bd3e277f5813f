// Store's calls for accuracy and saved settings.

#include "query/evaluation/evaluate.hpp"
#include "query/store/parts.hpp"
#include "storage/format/settings_record.hpp"
#include "storage/write/writer.hpp"

namespace cairn {

using Kind = query::Question::Kind;
namespace {

// A rule that someone saved during the search stays, since the winner never met it.
void replace_if_improved(std::optional<Rule>& saved, const std::optional<Rule>& compared_with,
                         Tuning::Outcome& outcome, std::vector<std::string>& notes) {
  if (outcome.improved && saved != compared_with) {
    outcome.improved = false;
    notes.emplace_back("a rule that was saved during the search was kept in place of the winner");
  }
  if (outcome.improved) saved = outcome.best;
}

}  // namespace

Evaluation Store::evaluate(const EvaluationOptions& options) const {
  const auto net = parts_->net();
  return query::evaluate(net, net.state().settings(), options, parts_->engine.workers());
}

Tuning Store::tune(const TuneOptions& options) {
  // A read-only store is refused before the search, not after it.
  if (options.save) static_cast<void>(parts_->writable().engine.writer());
  const Settings before = settings();
  Tuning tuning = query::tune(parts_->net(), before, options, parts_->engine.workers());
  if (options.save && (tuning.lists.improved || tuning.ratings.improved || tuning.next.improved)) {
    // Read within the commit, so that no save_settings can come between.
    parts_->writable().engine.writer().write_records([&](storage::RecordSink& sink) {
      Settings saved = settings();
      replace_if_improved(saved.lists, before.lists, tuning.lists, tuning.evaluation.notes);
      replace_if_improved(saved.ratings, before.ratings, tuning.ratings, tuning.evaluation.notes);
      replace_if_improved(saved.next, before.next, tuning.next, tuning.evaluation.notes);
      storage::encode_settings(sink, saved);
    });
  }
  return tuning;
}

Settings Store::settings() const { return parts_->net().state().settings(); }

void Store::save_settings(const Settings& settings) {
  static_cast<void>(parts_->writable().engine.writer());
  {
    const auto net = parts_->net();
    if (settings.lists) query::resolve(*settings.lists, {Kind::list}, {}, net, parts_->models);
    if (settings.next) query::resolve(*settings.next, {Kind::next}, {}, net, parts_->models);
    if (settings.ratings) {
      query::resolve(*settings.ratings, {Kind::estimate}, {}, net, parts_->models);
    }
  }
  parts_->writable().engine.writer().write_records(
      [&](storage::RecordSink& sink) { storage::encode_settings(sink, settings); });
}

}  // namespace cairn
