#include "tools/wire/answers.hpp"

#include "tools/wire/json_results.hpp"

namespace cairn::wire {
namespace {

template <class Value>
void write_if_present(std::string_view key, const Value& value, JsonWriter& json) {
  if constexpr (Optional<Value>) {
    if (!value) return;
  }
  write_json(value, json.key(key));
}

}  // namespace

Answers::Answers(const Store& store, AnswerStyle style)
    : store_(&store), style_(style), has_titles_(store.has_descriptions()) {
  if (!style.ratings) return;
  if (Scale scale = store.scale(); scale.kind() == Scale::Kind::ordinal) labels_ = std::move(scale);
}

template <class Answer>
void Answers::write(const Answer& answer, std::string_view about, JsonWriter& json) {
  for_each_column(answer, about, [&](std::string_view key, const auto& value) {
    write_if_present(key, value, json);
  });
  if (style_.explained) write_explanation(answer.because, json.key("because"));
}
template void Answers::write(const Pick&, std::string_view, JsonWriter&);
template void Answers::write(const Prospect&, std::string_view, JsonWriter&);
template void Answers::write(const Neighbor&, std::string_view, JsonWriter&);
template void Answers::write(const Estimate&, std::string_view, JsonWriter&);

void Answers::write_explanation(const Explanation& because, JsonWriter& json) {
  const auto write_part = [&](const Explanation::Part& part) {
    const char* const kind = part.is_user ? "user" : "item";
    json.member(part.is_boost ? "boost" : kind, part.id);
    if (!part.is_user && !part.is_boost) write_if_present("title", title_of(part.id), json);
    for_each_field(part, [&](std::string_view name, const auto& value) {
      if (name == "id" || name == "is_user" || name == "is_boost") return;
      write_if_present(name == "amount" ? "contribution" : name, value, json);
    });
  };
  json.array([&] {
    for (const Explanation::Part& part : because.parts) json.object([&] { write_part(part); });
    json.object([&] { json.member("remainder", true).member("contribution", because.remainder); });
  });
}

std::optional<std::string_view> Answers::title_of(std::string_view item) {
  if (!has_titles_) return {};
  const auto [known, is_new] = titles_.try_emplace(std::string(item));
  if (is_new) known->second = store_->catalog_entry(item).value_or(CatalogEntry()).title;
  if (known->second.empty()) return {};
  return known->second;
}

std::optional<std::string_view> Answers::label_of(std::optional<double> rating) const {
  if (!labels_ || !rating) return {};
  return labels_->label_of(*rating);
}

}  // namespace cairn::wire
