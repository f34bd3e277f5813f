#include "tools/cli/answers.hpp"

#include "tools/cli/console.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <utility>

namespace cairn::cli {
namespace {

std::string as_sentence(const Explanation& because, std::string_view item_reason,
                        wire::Answers& annotator) {
  std::vector<std::string> items;
  std::vector<std::string> users;
  std::vector<std::string> boosts;
  for (const Explanation::Part& part : because.parts) {
    if (part.is_boost) {
      boosts.push_back(fmt::format("{} ({:+.4f})", part.id, part.amount));
      continue;
    }
    const std::string_view name =
        part.is_user ? part.id : annotator.title_of(part.id).value_or(part.id);
    const std::string rating =
        part.rating ? fmt::format(" {} {:g}", part.is_user ? "who gave" : "as", *part.rating) : "";
    (part.is_user ? users : items)
        .push_back(fmt::format("{}{} ({:+.4f})", name, rating, part.amount));
  }
  std::vector<std::string> reasons;
  if (!items.empty()) reasons.push_back(fmt::format("{} {}", item_reason, fmt::join(items, ", ")));
  if (!users.empty()) reasons.push_back(fmt::format("of user {}", fmt::join(users, ", user ")));
  if (!boosts.empty()) reasons.push_back(fmt::format("of the boost {}", fmt::join(boosts, ", ")));
  return reasons.empty() ? "-" : fmt::format("because {}", fmt::join(reasons, " and "));
}

/// JSON leaves an absent value out. A table shows a dash, aligned like the rest of its column.
template <class Value>
Cell answer_cell(const Value& value, Style style) {
  if constexpr (wire::Optional<Value>) {
    const bool is_text = std::is_convertible_v<typename Value::value_type, std::string_view>;
    if (!value) return style == Style::table && is_text ? Cell("-") : Cell(Omitted());
  }
  return cell_of(value);
}

}  // namespace

Cell label_cell(const Scale& scale, double rating) {
  return scale.kind() == Scale::Kind::ordinal ? Cell(scale.label_of(rating)) : Omitted();
}

template <class Answer>
Answers<Answer>::Answers(const Store& store, Style style, AnswerLayout layout)
    : style_(style),
      layout_(std::move(layout)),
      annotator_(store, layout_.style),
      row_(style),
      // Every answer has the same keys, so an empty one gives the heading.
      results_(style, row_for(std::vector<Cell>(layout_.asked.size(), ""), Answer()).keys()) {}

template <class Answer>
const OutputRow& Answers<Answer>::row_for(std::span<const Cell> asked, const Answer& answer) {
  row_.clear();
  std::string_view about;
  for (std::size_t at = 0; at < layout_.asked.size(); ++at) {
    row_.add(layout_.asked[at], asked[at]);
    if (layout_.asked[at] == "item") about = std::get<std::string_view>(asked[at]);
  }
  annotator_.for_each_column(answer, about, [&](std::string_view key, const auto& value) {
    // Under a table, finish() gives the lag in a note.
    if (style_ == Style::json || key != "lag") row_.add(key, answer_cell(value, style_));
  });
  if (!layout_.style.explained) return row_;
  row_.add("remainder", answer.because.remainder);
  if (style_ == Style::table) {
    // A new item stands in a list for items that suit the asker, who need not have rated them.
    const bool resembles = answer.source == Source::content && !std::same_as<Answer, Prospect>;
    reasons_ =
        as_sentence(answer.because, resembles ? "it resembles" : layout_.item_reason, annotator_);
    return row_.add("because", reasons_);
  }
  JsonText because;
  wire::JsonWriter json(because.text);
  annotator_.write_explanation(answer.because, json);
  return row_.add("because", because);
}

template <class Answer>
void Answers<Answer>::add(std::initializer_list<Cell> asked, const Answer& answer) {
  results_.add(row_for(asked, answer).cells());
  if (answer.lag) lag_ = answer.lag;
}

template <class Answer>
void Answers<Answer>::finish() {
  results_.flush();
  if (!lag_) return;
  note(fmt::format("answered from a stored model, which lags {} write{}{}", *lag_,
                   *lag_ == 1 ? "" : "s", *lag_ == 0 ? "" : "; precompute renews it"));
}

template class Answers<Pick>;
template class Answers<Prospect>;
template class Answers<Neighbor>;
template class Answers<Estimate>;

}  // namespace cairn::cli
