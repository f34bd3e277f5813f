#include "tools/cli/answers.hpp"

#include "tools/cli/console.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <string>
#include <utility>

namespace cairn::cli {
namespace {

std::string_view title_of(const Explanation::Part& part, Titles& titles) {
  return part.is_user ? std::string_view() : titles.of(part.id);
}

// The remainder is an entry too, so that the contributions alone add up to the score.
std::string as_json(const Explanation& because, Titles& titles) {
  std::string json = "[";
  for (const Explanation::Part& part : because.parts) {
    json += part.is_user ? R"({"user":)" : R"({"item":)";
    append_json_cell(part.id, json);
    if (const auto title = title_of(part, titles); !title.empty()) {
      json += R"(,"title":)";
      append_json_cell(title, json);
    }
    json += R"(,"contribution":)";
    append_json_cell(part.amount, json);
    json += "},";
  }
  json += R"({"remainder":true,"contribution":)";
  append_json_cell(because.remainder, json);
  return json + "}]";
}

std::string as_sentence(const Explanation& because, std::string_view item_reason, Titles& titles) {
  std::vector<std::string> items;
  std::vector<std::string> users;
  for (const Explanation::Part& part : because.parts) {
    const std::string_view title = title_of(part, titles);
    (part.is_user ? users : items)
        .push_back(fmt::format("{} ({:+.4f})", title.empty() ? part.id : title, part.amount));
  }
  std::vector<std::string> reasons;
  if (!items.empty()) reasons.push_back(fmt::format("{} {}", item_reason, fmt::join(items, ", ")));
  if (!users.empty()) reasons.push_back(fmt::format("of user {}", fmt::join(users, ", user ")));
  return reasons.empty() ? "-" : fmt::format("because {}", fmt::join(reasons, " and "));
}

}  // namespace

std::string_view name_of(Source source) {
  constexpr std::array<std::string_view, 3> names = {"neighbors", "popular", "baseline"};
  return names.at(static_cast<std::size_t>(source));
}

Cell label_cell(const Scale& scale, double rating) {
  return scale.kind() == Scale::Kind::ordinal ? Cell(scale.label_of(rating)) : Omitted();
}

Answers::Answers(const Store& store, Style style, std::vector<std::string_view> keys, Extras extras)
    : style_(style),
      extras_(std::move(extras)),
      titles_(store),
      results_(style, with_extras(std::move(keys))) {}

bool Answers::has_labels() const {
  return extras_.scale && extras_.scale->kind() == Scale::Kind::ordinal;
}

std::vector<std::string_view> Answers::with_extras(std::vector<std::string_view> keys) const {
  if (has_titles()) keys.emplace_back("title");
  if (has_labels()) keys.emplace_back("label");
  if (style_ == Style::json) keys.emplace_back("lag");
  if (extras_.explain) {
    keys.emplace_back("remainder");
    keys.emplace_back("because");
  }
  return keys;
}

void Answers::add(std::initializer_list<Cell> cells, Lag lag, const Explanation& because,
                  std::optional<double> rating) {
  const bool is_json = style_ == Style::json;
  row_ = cells;
  if (extras_.titled && has_titles()) {
    const std::string_view title = titles_.of(std::get<std::string_view>(row_[*extras_.titled]));
    row_.push_back(title.empty() ? (is_json ? Cell(Omitted()) : Cell("-")) : Cell(title));
  }
  if (extras_.scale && has_labels()) {
    row_.push_back(rating ? label_cell(*extras_.scale, *rating) : Omitted());
  }
  if (is_json) row_.push_back(lag ? Cell(*lag) : Omitted());
  std::string reasons;
  if (extras_.explain) {
    reasons =
        is_json ? as_json(because, titles_) : as_sentence(because, extras_.item_reason, titles_);
    row_.emplace_back(because.remainder);
    row_.push_back(is_json ? Cell(JsonText{reasons}) : Cell(reasons));
  }
  results_.add(row_);
  if (lag) lag_ = lag;
}

void Answers::finish() {
  results_.flush();
  if (!lag_) return;
  note(fmt::format("answered from a stored model, which lags {} write{}{}", *lag_,
                   *lag_ == 1 ? "" : "s", *lag_ == 0 ? "" : "; precompute renews it"));
}

}  // namespace cairn::cli
