// forget and merge.

#include "tools/cli/groups.hpp"
#include "tools/cli/target.hpp"
#include "tools/wire/escape.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cairn::cli {
namespace {

/// Whichever of --user and --item was given.
class Subject {
 public:
  explicit Subject(const Arguments& arguments) : user_(arguments.has("--user")) {
    arguments.allow_one_of({"--user", "--item"});
    if (!user_ && !arguments.has("--item")) throw UsageError("--user or --item is required");
    text_ = arguments.text(user_ ? "--user" : "--item");
  }

  [[nodiscard]] bool is_user() const { return user_; }
  [[nodiscard]] std::string_view noun() const { return user_ ? "user" : "item"; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool known(const Store& store, std::string_view id) const {
    return user_ ? store.has_user(id) : store.has_item(id) || store.catalog_entry(id);
  }

 private:
  bool user_;
  std::string text_;
};

/// An id may hold a comma or start with @, and erasing cannot be undone, so this never guesses.
std::vector<std::string> ids_meant(const Subject& subject, const Store& store) {
  const std::string& text = subject.text();
  const auto known = [&](const std::string& id) { return subject.known(store, id); };
  const auto unclear = [&](std::string_view why) {
    return Error(ErrorKind::invalid_input,
                 fmt::format("\"{}\" {}, so nothing was forgotten; give --exact for one id, or "
                             "@FILE with one id a line",
                             wire::printable(text), why));
  };
  if (text.starts_with('@')) {
    if (!known(text)) return read_list(text);
    if (std::filesystem::exists(text.substr(1))) throw unclear("is both an id and a file");
    return {text};
  }
  if (text.find(',') == std::string::npos) return {text};

  auto parts = read_list(text);
  if (std::ranges::none_of(parts, known)) return {text};
  const bool is_list = std::ranges::all_of(parts, known);
  if (is_list && known(text)) throw unclear("is both an id and a list of ids");
  if (is_list) return parts;
  if (!known(text)) throw unclear("is neither a known id nor a list of known ids");
  return {text};
}

void forget(const Arguments& arguments) {
  const Subject subject(arguments);
  Store store = open_store(arguments, OpenMode::must_exist);
  Batch batch;
  const auto ids =
      arguments.flag("--exact") ? std::vector{subject.text()} : ids_meant(subject, store);
  for (const std::string& id : ids) {
    if (!subject.known(store, id)) note_unknown(subject.noun(), id, "there is nothing to forget");
    subject.is_user() ? batch.forget_user(id) : batch.forget_item(id);
  }
  print_count(arguments, "forgotten", store.write(batch));
}

void merge(const Arguments& arguments) {
  const Subject subject(arguments);
  const std::string& from = subject.text();
  const std::string& into = arguments.text("--into");
  Store store = open_store(arguments, OpenMode::must_exist);
  if (!subject.known(store, from)) note_unknown(subject.noun(), from, "there is nothing to merge");
  store.write(subject.is_user() ? Batch().merge_user(from, into) : Batch().merge_item(from, into));
}

}  // namespace

std::vector<Command> identity_commands() {
  using enum Parameter::Kind;
  const Parameters erased = {
      {"--user", "A user, a list A,B or @FILE with one id a line", optional, "LIST"},
      {"--item", "The same for items", optional, "LIST"},
      {"--exact", "Take the text as one id, even if it holds a comma or starts with @", flag}};
  const Parameters joined = {{"--user", "The user whose ratings move", optional, "FROM"},
                             {"--item", "The item whose ratings move", optional, "FROM"},
                             {"--into", "The id that stays", required, "TO"}};
  return {
      {"forget", "Erase users or items; compact then clears them from the files",
       join({store_parameters(), erased}), forget},
      {"merge", "Join a visitor to an account, or a duplicate item to another",
       join({store_parameters(), joined}), merge},
  };
}

}  // namespace cairn::cli
