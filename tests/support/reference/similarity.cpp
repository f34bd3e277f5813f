#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>
#include <vector>

#include "tests/support/reference/formulas.hpp"

namespace cairn::test::reference {
namespace {

/// What is left of zero after rounding.
constexpr double dust = 1e-9;

/// Two users, and the items that both rated.
class Overlap {
 public:
  struct Shared {
    const Subject* item;
    double x, y;
  };

  Overlap(const Matrix& matrix, const Method& method, const Subject& target, const Subject& other,
          std::span<const Shared> shared)
      : matrix_(&matrix), method_(&method), target_(&target), other_(&other), shared_(shared) {}

  [[nodiscard]] double similarity() const {
    switch (method_->similarity) {
      case Similarity::agreement:
        return agreement();
      case Similarity::pearson:
        return cosine([](const Subject& user, const Subject&) { return user.mean; });
      case Similarity::pearson_pairwise: {
        const double total = sum([&](const Shared& both) { return recency(both); });
        const double x = sum([&](const Shared& both) { return recency(both) * both.x; }) / total;
        const double y = sum([&](const Shared& both) { return recency(both) * both.y; }) / total;
        return cosine(
            [&](const Subject& user, const Subject&) { return &user == target_ ? x : y; });
      }
      case Similarity::cosine:
        return cosine([](const Subject&, const Subject&) { return 0.0; });
      case Similarity::cosine_full:
        return cosine_full();
      case Similarity::jaccard:
        return common() /
               (static_cast<double>(target_->row.size() + other_->row.size()) - common());
      case Similarity::msd:
        return 1 / (1 + (sum([](const Shared& both) { return std::pow(both.x - both.y, 2); }) /
                         common()));
      case Similarity::adjusted_cosine:
        return cosine([](const Subject&, const Subject& item) { return item.mean; });
      case Similarity::residual:
        return cosine([&](const Subject& user, const Subject& item) {
          return matrix_->baseline(user, item);
        });
    }
    throw std::logic_error("no reference for this similarity");
  }

 private:
  [[nodiscard]] double common() const { return static_cast<double>(shared_.size()); }
  [[nodiscard]] double recency(const Shared& both) const { return target_->weight(both.item->id); }

  template <class Term>
  [[nodiscard]] double sum(Term term) const {
    double total = 0;
    for (const Shared& both : shared_) total += term(both);
    return total;
  }

  [[nodiscard]] double rarity(const Subject& item) const {
    return static_cast<double>(matrix_->users().size()) / static_cast<double>(item.row.size());
  }

  template <class Center>
  [[nodiscard]] double cosine(Center center) const {
    double xy = 0;
    double xx = 0;
    double yy = 0;
    for (const Shared& both : shared_) {
      double weight = method_->idf ? std::log(rarity(*both.item)) : 1;
      if (method_->idf_unit > 0)
        weight = std::round(weight / method_->idf_unit) * method_->idf_unit;
      weight *= recency(both);
      const double x = both.x - center(*target_, *both.item);
      const double y = both.y - center(*other_, *both.item);
      xy += weight * x * y;
      xx += weight * x * x;
      yy += weight * y * y;
    }
    return std::abs(xy) < dust ? 0 : xy / std::sqrt(xx * yy);
  }

  [[nodiscard]] double cosine_full() const {
    const auto read = [&](double value) {
      return method_->on_preference ? matrix_->preference(value) : value;
    };
    const auto squares = [&](const Subject& user) {
      double total = 0;
      for (const auto& [item, value] : user.row) total += read(value) * read(value);
      return total;
    };
    const double xy = sum([&](const Shared& both) { return read(both.x) * read(both.y); });
    return std::abs(xy) < dust ? 0 : xy / std::sqrt(squares(*target_) * squares(*other_));
  }

  [[nodiscard]] double agreement() const {
    const Scale& scale = matrix_->scale();
    const double total = sum([&](const Shared& both) {
      const double distance =
          both.x == both.y ? 0 : std::abs(both.x - both.y) / (scale.high() - scale.low());
      const double agreed = matrix_->is_amount() ? matrix_->preference(both.x)
                                                 : std::max(0.0, 1 - (distance * 4 / 3));
      return agreed * recency(both) *
             std::pow(static_cast<double>(both.item->row.size()) + 2, -0.3);
    });
    return total / std::pow(static_cast<double>(other_->row.size()) + 2, 0.625);
  }

  const Matrix* matrix_;
  const Method* method_;
  const Subject* target_;
  const Subject* other_;
  std::span<const Shared> shared_;
};

double modified(double similarity, double common, const Method& method) {
  similarity *= common / (common + method.shrink);
  similarity = std::copysign(std::pow(std::abs(similarity), method.amplify), similarity);
  if (method.significance > 0) similarity *= std::min(common / method.significance, 1.0);
  return similarity;
}

}  // namespace

Answers similarities(const Matrix& matrix, const Subject& subject, const Method& method) {
  std::map<std::string, std::vector<Overlap::Shared>> shared;
  for (const auto& [id, x] : subject.row) {
    const Subject& item = matrix.item(id);
    for (const auto& [user, y] : item.row) shared[user].push_back({&item, x, y});
  }
  shared.erase(subject.id);

  Answers similar;
  for (const auto& [user, both] : shared) {
    const auto common = static_cast<std::uint32_t>(both.size());
    const Overlap overlap(matrix, method, subject, matrix.users().at(user), both);
    const double value = modified(overlap.similarity(), common, method);
    if (value > 0 || method.negative)
      similar.emplace_hint(similar.end(), user, Answer{value, common});
  }
  return similar;
}

bool keep_nearest(Answers& similar, const Method& method) {
  if (similar.size() <= method.k) return true;
  std::vector<double> values;
  for (const auto& [id, answer] : similar) values.push_back(answer.value);
  std::ranges::sort(values, std::greater{});
  const double last = values[method.k - 1];
  const auto ties = [&](double value) { return std::abs(value - last) < 1e-13; };
  // Cairn rounds a similarity before it modifies it, so only equal counts are then sure to tie.
  const bool counts_matter = method.shrink > 0 || method.significance > 0;
  const bool rough = method.similarity == Similarity::agreement;
  const double blur = rough ? 1e-3 : 1e-7 * std::max(std::abs(last), 1e-3);
  bool settled = true;
  if (last - values[method.k] < blur) {
    std::set<std::uint32_t> counts;
    for (const auto& [id, answer] : similar) {
      if (std::abs(answer.value - last) >= blur) continue;
      counts.insert(answer.support);
      settled = settled && !rough && ties(answer.value) && (!counts_matter || counts.size() == 1);
    }
  }

  auto room = std::ranges::count_if(std::span(values).first(method.k), ties);
  std::erase_if(similar, [&](const auto& entry) {
    return ties(entry.second.value) ? room-- <= 0 : entry.second.value < last;
  });
  return settled;
}

}  // namespace cairn::test::reference
