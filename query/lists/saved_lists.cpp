#include "query/lists/saved_lists.hpp"

#include "query/lists/controls.hpp"
#include "query/rules/refusals.hpp"
#include "storage/format/saved_lists.hpp"

#include <cairn/options.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace cairn {

ListOptions query::options_from(const OptionTexts& saved) {
  ListOptions list;
  for (const auto& [name, texts] : saved) {
    // An option that a later version added is left out.
    if (const auto* option = options::find(options::list_options(), name)) option->set(list, texts);
  }
  return list;
}

ListOptions query::with_saved_list(const storage::State& state, ListOptions options) {
  if (!options.saved) return options;
  const auto texts = storage::read_saved_list(state.snapshot, *options.saved);
  if (!texts) {
    throw Error(ErrorKind::invalid_input, fmt::format("no list is saved under the name \"{}\"",
                                                      options.saved->substr(0, max_id_bytes)));
  }
  const ListOptions saved = options_from(*texts);
  for (const auto field : {&ListOptions::exclude, &ListOptions::tags, &ListOptions::filters,
                           &ListOptions::boosts, &ListOptions::pins, &ListOptions::caps}) {
    (options.*field).insert((options.*field).end(), (saved.*field).begin(), (saved.*field).end());
  }
  if (options.only && saved.only) {
    const std::set<std::string_view> allowed(saved.only->begin(), saved.only->end());
    std::erase_if(*options.only, [&](const std::string& id) { return !allowed.contains(id); });
  } else if (saved.only) {
    options.only = saved.only;
  }
  if (!options.variety) options.variety = saved.variety;
  if (!options.new_items) options.new_items = saved.new_items;
  options.include_rated |= saved.include_rated;
  options.again |= saved.again;
  options.saved.reset();
  return options;
}

Batch& Batch::save_list(std::string name, const ListOptions& options) {
  query::refuse_if(options.rule != Rule() || options.count != ListOptions().count ||
                       options.offset != 0 || options.where || options.saved,
                   "a saved list keeps filters, boosts and the like, but no rule, count, offset, "
                   "predicate or other saved list");
  // Whatever is wrong must be found now, and not by every later query.
  query::check_controls(options);
  ListOptions kept = options;
  if (kept.tag) kept.tags.push_back(*kept.tag);
  OptionTexts texts;
  for (const auto& option : options::list_options()) {
    if (auto given = option.get(kept)) texts.emplace(option.name, *std::move(given));
  }
  saved_lists_.push_back({std::move(name), std::move(texts)});
  return push(Action::save_list, {}, {});
}

}  // namespace cairn
