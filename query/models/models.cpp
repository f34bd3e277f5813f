#include "query/models/models.hpp"

#include "crn/cancellation.hpp"
#include "query/progress.hpp"
#include "query/rules/refusals.hpp"
#include "storage/cache/stored_net.hpp"
#include "storage/damage.hpp"
#include "storage/format/model_records.hpp"
#include "storage/format/stored_option.hpp"
#include "storage/write/writer.hpp"

#include <cairn/options.hpp>

#include <fmt/format.h>

#include <random>

namespace cairn::query {
namespace {

enum Part : Number { latent_part, groups_part };

std::string name_of(const Plan& plan) {
  constexpr std::array methods{"user", "item", "unified", "svd", "pca", "mf"};
  if (!plan.latent) return plan.peers.side == Side::users ? "user" : "item";
  return std::string(methods[static_cast<std::size_t>(plan.latent->method)]) +
         (plan.latent->peers == Side::users ? "" : " --reduce users");
}

// The order is part of the disk format.
template <class Visit>
void for_each_option(PeerSpec& peers, LatentSpec& latent, Visit visit) {
  crn::Measure& measure = peers.measure;
  std::apply([&](auto&... option) { (visit(option), ...); },
             std::tie(peers.side, peers.k, peers.floor, measure.similarity, measure.idf,
                      measure.on_preference, measure.modifiers.shrink, measure.modifiers.amplify,
                      measure.modifiers.significance, latent.method, latent.dimensions,
                      latent.peers, latent.fill, latent.covariance, latent.project));
}

std::vector<double> options_of(Plan plan) {
  std::vector<double> options;
  LatentSpec latent = plan.latent.value_or(LatentSpec());
  for_each_option(plan.peers, latent,
                  [&](auto option) { options.push_back(storage::stored_option(option)); });
  return options;
}

Plan read_model(const storage::State& state, const std::string& name,
                std::span<const double> options) {
  Plan plan;
  LatentSpec latent;
  if (options.size() != options_of(plan).size())
    storage::throw_damaged("a stored model cannot be read");
  for_each_option(plan.peers, latent, [&]<class T>(T& option) {
    option = storage::read_option<T>(options.front());
    options = options.subspan(1);
  });
  const auto read = [&](Part part) {
    ModelData data;
    storage::read_model_part(state.snapshot, name, part, data.integers, data.floats);
    return data;
  };
  if (ModelData data = read(latent_part); !data.integers.empty()) {
    if (latent.method < Method::svd) storage::throw_damaged("a stored model cannot be read");
    plan.latent = latent;
    plan.model = std::make_shared<LatentModel>(latent, std::move(data));
  }
  if (ModelData data = read(groups_part); !data.integers.empty()) {
    plan.groups = std::make_shared<PeerGroups>(std::move(data));
  }
  return plan;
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

void require_contrast(const crn::Net& net, const Plan& plan) {
  refuse_if(plan.latent && net.scale().levels() == 1,
            "svd, pca and mf model how ratings differ, and on a unary scale none do; take the "
            "method user or item");
}

}  // namespace

Models::Shelf& Models::shelf(const std::string& name) {
  const std::lock_guard lock(mutex_);
  return shelves_[name];
}

std::shared_ptr<const Models::Model> Models::stored(const storage::State& state,
                                                    const std::string& name) {
  Shelf& kept = shelf(name);
  const std::lock_guard lock(kept.mutex);
  if (kept.looked_at == state.serial) return kept.model;
  const auto header = storage::read_model_header(state.snapshot, name);
  if (!header || header->scale != state.scale.to_string()) {
    kept.model.reset();
  } else if (!kept.model || kept.model->version != header->stamp) {
    kept.model = std::make_shared<Model>(
        Model{header->stamp, read_model(state, name, header->options), header->writes});
  }
  kept.looked_at = state.serial;
  return kept.model;
}

void Models::take_stored(const storage::State& state, const Rule& rule, bool needs_groups,
                         Plan& plan) {
  const auto model = stored(state, name_of(plan));
  if (!model || (plan.latent && !adopt(*model->plan.latent, rule, plan))) return;
  plan.model = model->plan.model;
  if (needs_groups && model->plan.groups && adopt(model->plan.peers, rule, plan))
    plan.groups = model->plan.groups;
  if (plan.model || plan.groups) plan.lag = state.ledger.writes - model->writes;
}

void Models::compute_missing(const crn::Net& net, bool needs_groups, Plan& plan) {
  const bool small = net.totals().ratings <= max_ratings_without_model;
  if (plan.latent && !plan.model) {
    const auto [users, items] = net.totals().known;
    require_small(small && std::max(users, items) <= max_groups_without_model, plan);
    Shelf& kept = shelf("live " + name_of(plan));
    const std::lock_guard lock(kept.mutex);
    if (!kept.model || kept.model->version != net.serial() ||
        kept.model->plan.latent != plan.latent) {
      plan.model =
          std::make_shared<LatentModel>(LatentModel::fit(net, *plan.latent, *workers_, {}));
      kept.model = std::make_shared<Model>(Model{net.serial(), plan});
    }
    plan.model = kept.model->plan.model;
  }
  if (!needs_groups || plan.groups) return;
  require_small(small && net.totals().known[plan.peers.side] <= max_groups_without_model, plan);
  // A list by estimate finds its peers exactly, among what the target rated.
  if (plan.by_estimate) return;
  Shelf& kept = shelf("live groups " + name_of(plan));
  const std::lock_guard lock(kept.mutex);
  if (!kept.model || kept.model->version != net.serial() || kept.model->plan.peers != plan.peers ||
      kept.model->plan.model != plan.model) {
    plan.groups = std::make_shared<PeerGroups>(PeerGroups::compute(net, plan, *workers_, {}));
    kept.model = std::make_shared<Model>(Model{net.serial(), plan});
  }
  plan.groups = kept.model->plan.groups;
}

Plans Models::prepare(const crn::Net& net, const storage::State* state, const Rule& rule,
                      Question question) {
  crn::check_cancelled();
  Plans plans = make_plans(rule, question);
  for (Plan& plan : plans) {
    const bool needs_groups =
        question.kind == Question::Kind::list && plan.peers.side != question.about;
    require_contrast(net, plan);
    if ((!needs_groups && !plan.latent) || net.totals().ratings == 0) continue;
    if (state != nullptr) take_stored(*state, rule, needs_groups, plan);
    compute_missing(net, needs_groups, plan);
  }
  return plans;
}

ModelSummary Models::precompute(storage::Writer& writer, const Rule& rule,
                                const Progress& progress) const {
  refuse_if(!rule.method, "precompute needs a method: user, item, unified, svd, pca or mf");
  refuse_if(rule.explain || rule.name_users, "precompute gives no answers to explain");
  // Groups are for the list that cannot search live: user groups serve `audience`.
  const Side about = rule.method == Method::user ? Side::items : Side::users;
  Rule whole = rule;
  if (rule.method == Method::unified) whole.blend = 1;
  Plan plan = make_plans(whole, {Question::Kind::list, about}).back();
  const bool with_groups = plan.peers.side != about;

  const auto numbers_held = writer.hold_numbers();
  const storage::StoredNet net(writer.cache());
  refuse_if(net.totals().ratings == 0, "the store has no ratings to compute from");
  require_contrast(net, plan);
  plan.peers.k = std::min<std::size_t>(plan.peers.k, UINT32_MAX);
  const double split = !plan.latent ? 0 : with_groups ? 0.5 : 1;
  ModelSummary summary;
  std::array<storage::ModelArrays, 2> parts;
  if (plan.latent) {
    plan.model = std::make_shared<LatentModel>(
        LatentModel::fit(net, *plan.latent, *workers_, part_of(progress, 0, split)));
    parts[latent_part] = {plan.model->data().integers, plan.model->data().floats};
    summary.dimensions = plan.model->dimensions();
  }
  if (with_groups) {
    plan.groups = std::make_shared<PeerGroups>(
        PeerGroups::compute(net, plan, *workers_, part_of(progress, split, 1)));
    parts[groups_part] = {plan.groups->data().integers, plan.groups->data().floats};
    summary.groups = net.totals().known[plan.peers.side];
  }
  for (const auto& part : parts)
    summary.bytes += part.integers.size_bytes() + part.floats.size_bytes();

  std::random_device dice;
  const storage::ModelHeader header{std::uniform_int_distribution<std::uint64_t>()(dice),
                                    net.state().ledger.writes, net.scale().to_string(),
                                    options_of(plan)};
  writer.write_records([&](storage::RecordSink& sink) {
    storage::encode_model(sink, writer.cache().current()->snapshot, name_of(plan), header, parts);
  });
  if (progress) progress(1);
  return summary;
}

}  // namespace cairn::query
