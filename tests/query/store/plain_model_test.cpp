#include <doctest/doctest.h>

#include <array>
#include <optional>

#include "tests/support/checks.hpp"
#include "tests/support/random_ratings.hpp"
#include "tests/support/random_rules.hpp"
#include "tests/support/stores.hpp"

namespace cairn::test {
namespace {

constexpr std::size_t roomy_cache = OpenOptions{}.cache_bytes;
constexpr std::size_t tiny_cache = 2048;

/// Makes the same random changes to a store and to the model, and compares their answers.
class Trial {
 public:
  Trial(const Scale& scale, RandomRatings::Shape shape, std::size_t cache_bytes)
      : model_(scale),
        random_(scale, shape, cache_bytes + static_cast<std::size_t>(scale.levels())),
        rules_(random_.below(1'000'000)),
        options_{.scale = scale, .cache_bytes = cache_bytes},
        store_(Store::open(folder_.path(), options_)) {}

  void load(std::size_t count) {
    const std::vector<Rating> rows = random_.ratings(count);
    const LoadSummary actual = store_->load(bulk_of(rows));
    const LoadSummary expected = model_.load(rows);
    CHECK(actual.rows == expected.rows);
    CHECK(actual.added == expected.added);
    CHECK(actual.replaced == expected.replaced);
    CHECK(actual.outdated == expected.outdated);
  }

  /// One change of a random kind, of at most `size` ratings.
  void change(std::size_t size) {
    const std::size_t count = 1 + random_.below(size);
    switch (random_.below(10)) {
      case 0:
        return rate();
      case 1:
        return unrate();
      case 2:
        return load(count);
      case 3:
        return erase(store_->ratings_by(random_.user()));
      case 4:
        return erase(store_->ratings_of(random_.item()));
      case 5:
        return reopen();
      case 6:
      case 7: {
        Batch batch = random_batch(count);
        forget_or_merge(batch);
        forget_or_merge(batch);
        return write(batch.put(random_.rating()));
      }
      default:
        return write(random_batch(count));
    }
  }

  void reopen() {
    store_.reset();
    store_ = Store::open(folder_.path(), options_);
  }

  /// Also fills the cache, so that the next change has nodes to patch.
  void check() {
    check_contents(*store_, model_);
    const reference::Matrix matrix(model_.scale(), model_.ratings());
    const std::string user = random_.user();
    CAPTURE(user);
    CHECK(store_->has_user(user) == matrix.users().contains(user));
    check_queries(matrix, user);

    Profile visitor;
    for (int i = 0; i < 6; ++i) visitor.push_back({random_.item(), random_.value()});
    std::erase_if(visitor, [&](const auto& entry) { return !store_->has_item(entry.item); });
    check_queries(matrix, visitor);
  }

 private:
  void rate() {
    const Rating row{random_.user(), random_.item(), random_.value(), random_.time()};
    store_->rate(row.user, row.item, row.value, row.time);
    model_.load({&row, 1});
  }

  void unrate() {
    const Rating row = random_.rating();
    CHECK(store_->unrate(row.user, row.item) == model_.unrate(row.user, row.item));
  }

  void erase(const std::vector<Rating>& ratings) {
    Batch batch;
    for (const Rating& row : ratings) batch.unrate(row.user, row.item);
    write(batch);
  }

  void write(const Batch& batch) {
    store_->write(batch);
    model_.write(batch);
  }

  void forget_or_merge(Batch& batch) {
    const Rating from = random_.rating();
    const Rating into = random_.rating();
    const std::size_t kind = random_.below(4);
    if (kind == 0) batch.forget_user(from.user);
    if (kind == 1) batch.forget_item(from.item);
    if (kind == 2 && from.user != into.user) batch.merge_user(from.user, into.user);
    if (kind == 3 && from.item != into.item) batch.merge_item(from.item, into.item);
  }

  Batch random_batch(std::size_t count) {
    Batch batch;
    for (const Rating& row : random_.ratings(count)) {
      if (random_.below(3) == 0) {
        batch.unrate(row.user, row.item);
      } else if (row.time) {
        batch.rate(row.user, row.item, row.value, row.time);
      } else {
        batch.put(row);
      }
    }
    return batch;
  }

