// The C++ side of calls.py, which says what is timed and how.

#include <cairn/cairn.hpp>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <limits>
#include <string>
#include <vector>

namespace {

struct Repeats {
  int rounds, calls;
};

template <class Call>
void report(const char* name, const std::vector<cairn::Pair>& pairs, Repeats repeats, Call call) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> best(pairs.size(), std::numeric_limits<double>::infinity());
  for (int round = 0; round < repeats.rounds; ++round) {
    for (std::size_t at = 0; at < pairs.size(); ++at) {
      const auto start = Clock::now();
      for (int repeat = 0; repeat < repeats.calls; ++repeat) call(pairs[at]);
      const std::chrono::duration<double, std::micro> taken = Clock::now() - start;
      best[at] = std::min(best[at], taken.count() / repeats.calls);
    }
  }
  std::cout << name;
  for (const double microseconds : best) std::cout << ' ' << microseconds;
  std::cout << '\n';
}

void run(const std::vector<std::string>& arguments) {
  const auto store = cairn::Store::open(arguments[0], {.mode = cairn::OpenMode::read_only});
  const Repeats repeats{std::stoi(arguments[1]), std::stoi(arguments[2])};
  std::vector<cairn::Pair> pairs;
  for (std::size_t at = 3; at + 1 < arguments.size(); at += 2) {
    pairs.push_back({arguments[at], arguments[at + 1]});
  }
  const cairn::ListOptions adjusted{.count = 10, .rule = {.k = 50, .novelty = 0.1}};
  report("has_user", pairs, repeats, [&](auto& pair) { return store.has_user(pair.user); });
  report("predict", pairs, repeats,
         [&](auto& pair) { return store.predict(pair.user, pair.item); });
  report("neighbors", pairs, repeats, [&](auto& pair) { return store.neighbors(pair.user); });
  report("recommend", pairs, repeats, [&](auto& pair) { return store.recommend(pair.user); });
  report("recommend+options", pairs, repeats,
         [&](auto& pair) { return store.recommend(pair.user, adjusted); });
}

}  // namespace

int main(int count, char** words) try {
  if (count < 6) {
    std::cerr << "usage: cairn-python-baseline STORE ROUNDS CALLS USER ITEM [USER ITEM...]\n";
    return 2;
  }
  run({words + 1, words + count});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
