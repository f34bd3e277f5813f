// How a query finds its models. renewal.cpp has the rest of Models.

#include "query/models/models.hpp"

#include "crn/cancellation.hpp"
#include "query/models/stored_models.hpp"
#include "query/rules/refusals.hpp"
#include "storage/damage.hpp"
#include "storage/engine.hpp"

#include <cairn/options.hpp>

#include <fmt/format.h>

namespace cairn::query {
namespace {

constexpr std::size_t most_unstored_models = 16;

// A fit this small takes about as long as a query on a large store. The query then refits, and its
// answer never lags. The search for each group reads at most every rating.
bool is_quick_to_fit(const crn::Totals& totals, const ModelSpec& spec) {
  if (spec.latent) return totals.ratings <= 5'000;
  return totals.ratings * totals.known[spec.groups->side] <= 10'000'000;
}

void require_small(bool small, const Plan& plan) {
  if (small) return;
  Remedy remedy{"to store one", {}, Remedy::Operation::precompute};
  // The model must be computed with the query's own options, or the query will not use it.
  Rule rule = plan.rule;
  rule.explain = rule.name_users = false;
  rule.half_life.reset();
  rule.method = rule.method.value_or(plan.method);
  if (plan.latent && plan.latent->peers == Side::items) rule.reduce = Reduce::users;
  for (const auto& option : options::rule_options()) {
    if (const auto texts = option.get(rule)) {
      remedy.options.push_back({std::string(option.name), texts->front()});
    }
  }
  throw Error(ErrorKind::invalid_input,
              fmt::format("this query needs a model, and the store is too large to compute one on "
                          "the spot (over {} ratings, or {} users or items)",
                          max_ratings_without_model, max_groups_without_model),
              {remedy});
}

bool needs_groups(const Plan& plan, Question question) {
  return question.kind == Question::Kind::list && plan.peers.side != question.about;
}

// What the plan still lacks, if anything. Refuses a model that is too large to fit within a query.
std::optional<ModelSpec> missing_model(const crn::Net& net, const Plan& plan, Question question) {
  const auto [users, items] = net.totals().known;
  const bool small = net.totals().ratings <= max_ratings_without_model;
  const bool lacks_groups = needs_groups(plan, question) && !plan.groups;
  if (lacks_groups) {
    require_small(small && net.totals().known[plan.peers.side] <= max_groups_without_model, plan);
  }
  ModelSpec spec{plan.latent, {}};
  // A list by estimate finds its peers exactly, among what the target rated.
  if (lacks_groups && !plan.by_estimate) spec.groups = plan.peers;
  if (!spec.groups && (!plan.latent || plan.model)) return {};
  if (spec.latent) require_small(small && std::max(users, items) <= max_groups_without_model, plan);
  return spec;
}

}  // namespace

Plans plans_with_models(const crn::Net& net, const Rule& rule, Question question,
                        const crn::Workers& workers) {
  Plans plans = make_plans(rule, question);
  for (Plan& plan : plans) {
    require_contrast(net, plan.latent);
    if (const auto spec = missing_model(net, plan, question)) {
      const ModelParts parts = fit_parts(net, *spec, workers, {});
      plan.model = parts.latent;
      plan.groups = parts.groups;
    }
  }
  return plans;
}

Plans Models::prepare(const storage::StoredNet& net, const Rule& rule, Question question) {
  crn::check_cancelled();
  Plans plans = make_plans(rule, question);
  for (Plan& plan : plans) {
    require_contrast(net, plan.latent);
    if ((!plan.latent && !needs_groups(plan, question)) || net.totals().ratings == 0) continue;
    take_stored(net, rule, needs_groups(plan, question), plan);
    const auto spec = missing_model(net, plan, question);
    if (!spec) continue;
    const SharedSlot slot = unstored_slot(*spec);
    const auto model = unstored_model(net, slot);
    plan.model = model->parts.latent;
    plan.groups = model->parts.groups;
    plan.lag.reset();
    if (const std::uint64_t lag = model->lag_behind(net.state()); lag > 0) {
      plan.lag = lag;
      renew_soon(slot);
    }
  }
  return plans;
}

void Models::take_stored(const storage::StoredNet& net, const Rule& rule, bool needs_groups,
                         Plan& plan) {
  const std::string name = stored_name_of({plan.latent, plan.peers});
  const SharedSlot slot = stored_slot(name);
  const auto model = stored_model(net, *slot, name);
  if (!model || (plan.latent && !adopt(*model->spec.latent, rule, plan))) return;
  plan.model = model->parts.latent;
  if (needs_groups && model->spec.groups && adopt(*model->spec.groups, rule, plan)) {
    plan.groups = model->parts.groups;
  }
  if (!plan.model && !plan.groups) return;
  plan.lag = model->lag_behind(net.state());
  if (plan.lag > 0U) renew_soon(slot);
}

void Models::Slot::set(std::shared_ptr<const Model> latest) {
  bytes = latest ? latest->bytes() : 0;
  model = std::move(latest);
}

std::shared_ptr<const Model> Models::Slot::model_for(const storage::StoredNet& net) {
  if (!model) return nullptr;
  const bool is_latest_state = net.serial() >= serial;
  if (net.serial() != serial && model->origin.scale != net.scale().to_string()) {
    if (is_latest_state) set(nullptr);
    return nullptr;
  }
  serial = std::max(serial, net.serial());
  if (model->has_numbers_of(net.state())) return model;
  auto renumbered = std::make_shared<const Model>(model->renumbered(net));
  if (is_latest_state) set(renumbered);
  return renumbered;
}

Models::SharedSlot Models::stored_slot(const std::string& name) {
  const std::lock_guard lock(mutex_);
  SharedSlot& slot = stored_[name];
  if (!slot) slot = std::make_shared<Slot>(std::nullopt);
  return slot;
}

Models::SharedSlot Models::unstored_slot(const ModelSpec& spec) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(unstored_, spec, &Slot::unstored);
  if (found == unstored_.end()) {
    unstored_.push_front(std::make_shared<Slot>(spec));
  } else {
    unstored_.splice(unstored_.begin(), unstored_, found);
  }
  // The one that was asked for stays, whatever its size.
  std::size_t bytes = 0;
  for (const SharedSlot& slot : unstored_) bytes += slot->bytes;
  while (unstored_.size() > 1 &&
         (unstored_.size() > most_unstored_models || bytes > engine_->cache().budget() / 4)) {
    bytes -= std::min<std::size_t>(bytes, unstored_.back()->bytes);
    unstored_.pop_back();
  }
  return unstored_.front();
}

