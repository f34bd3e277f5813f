#include <cairn/store.hpp>

#include "query/batches.hpp"
#include "query/estimates.hpp"
#include "query/lists.hpp"
#include "query/ratings.hpp"
#include "query/stats.hpp"
#include "query/trace.hpp"
#include "storage/copying.hpp"
#include "storage/folder.hpp"
#include "storage/verification.hpp"
#include "storage/writer.hpp"

namespace cairn {

using crn::Net;
using crn::Number;
using crn::Side;
using query::Lease;
using query::make_plan;
using query::Question;
using query::Workspace;

struct Store::Parts {
  Parts(const std::filesystem::path& folder, const OpenOptions& options)
      : engine(folder, options) {}

  [[nodiscard]] storage::StoredNet net() const { return storage::StoredNet(engine.cache()); }

  storage::Engine engine;
};

Store::Store(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Store::Store(Store&&) noexcept = default;
Store& Store::operator=(Store&&) noexcept = default;
Store::~Store() = default;

Store Store::open(const std::filesystem::path& folder, const OpenOptions& options) {
  return Store(std::make_unique<Parts>(folder, options));
}

bool Store::exists(const std::filesystem::path& folder) { return storage::holds_store(folder); }

void Store::rate(std::string_view user, std::string_view item, double value,
                 std::optional<Time> time) {
  write(Batch().rate(user, item, value, time));
}

bool Store::unrate(std::string_view user, std::string_view item) {
  return parts_->engine.write(Batch().unrate(user, item)) > 0;
}

std::size_t Store::write(const Batch& batch) { return parts_->engine.write(batch); }

void Store::submit(Batch batch, WriteHandler done) {
  parts_->engine.submit(std::move(batch), std::move(done));
}

std::optional<Position> Store::position(std::string_view source) const {
  Position position;
  const bool found = parts_->net().state().snapshot.read(storage::Family::meta,
                                                         storage::keys::position(source), position);
  return found ? std::optional(position) : std::nullopt;
}

LoadSummary Store::load(Bulk ratings) { return parts_->engine.load(*ratings.staged_); }

std::vector<Pick> Store::recommend(Target target, const ListOptions& options) const {
  const auto plan = make_plan(options.rule, Question::list);
  const auto net = parts_->net();
  const Lease work;
  work->aim_at(net, target);
  return query::recommend(net, *work, plan, options.count);
}

std::vector<Neighbor> Store::neighbors(Target target, const ListOptions& options) const {
  const auto plan = make_plan(options.rule, Question::neighbors);
  const auto net = parts_->net();
  const Lease work;
  work->aim_at(net, target);
  return query::neighbors(net, *work, plan, options.count);
}

Estimate Store::predict(Target target, std::string_view item, const Rule& rule) const {
  const auto plan = make_plan(rule, Question::estimate);
  const auto net = parts_->net();
  const Lease work;
  work->aim_at(net, target);
  return query::Estimator(net, *work, plan).estimate(net.find(Side::items, item));
}

Trace Store::trace(Target target, const ListOptions& options) const {
  return query::trace(parts_->net(), *Lease(), target, make_plan(options.rule, Question::neighbors),
                      options.count);
}

void Store::recommend_all(const ListOptions& options, const ListVisitor<Pick>& visit) const {
  const auto plan = make_plan(options.rule, Question::list);
  const auto list = [&](const Net& net, Workspace& work, Number user) {
    work.target.load(net, Side::users, user);
    return query::recommend(net, work, plan, options.count);
  };
  query::visit_all(parts_->net(), Side::users, parts_->engine.workers(), list, visit);
}

void Store::neighbors_all(const ListOptions& options, const ListVisitor<Neighbor>& visit) const {
  const auto plan = make_plan(options.rule, Question::neighbors);
  const auto list = [&](const Net& net, Workspace& work, Number user) {
    work.target.load(net, Side::users, user);
    return query::neighbors(net, work, plan, options.count);
  };
  query::visit_all(parts_->net(), Side::users, parts_->engine.workers(), list, visit);
}

std::vector<Estimate> Store::predict(std::span<const Pair> pairs, const Rule& rule) const {
  return query::estimate_pairs(parts_->net(), pairs, make_plan(rule, Question::estimate),
                               parts_->engine.workers());
}

std::vector<Rating> Store::ratings_by(std::string_view user) const {
  const auto net = parts_->net();
  const auto number = net.find(Side::users, user);
  return number ? query::ratings_by(net, net.state(), *number) : std::vector<Rating>();
}

std::vector<Rating> Store::ratings_of(std::string_view item) const {
  const auto net = parts_->net();
  const auto number = net.find(Side::items, item);
  return number ? query::ratings_of(net, net.state(), *number) : std::vector<Rating>();
}

void Store::all_ratings(const ListVisitor<Rating>& visit) const {
  const auto net = parts_->net();
  const auto list = [&](const Net& view, Workspace&, Number user) {
    return query::ratings_by(view, net.state(), user);
  };
  query::visit_all(net, Side::users, parts_->engine.workers(), list, visit);
}

bool Store::has_user(std::string_view user) const {
  return parts_->net().find(Side::users, user).has_value();
}

bool Store::has_item(std::string_view item) const {
  return parts_->net().find(Side::items, item).has_value();
}

Scale Store::scale() const { return parts_->net().scale(); }
Stats Store::stats() const { return query::gather_stats(parts_->engine); }

void Store::refresh() { parts_->engine.refresh(); }
Verification Store::verify() const { return storage::verify_store(parts_->engine.place()); }

std::uint64_t Store::backup(const std::filesystem::path& destination) const {
  return storage::copy_state(parts_->net().state(), {destination});
}

void Store::rescale(const Scale& scale) { parts_->engine.writer().rescale(scale); }
void Store::compact() { parts_->engine.compact(); }
RepairReport Store::repair() { return parts_->engine.writer().repair(); }

}  // namespace cairn
