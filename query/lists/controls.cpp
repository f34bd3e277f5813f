#include "query/lists/controls.hpp"

#include "query/lists/caps.hpp"
#include "query/lists/filter.hpp"
#include "query/rules/refusals.hpp"
#include "storage/format/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cairn::query {
namespace {

using storage::ColumnName;
using storage::Condition;

class Notes {
 public:
  explicit Notes(const storage::StoredNet& net) : net_(&net) {}

  void check(const Condition& condition) {
    if (!condition.is_about_tags()) {
      if (!matches_rated(condition)) check_column(condition.column());
      return;
    }
    for (const FieldValue& value : condition.values()) {
      const auto& tag = std::get<std::string>(value);
      if (!is_used(tag)) {
        const bool looks_like_two = tag.find_first_of(",|") != std::string::npos;
        add(fmt::format("no item has the tag \"{}\"{}", tag,
                        looks_like_two ? "; for several tags, give each on its own" : ""));
      }
    }
  }

  void check_column(const std::string& name) {
    const ColumnName column =
        name == "tag" ? ColumnName{ColumnName::Kind::tags} : ColumnName{.field = name};
    if (net_->catalog().column(net_->state(), column)->rows() == 0) {
      add(fmt::format("no item has a value in the column \"{}\"", name));
    }
  }

  void check_pin(const std::string& item) {
    if (!net_->find(Side::items, item) && !storage::read_entry(net_->state().snapshot, item)) {
      add(fmt::format("the pinned item \"{}\" is unknown, and was left out", item));
    }
  }

  std::vector<std::string> take() { return std::move(notes_); }

 private:
  // The list has just used this set, so it usually settles the matter at no cost.
  [[nodiscard]] bool matches_rated(const Condition& condition) const {
    return net_->catalog().matching(net_->state(), condition)->size() > 0;
  }

  [[nodiscard]] bool is_used(const std::string& tag) const {
    if (matches_rated(Condition::has_tag(tag))) return true;
    const auto column = net_->catalog().column(net_->state(), {ColumnName::Kind::tags});
    return std::ranges::any_of(column->pages(), [term = storage::tag_term(tag)](const auto& page) {
      return !page->with_term(term).empty();
    });
  }

  void add(std::string note) {
    if (std::ranges::find(notes_, note) == notes_.end()) notes_.push_back(std::move(note));
  }

  const storage::StoredNet* net_;
  std::vector<std::string> notes_;
};

}  // namespace

void check_controls(const ListOptions& options) {
  // Each may take a pass over a column of the catalogue.
  constexpr std::size_t most = 100;
  refuse_if(
      options.tags.size() + options.filters.size() + options.boosts.size() + options.caps.size() >
          most,
      "a list takes at most 100 tags, filters, boosts and caps in all");
  refuse_if(options.variety && !(*options.variety >= 0 && *options.variety <= 1),
            "variety must be a number from 0 to 1");
  refuse_if(options.again && options.new_items.value_or(0) > 0,
            "again lists only what the user already has, so it has no place for new items");
  conditions_of(options);
  for (const std::string& text : options.boosts) Boost::parse(text);
  for (const std::string& text : options.caps) Cap::parse(text);
}

std::vector<std::string> notes_on_controls(const storage::StoredNet& net,
                                           const ListOptions& options) {
  check_controls(options);
  Notes notes(net);
  for (const Condition& condition : conditions_of(options)) notes.check(condition);
  for (const std::string& text : options.boosts) notes.check(Boost::parse(text).condition);
  for (const std::string& text : options.caps) notes.check_column(Cap::parse(text).column);
  for (const std::string& item : options.pins) notes.check_pin(item);
  return notes.take();
}

}  // namespace cairn::query
