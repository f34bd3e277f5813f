#pragma once

#include "tools/wire/json_writer.hpp"
#include "tools/wire/results.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace cairn::wire {

/// What a query's answers mean, which their type alone does not say.
struct AnswerStyle {
  /// The key for a Neighbor's id.
  std::string_view id_key = "neighbor";
  /// Whether each answer has an item whose title can be shown.
  bool titled = true;
  /// Whether scores are ratings, which have labels on an ordinal scale.
  bool ratings = false;
  bool explained = false;
  /// Whether the list may have pinned items.
  bool pinned = false;
};

/// Adds titles, labels and explanations to answers (a Pick, Prospect, Neighbor or Estimate), in the
/// same way for the command and the server.
class Answers {
 public:
  /// `store` should be the snapshot that gave the answers, and must outlive this.
  Answers(const Store& store, AnswerStyle style);

  /// Calls visit(key, value) for the answer's fields and then its title, label and lag, which are
  /// optionals. Every answer has the same keys. `about` is the item that the query was about, if
  /// any; it is titled when the answer has no item of its own.
  template <class Answer>
  void for_each_column(const Answer& answer, std::string_view about, const auto& visit) {
    constexpr bool is_neighbor = std::same_as<Answer, Neighbor>;
    for_each_field(answer, [&]<class Value>(std::string_view name, const Value& value) {
      if constexpr (!std::same_as<Value, Explanation>) {
        const bool comes_later = name == "lag" || (name == "source" && is_neighbor);
        if (!comes_later) visit(name == "id" ? style_.id_key : name, value);
      }
    });
    if (style_.titled && has_titles_) visit("title", title_of(item_of(answer, about)));
    // Only a catalogue or a pin can give a similar item a source other than its raters.
    if (is_neighbor && style_.titled && (has_titles_ || style_.pinned))
      visit("source", answer.source);
    if (labels_) visit("label", label_of(rating_of(answer)));
    visit("lag", answer.lag);
  }

  /// Writes those into an open object, without the absent ones, and then any explanation.
  template <class Answer>
  void write(const Answer& answer, std::string_view about, JsonWriter& json);
  /// The remainder is an entry too, so that the contributions alone add up to the score.
  void write_explanation(const Explanation& because, JsonWriter& json);

  /// Each title is read once, however many rows show it.
  std::optional<std::string_view> title_of(std::string_view item);
  [[nodiscard]] const AnswerStyle& style() const { return style_; }

 private:
  static std::string_view item_of(const auto& answer, std::string_view about) {
    if constexpr (requires { answer.item; }) return answer.item;
    if constexpr (requires { answer.id; }) return answer.id;
    return about;
  }
  static std::optional<double> rating_of(const auto& answer) {
    if constexpr (requires { answer.value; }) return answer.value;
    if constexpr (requires { answer.score; }) {
      // Other rows have scores too, but those are not ratings.
      if (answer.source == Source::neighbors || answer.source == Source::baseline)
        return answer.score;
    }
    return {};
  }
  [[nodiscard]] std::optional<std::string_view> label_of(std::optional<double> rating) const;

  const Store* store_;
  AnswerStyle style_;
  bool has_titles_;
  /// Set if answers get labels.
  std::optional<Scale> labels_;
  std::unordered_map<std::string, std::string> titles_;
};

}  // namespace cairn::wire
