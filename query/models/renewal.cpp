// How models are fitted outside a query: by precompute, in the background, and for compaction.

#include "crn/cancellation.hpp"
#include "query/models/models.hpp"
#include "query/models/stored_models.hpp"
#include "query/rules/refusals.hpp"
#include "storage/engine.hpp"
#include "storage/write/delta.hpp"
#include "storage/write/writer.hpp"

namespace cairn::query {
namespace {

// A renewal waits this long, so that a burst of writes needs only one, and a short-lived process
// none. That of a stored model also writes to the disk.
constexpr std::chrono::seconds unstored_renewal_delay{1};
constexpr std::chrono::seconds stored_renewal_delay{5};

ModelSpec spec_to_precompute(const Rule& rule) {
  refuse_if(!rule.method, "precompute needs a method: user, item, unified, svd, pca or mf");
  refuse_if(rule.explain || rule.name_users, "precompute gives no answers to explain");
  // Groups are for the list that cannot search live: user groups serve `audience`.
  const Side about = rule.method == Method::user ? Side::items : Side::users;
  Rule whole = rule;
  if (rule.method == Method::unified) whole.blend = 1;
  const Plan plan = make_plans(whole, {Question::Kind::list, about}).back();
  return {plan.latent, plan.peers.side != about ? std::optional(plan.peers) : std::nullopt};
}

// Null if the store can no longer have such a model, for instance because it is empty.
std::shared_ptr<const Model> unless_refused(const auto& fit) {
  try {
    return fit();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::invalid_input) throw;
    return nullptr;
  }
}

}  // namespace

std::shared_ptr<const Model> Models::fit(const ModelSpec& spec, const crn::Workers& workers,
                                         const Progress& progress) const {
  const storage::StoredNet net(engine_->cache());
  refuse_if(net.totals().ratings == 0, "the store has no ratings to compute from");
  require_contrast(net, spec.latent);
  return std::make_shared<const Model>(Model::fit(net, spec, workers, progress));
}

void Models::store(const std::shared_ptr<const Model>& model) {
  const std::uint64_t stamp = storage::random_stamp();
  engine_->writer().write_records([&](storage::RecordSink& sink) {
    write_model(sink, engine_->cache().current()->snapshot, *model, stamp);
  });
  replace(*stored_slot(stored_name_of(model->spec)), model, stamp);
}

void Models::replace(Slot& slot, std::shared_ptr<const Model> model,
                     std::optional<std::uint64_t> stamp) const {
  const std::lock_guard lock(slot.mutex);
  const auto state = engine_->cache().current();
  if (model && model->origin.scale != state->scale.to_string()) model.reset();
  slot.set(std::move(model));
  // A query that began earlier must not put back what its own state holds.
  slot.serial = state->serial;
  if (stamp) {
    slot.stamp = *stamp;
    slot.header_serial = state->serial;
  }
}

std::unique_lock<std::timed_mutex> Models::take_over_fitting() {
  return crn::lock_unless_cancelled(fitting_, [this] { ++takeovers_; });
}

ModelSummary Models::precompute(const Rule& rule, const Progress& progress) {
  // A read-only store is refused before the fit, not after it.
  static_cast<void>(engine_->writer());
  const ModelSpec spec = spec_to_precompute(rule);
  const auto fitting = take_over_fitting();
  const auto model = fit(spec, engine_->workers(), progress);
  store(model);
  if (progress) progress(1);

  ModelSummary summary{.bytes = model->parts.bytes()};
  if (spec.latent) summary.dimensions = model->parts.latent->dimensions();
  if (spec.groups) {
    for (const std::string& id : model->ids[spec.groups->side])
      summary.groups += id.empty() ? 0U : 1U;
  }
  return summary;
}

void Models::renew_soon(const SharedSlot& slot) {
  if (slot->renewal_due.exchange(true)) return;
  const auto renew = [this, weak = std::weak_ptr(slot)] {
    const SharedSlot due = weak.lock();
    if (!due) return;
    try {
      renew_in_background(*due);
    } catch (...) {  // NOLINT(*-empty-catch): the model stays, and the next query asks again.
    }
    due->renewal_due = false;
  };
  if (!background_.schedule(slot->unstored ? unstored_renewal_delay : stored_renewal_delay,
                            renew)) {
    slot->renewal_due = false;
  }
}

void Models::renew_in_background(Slot& slot) {
  const auto fitting = crn::lock_unless_cancelled(fitting_);
  std::shared_ptr<const Model> old;
  {
    const auto lock = crn::lock_unless_cancelled(slot.mutex);
    old = slot.model;
  }
  if (old ? old->lag_behind(*engine_->cache().current()) == 0 : !slot.unstored) return;

  // A fit keeps its state alive for a long time, so it gives way to whoever waits for that to go.
  const auto demands = [this] { return takeovers_ + engine_->cache().collections(); };
  const CancelScope scope({.poll = [&, at_start = demands()] {
    if (demands() != at_start || storage::Database::process_is_exiting()) {
      throw Error(ErrorKind::cancelled, "the renewal gave way");
    }
  }});
  const auto model = fit(old ? old->spec : *slot.unstored, crn::Workers(1));
  // In this order, so that a store that is read-only, or cannot write now, has the new model too.
  replace(slot, model);
  if (!slot.unstored) store(model);
}

void Models::purge_stored() {
  storage::Writer& writer = engine_->writer();
  const auto fitting = take_over_fitting();
  const std::uint64_t removals = engine_->cache().current()->ledger.removals;
  const auto headers = storage::read_model_headers(engine_->cache().current()->snapshot);
  for (const storage::ModelHeader& header : headers) {
    if (header.origin.removals == removals) continue;
    if (const auto model =
            unless_refused([&] { return fit(spec_of(header.options), engine_->workers()); })) {
      store(model);
      continue;
    }
    const std::string name = storage::model_name(header.options);
    writer.write_records([&](storage::RecordSink& sink) {
      storage::erase_model(sink, engine_->cache().current()->snapshot, name);
    });
    replace(*stored_slot(name), nullptr, 0);
  }
}

void Models::purge_unstored() {
  const auto fitting = take_over_fitting();
  std::unique_lock lock(mutex_);
  const std::list<SharedSlot> slots = unstored_;
  lock.unlock();
  for (const SharedSlot& slot : slots) {
    {
      const std::lock_guard reading(slot->mutex);
      const std::uint64_t removals = engine_->cache().current()->ledger.removals;
      if (!slot->model || slot->model->origin.removals == removals) continue;
    }
    replace(*slot, unless_refused([&] { return fit(*slot->unstored, engine_->workers()); }));
  }
}

}  // namespace cairn::query
