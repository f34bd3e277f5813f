#pragma once

#include <cairn/query.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <sstream>
#include <string>

namespace cairn::test {

/// Seeded rules that a store accepts.
class RandomRules {
 public:
  explicit RandomRules(std::uint64_t seed) : random_(seed) {}

  /// One that only finds peers. The similarities take turns.
  Rule for_peers(Method method) {
    using enum Similarity;
    constexpr std::array all{pearson, pearson_pairwise, cosine,  cosine_full, jaccard,
                             msd,     adjusted_cosine,  residual};
    const std::size_t usable = method == Method::item ? all.size() : all.size() - 2;
    const Similarity similarity = all.at(turns_.at(static_cast<std::size_t>(method))++ % usable);
    Rule rule{.preset = one_of({Preset::standard, Preset::standard, Preset::textbook}),
              .method = method,
              .similarity = similarity,
              .k = 1 + (random_() % 30)};
    const bool weighable = similarity == pearson || similarity == cosine ||
                           similarity == adjusted_cosine || similarity == residual;
    if (weighable && one_in(2)) rule.idf = true;
    if (one_in(3)) rule.shrink = 10;
    if (one_in(3)) rule.amplify = one_of({0.5, 2.0, 2.5});
    if (one_in(3)) rule.significance = one_of({2.5, 8.0});
    return rule;
  }

  /// Adds what shapes an estimate.
  Rule for_estimates(Rule rule) {
    if (rule.method != Method::unified && one_in(5)) {
      rule.vote = true;
      return rule;
    }
    rule.center = one_of({Center::none, Center::mean, Center::zscore, Center::baseline});
    rule.negative = one_in(4);
    if (one_in(3)) rule.clip = one_in(2);
    return rule;
  }

  bool one_in(unsigned odds) { return random_() % odds == 0; }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return *std::next(choices.begin(), static_cast<std::ptrdiff_t>(random_() % choices.size()));
  }

 private:
  std::mt19937_64 random_;
  std::array<std::size_t, 3> turns_{};
};

/// The options that are set, for a failure's message.
inline std::string described(const Rule& rule) {
  std::ostringstream text;
  text << "preset " << static_cast<int>(rule.preset);
  const auto add = [&](const char* name, const auto& option) {
    if (option) text << ", " << name << ' ' << static_cast<double>(*option);
  };
  add("method", rule.method);
  add("similarity", rule.similarity);
  add("k", rule.k);
  add("center", rule.center);
  add("idf", rule.idf);
  add("shrink", rule.shrink);
  add("amplify", rule.amplify);
  add("significance", rule.significance);
  add("negative", rule.negative);
  add("vote", rule.vote);
  add("clip", rule.clip);
  add("blend", rule.blend);
  return text.str();
}

}  // namespace cairn::test
