// catalog, hide and unhide.

#include "tools/cli/console.hpp"
#include "tools/cli/groups.hpp"
#include "tools/cli/target.hpp"
#include "tools/wire/escape.hpp"
#include "tools/wire/json_results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cairn::cli {
namespace {

void show_catalog(const Arguments& arguments) {
  const Style style = style_of(arguments);
  const bool is_json = style == Style::json;
  const Store store = open_store(arguments, OpenMode::read_only);
  const std::optional<PageOptions> paging = page_options_of(arguments);
  const Page<CatalogEntry> page =
      paging ? store.catalog_page(*paging) : Page<CatalogEntry>{store.catalog()};
  // A table has the last column only if it would hold something.
  std::vector<std::string_view> keys = {"item", "hidden", "title", "tags"};
  if (is_json ||
      std::ranges::any_of(page.entries, [](const auto& one) { return !one.fields.empty(); })) {
    keys.emplace_back("fields");
  }
  Results results(style, keys);
  for (const CatalogEntry& entry : page.entries) {
    const std::string tags =
        is_json ? wire::json_array(entry.tags) : fmt::to_string(fmt::join(entry.tags, "|"));
    results.add({entry.item, JsonText{entry.hidden ? "true" : "false"}, entry.title,
                 is_json ? Cell(JsonText{tags}) : Cell(tags),
                 JsonText{wire::as_json(entry.fields)}});
  }
  results.flush();
  note_next_page(page.next);
}

void catalog(const Arguments& arguments) {
  if (!arguments.has("FILE")) return show_catalog(arguments);
  if (page_options_of(arguments))
    throw UsageError("-n, --after and --offset are for printing, with no FILE");
  const FileFormat format = format_of(arguments);
  Results results(style_of(arguments), {"rows", "changed"});
  Store store = open_store(arguments, format.dry_run ? OpenMode::read_only : OpenMode::must_exist);
  Batch batch;
  const FileSummary file = read_catalog(arguments.text("FILE"), batch, format);
  results.add({file.rows, std::uint64_t{format.dry_run ? 0 : store.write(batch)}});
  note_reading(file);
  if (!batch.descriptions().empty() && !batch.descriptions().front().fields.empty()) {
    std::string names;
    for (const auto& [name, value] : batch.descriptions().front().fields)
      names += ", " + wire::printable(name);
    note("other columns, kept as fields: " + names.substr(2));
  }
  results.flush();
}

void hide(const Arguments& arguments) {
  Store store = open_store(arguments, OpenMode::must_exist);
  Batch batch;
  for (const std::string& item : arguments.texts("ITEM")) {
    if (!store.has_item(item)) note_unknown("item", item, "it will be hidden once it has ratings");
    batch.hide(item);
  }
  store.write(batch);
}

void unhide(const Arguments& arguments) {
  Store store = open_store(arguments, OpenMode::must_exist);
  Batch batch;
  for (const std::string& item : arguments.texts("ITEM")) {
    const auto entry = store.catalog_entry(item);
    if (!entry || !entry->hidden) note(fmt::format("\"{}\" was not hidden", wire::printable(item)));
    batch.unhide(item);
  }
  store.write(batch);
}

}  // namespace

std::vector<Command> catalog_commands() {
  using enum Parameter::Kind;
  const Parameter file = {"FILE",
                          "Rows of item, title, tags and any other columns; - is standard input"};
  const Parameters items = join({store_parameters(), {{"ITEM", "One or more items", repeated}}});
  return {
      {"catalog", "Load titles, tags and other columns or, with no file, print the catalogue",
       join({store_parameters(),
             {file},
             page_parameters(),
             format_parameters({"catalogues", "loading"})}),
       catalog},
      {"hide", "Keep items out of every list; their ratings stay", items, hide},
      {"unhide", "Let hidden items into lists again", items, unhide},
  };
}

}  // namespace cairn::cli
