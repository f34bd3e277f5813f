#include "tools/cli/answers.hpp"

#include "tools/cli/console.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <utility>

namespace cairn::cli {
namespace {

std::string as_sentence(const Explanation& because, std::string_view item_reason,
                        wire::Titles& titles) {
  std::vector<std::string> items;
  std::vector<std::string> users;
  for (const Explanation::Part& part : because.parts) {
    const std::string_view title = titles.of(part);
    (part.is_user ? users : items)
        .push_back(fmt::format("{} ({:+.4f})", title.empty() ? part.id : title, part.amount));
  }
  std::vector<std::string> reasons;
  if (!items.empty()) reasons.push_back(fmt::format("{} {}", item_reason, fmt::join(items, ", ")));
  if (!users.empty()) reasons.push_back(fmt::format("of user {}", fmt::join(users, ", user ")));
  return reasons.empty() ? "-" : fmt::format("because {}", fmt::join(reasons, " and "));
}

}  // namespace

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
    if (is_json) {
      wire::JsonWriter json(reasons);
      wire::write_explanation(because, titles_, json);
    } else {
      reasons = as_sentence(because, extras_.item_reason, titles_);
    }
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
