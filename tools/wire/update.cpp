#include "tools/wire/update.hpp"

#include "tools/wire/rules.hpp"

#include <cairn/files.hpp>

#include <fmt/format.h>

namespace cairn::wire {
namespace {

double amount_of(const json::value& value) { return options::parse_number(text_of(value)); }

void take_rating(std::string_view op, Members& members, const Scale& scale, Batch& batch) {
  const std::string user = members.require("user", id_of);
  const std::string item = members.require("item", id_of);
  if (op == "unrate") {
    batch.unrate(user, item);
    return;
  }
  const auto time = take_time(members);
  const auto on_scale = [&](const json::value& value) { return rating_of(value, scale); };
  if (op == "add") {
    batch.add(user, item, members.take("amount", amount_of).value_or(1), time);
  } else if (scale.kind() == Scale::Kind::unary) {
    batch.rate(user, item, members.take("rating", on_scale).value_or(1), time);
  } else {
    batch.rate(user, item, members.require("rating", on_scale), time);
  }
}

void take_identity_change(std::string_view op, Members& members, Batch& batch) {
  const auto user = members.take("user", id_of);
  const auto item = members.take("item", id_of);
  if (user.has_value() == item.has_value()) refuse(R"(give either "user" or "item")");
  if (op == "forget") {
    user ? batch.forget_user(*user) : batch.forget_item(*item);
    return;
  }
  const std::string into = members.require("into", id_of);
  user ? batch.merge_user(*user, into) : batch.merge_item(*item, into);
}

std::optional<FieldValue> field_of(const json::value& value) {
  if (value.is_null()) return {};
  if (value.is_double()) return value.get_double();
  // A whole number that a double would round is kept as its digits.
  return value.is_string() ? FieldValue(text_of(value)) : parse_field(text_of(value));
}

void take_description(Members& members, Batch& batch) {
  CatalogUpdate update{members.require("item", id_of), members.take("title", text_of),
                       members.take("tags", ids_of)};
  if (const json::value* const fields = members.take("fields")) {
    if (!fields->is_object()) refuse("fields: expected an object of values by name");
    for (const json::key_value_pair& field : fields->get_object()) {
      const auto name = [&] { return std::string(field.key()); };
      update.fields[name()] = with_place(name, [&] { return field_of(field.value()); });
    }
  }
  batch.update(std::move(update));
}

void read_change(const json::value& change, const Scale& scale, Batch& batch) {
  Members members(change);
  const std::string op = members.take("op", text_of).value_or("rate");
  if (op == "rate" || op == "add" || op == "unrate") {
    take_rating(op, members, scale, batch);
  } else if (op == "forget" || op == "merge") {
    take_identity_change(op, members, batch);
  } else if (op == "describe") {
    take_description(members, batch);
  } else if (op == "hide") {
    batch.hide(members.require("item", id_of));
  } else if (op == "unhide") {
    batch.unhide(members.require("item", id_of));
  } else if (op == "save-list") {
    std::string name = members.require("name", id_of);
    batch.save_list(std::move(name), take_options(options::list_options(), members));
  } else if (op == "delete-list") {
    batch.delete_list(members.require("name", id_of));
  } else {
    refuse(
        "op: expected rate, add, unrate, forget, merge, describe, hide, unhide, save-list or "
        "delete-list");
  }
  members.finish();
}

void visit_changes(const json::value& message, const auto& visit) {
  if (!message.is_array()) return visit(message);
  for (std::size_t count = 0; const json::value& change : message.get_array()) {
    ++count;
    with_place([&] { return fmt::format("change {}", count); }, [&] { visit(change); });
  }
}

std::optional<Settings> settings_in(const json::value& message) {
  if (!message.is_object()) return {};
  Members members(message);
  if (members.take("op", text_of) != "settings") return {};
  const Settings settings = take_settings(members);
  members.finish();
  return settings;
}

Update update_of(const json::value& message, const Scale& scale) {
  Update update{.batch = {}, .settings = settings_in(message)};
  if (update.settings) return update;
  visit_changes(message,
                [&](const json::value& change) { read_change(change, scale, update.batch); });
  return update;
}

}  // namespace

Time time_of(const json::value& value) {
  if (value.is_string()) return parse_time(value.get_string());
  json::error_code fault;
  const Time time = value.to_number<Time>(fault);
  if (fault) refuse("expected whole epoch seconds, or a date as a string");
  return time;
}

std::optional<Time> take_time(Members& members) {
  const auto time = members.take("timestamp", time_of);
  return time ? time : members.take("time", time_of);
}

Update read_update(std::string_view text, const Scale& scale) {
  return update_of(parse_json(text), scale);
}

Update checked_update(const json::value& message, const Store& store) {
  const Scale scale = store.scale();
  Update update = update_of(message, scale);
  try {
    store.check(update.batch);
  } catch (const Error&) {
    // Check the changes again one at a time, so that the message can say which is at fault.
    visit_changes(message,
                  [&](const json::value& change) { store.check(update_of(change, scale).batch); });
    throw;
  }
  return update;
}

}  // namespace cairn::wire
