// Store's calls for opening, writing, and reading back what was written.

#include <cairn/store.hpp>

#include "query/batches.hpp"
#include "query/store/parts.hpp"
#include "query/store/ratings.hpp"
#include "storage/recovery/folder.hpp"
#include "storage/write/checks.hpp"

namespace cairn {

using crn::Net;
using crn::Number;
using crn::Side;

Store::Store(std::unique_ptr<query::StoreParts> parts) : parts_(std::move(parts)) {}
Store::Store(Store&&) noexcept = default;
Store& Store::operator=(Store&&) noexcept = default;
Store::~Store() = default;

Store Store::open(const std::filesystem::path& folder, const OpenOptions& options) {
  return Store(std::make_unique<query::StoreParts>(folder, options));
}

Store Store::snapshot() const { return Store(parts_->snapshot()); }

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
  return parts_->writable().engine.write(Batch().unrate(user, item)) > 0;
}

std::size_t Store::write(const Batch& batch) { return parts_->writable().engine.write(batch); }

void Store::submit(Batch batch, WriteHandler done) {
  parts_->writable().engine.submit(std::move(batch), std::move(done));
}

void Store::check(const Batch& batch) const { storage::check_batch(scale(), batch); }

std::optional<Error> Store::write_fault() const {
  if (parts_->is_snapshot()) return query::StoreParts::snapshot_is_fixed();
  return parts_->engine.write_fault();
}

std::optional<Position> Store::position(std::string_view source) const {
  Position position;
  const bool found = parts_->net().state().snapshot.read(storage::Family::meta,
                                                         storage::keys::position(source), position);
  return found ? std::optional(position) : std::nullopt;
}

LoadSummary Store::load(Bulk ratings) { return parts_->writable().engine.load(*ratings.staged_); }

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

}  // namespace cairn