std::shared_ptr<const Model> Models::stored_model(const storage::StoredNet& net, Slot& slot,
                                                  const std::string& name) {
  const auto lock = crn::lock_unless_cancelled(slot.mutex);
  if (net.serial() > slot.header_serial) {
    const auto header = storage::read_model_header(net.state().snapshot, name);
    if (!header || header->origin.scale != net.scale().to_string()) {
      slot.set(nullptr);
    } else if (!slot.model || slot.stamp != header->stamp) {
      if (storage::model_name(header->options) != name)
        storage::throw_damaged("a stored model has another one's name");
      slot.set(std::make_shared<const Model>(read_model(net.state().snapshot, *header)));
      slot.stamp = header->stamp;
    }
    slot.header_serial = net.serial();
  }
  return slot.model_for(net);
}

std::shared_ptr<const Model> Models::unstored_model(const storage::StoredNet& net,
                                                    const SharedSlot& slot) {
  const auto lock = crn::lock_unless_cancelled(slot->mutex);
  auto model = slot->model_for(net);
  const bool may_lag = !is_quick_to_fit(net.totals(), *slot->unstored);
  if (model && (may_lag || model->lag_behind(net.state()) == 0)) return model;
  try {
    model = std::make_shared<const Model>(Model::fit(net, *slot->unstored, engine_->workers(), {}));
  } catch (const Error& error) {
    // Otherwise queries whose timeout is shorter than a fit would never get their model.
    if (error.kind() == ErrorKind::cancelled) renew_soon(slot);
    throw;
  }
  if (net.serial() >= slot->serial) {
    slot->set(model);
    slot->serial = net.serial();
  }
  return model;
}

}  // namespace cairn::query