  /// The methods take turns.
  void check_queries(const reference::Matrix& matrix, Target target) {
    const Method method = std::array{Method::user, Method::item, Method::unified}.at(turn_++ % 3);
    const Rule standard{.method = method};
    const Rule textbook{.preset = Preset::textbook, .method = method};
    Rule drawn = rules_.for_peers(method);
    if (method == Method::unified) drawn.blend = rules_.one_of({0.25, 0.6});
    for (const Rule& rule :
         {rules_.one_in(3) ? textbook : standard, drawn, rules_.for_estimates(drawn)}) {
      check_rule(matrix, target, rule);
    }

    INFO("peers by ", described(drawn));
    drawn.negative = rules_.one_in(4);
    const ListOptions peers{.count = drawn.k.value(), .rule = drawn};
    if (method == Method::user) check_neighbors(*store_, matrix, target, peers);
    if (method == Method::item) check_similar(*store_, matrix, random_.item(), peers);
  }

  void check_rule(const reference::Matrix& matrix, Target target, const Rule& rule) {
    INFO(described(rule));
    const std::vector<std::string> items{random_.item(), random_.item(), random_.item()};
    check_estimates(*store_, matrix, target, items, rule);
    if (affordable(rule.method != Method::user, matrix.items().size())) {
      check_list(*store_, matrix, target, {.rule = rule});
    }
    if (target.profile() == nullptr &&
        affordable(rule.method != Method::item, matrix.users().size())) {
      INFO("audience of ", items[0]);
      check_audience(*store_, matrix, items[0], {.rule = rule});
    }
  }

  /// The reference is slow at finding every candidate's peers, so only some rules get that.
  bool affordable(bool all_peer_groups, std::size_t groups) {
    if (!all_peer_groups) return true;
    return groups < 500 && rules_.one_in(groups < 100 ? 2 : 8);
  }

  TempFolder folder_;
  Model model_;
  RandomRatings random_;
  RandomRules rules_;
  std::size_t turn_ = 0;
  OpenOptions options_;
  std::optional<Store> store_;
};

struct Plan {
  RandomRatings::Shape shape;
  std::size_t first_load = 0;
  std::size_t largest_change = 0;
  int steps = 0;
};

void run(const std::string& scale, const Plan& plan) {
  for (const std::size_t cache_bytes : {roomy_cache, tiny_cache}) {
    INFO("scale ", scale, ", cache ", cache_bytes);
    Trial trial(Scale::parse(scale), plan.shape, cache_bytes);
    trial.load(plan.first_load);
    // A tiny cache reads every node afresh: it is slow, and has no history to go wrong.
    const int steps = cache_bytes == tiny_cache ? plan.steps / 4 : plan.steps;
    for (int step = 0; step < steps; ++step) {
      CAPTURE(step);
      trial.check();
      trial.change(plan.largest_change);
    }
    trial.reopen();
    trial.check();
  }
}

TEST_CASE("a small store follows the model through random changes") {
  for (const char* scale : {"1:5", "0.5:5:0.5", "-10:10", "0:100", "binary", "unary"}) {
    run(scale, {.shape = {.users = 60, .items = 40},
                .first_load = 200,
                .largest_change = 150,
                .steps = 40});
  }
}

TEST_CASE("a store of several blocks with popular and rare items follows the model") {
  for (const char* scale : {"1:5", "0:100", "unary"}) {
    run(scale, {.shape = {.users = 9000, .items = 400},
                .first_load = 14'000,
                .largest_change = 6000,
                .steps = 5});
  }
}

TEST_CASE("a store of long profiles follows the model") {
  for (const char* scale : {"1:5", "0:100"}) {
    run(scale, {.shape = {.users = 8, .items = 3000},
                .first_load = 12'000,
                .largest_change = 3000,
                .steps = 4});
  }
}

}  // namespace
}  // namespace cairn::test
