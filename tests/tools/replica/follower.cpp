#include "tests/tools/replica/follower.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

namespace cairn::test {

Follower::Follower(Store& store, const std::string& urls, const std::string& stream)
    : replica_(store, {.urls = urls,
                       .stream = stream,
                       .note =
                           [this](std::string_view note) {
                             const std::lock_guard lock(mutex_);
                             notes_.append(note).append("\n");
                           },
                       .on_stop = [this](const auto& fault) { stopped_.set_exception(fault); }}) {}

std::future<replica::Receipt> Follower::publish(std::string message) {
  const auto answer = std::make_shared<std::promise<replica::Receipt>>();
  auto future = answer->get_future();
  replica_.publish(std::move(message), [answer](const auto& fault, replica::Receipt receipt) {
    fault ? answer->set_exception(fault) : answer->set_value(receipt);
  });
  return future;
}

void Follower::wait_for(std::uint64_t position) const {
  REQUIRE(eventually([&] { return status().position >= position; }));
}

std::string Follower::notes() const {
  const std::lock_guard lock(mutex_);
  return notes_;
}

std::string Follower::why_it_stopped() {
  auto stop = stopped_.get_future();
  REQUIRE(stop.wait_for(std::chrono::minutes(1)) == std::future_status::ready);
  return fault_of([&] { stop.get(); });
}

Stall::Stall(Store& store) {
  const auto begun = std::make_shared<std::promise<void>>();
  const auto begin = begun->get_future();
  store.submit({}, [begun, over = over_.get_future().share()](const auto&, std::size_t) {
    begun->set_value();
    over.wait();
  });
  begin.wait();
}

std::string Scene::refusal(const std::string& stream) {
  return fault_of([&] { const Follower follower(local.store, nats.urls(), stream); });
}

std::string fault_of(const std::function<void()>& action) {
  try {
    action();
    return "";
  } catch (const std::exception& fault) {
    return fault.what();
  }
}

std::vector<Rating> undated_ratings(const Store& store) {
  std::vector<Rating> ratings = all_ratings(store);
  for (Rating& rating : ratings) rating.time.reset();
  return ratings;
}

std::string play(std::string_view user, std::string_view item) {
  return fmt::format(R"({{"op":"add","user":"{}","item":"{}"}})", user, item);
}

}  // namespace cairn::test
