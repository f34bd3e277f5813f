#include <cairn/store.hpp>

#include "crn/cancellation.hpp"
#include "query/estimates/pairs.hpp"
#include "query/peers/trace.hpp"
#include "query/rules/refusals.hpp"
#include "query/store/parts.hpp"
#include "query/store/ratings.hpp"
#include "query/store/stats.hpp"
#include "storage/recovery/copying.hpp"
#include "storage/recovery/folder.hpp"
#include "storage/recovery/verification.hpp"
#include "storage/write/checks.hpp"
#include "storage/write/writer.hpp"

namespace cairn {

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

void Store::add(std::string_view user, std::string_view item, double amount,
                std::optional<Time> time) {
  write(Batch().add(user, item, amount, time));
}

bool Store::unrate(std::string_view user, std::string_view item) {
  return parts_->engine.write(Batch().unrate(user, item)) > 0;
}

std::size_t Store::write(const Batch& batch) { return parts_->engine.write(batch); }

void Store::submit(Batch batch, WriteHandler done) {
  parts_->engine.submit(std::move(batch), std::move(done));
}

void Store::check(const Batch& batch) const { storage::check_batch(scale(), batch); }

std::optional<Error> Store::write_fault() const { return parts_->engine.write_fault(); }

std::optional<Position> Store::position(std::string_view source) const {
  Position position;
  const bool found = parts_->net().state().snapshot.read(storage::Family::meta,
                                                         storage::keys::position(source), position);
  return found ? std::optional(position) : std::nullopt;
}

LoadSummary Store::load(Bulk ratings) { return parts_->engine.load(*ratings.staged_); }

std::vector<Pick> Store::recommend(Target target, const ListOptions& options) const {
  return parts_->list_about<Kind::list>(Side::users, target, options);
}

std::vector<Prospect> Store::audience(std::string_view item, const ListOptions& options) const {
  std::vector<Prospect> prospects;
  for (auto& [user, score, source, lag, because] :
       parts_->list_about<Kind::list>(Side::items, item, options)) {
    prospects.push_back({std::move(user), score, source, lag, std::move(because)});
  }
  return prospects;
}

std::vector<Neighbor> Store::neighbors(Target target, const ListOptions& options) const {
  return parts_->list_about<Kind::neighbors>(Side::users, target, options);
}

std::vector<Neighbor> Store::similar(std::string_view item, const ListOptions& options) const {
  return parts_->list_about<Kind::neighbors>(Side::items, item, options);
}

Estimate Store::predict(Target target, std::string_view item, const Rule& rule) const {
  const auto net = parts_->net();
  return query::estimate_pair(net, parts_->plans(net, rule, {Kind::estimate}), target, item);
}

Trace Store::trace(Target target, const ListOptions& options) const {
  const query::Plan plan = query::make_plans(options.rule, {Kind::neighbors}).front();
  query::refuse_if(plan.latent.has_value(),
                   "a trace follows the net, and a latent model finds its peers without it");
  const auto net = parts_->net();
  return query::trace(net, target, plan, options.count, {net, Side::users, options});
}

void Store::recommend_all(const ListOptions& options, const ListVisitor<Pick>& visit) const {
  parts_->list_all<Kind::list>(Side::users, options, visit);
}

void Store::neighbors_all(const ListOptions& options, const ListVisitor<Neighbor>& visit) const {
  parts_->list_all<Kind::neighbors>(Side::users, options, visit);
}

void Store::similar_all(const ListOptions& options, const ListVisitor<Neighbor>& visit) const {
  parts_->list_all<Kind::neighbors>(Side::items, options, visit);
}

std::vector<Estimate> Store::predict(std::span<const Pair> pairs, const Rule& rule) const {
  const auto net = parts_->net();
  const Plans plans = parts_->plans(net, rule, {Kind::estimate});
  return query::estimate_pairs(net, plans, query::numbered(net, pairs), parts_->engine.workers());
}

ModelSummary Store::precompute(const Rule& rule, const Progress& progress) {
  return parts_->models.precompute(rule, progress);
}

Covariances Store::covariances(const Rule& rule) const {
  query::refuse_if(rule.method != Method::svd && rule.method != Method::pca,
                   "only the methods svd and pca have such a matrix");
  return query::covariance_table(parts_->net(),
                                 *query::make_plans(rule, {Kind::list}).front().latent);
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
  const auto list = [&](const Net& view, Number user) {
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

void Store::compact() {
  // Like any write, it is not cancelled.
  const crn::BorrowedCancelScope none(nullptr);
  parts_->models.purge_stored();
  parts_->engine.compact();
  parts_->models.purge_unstored();
}

RepairReport Store::repair() { return parts_->engine.writer().repair(); }

}  // namespace cairn
