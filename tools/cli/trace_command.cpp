// trace: the three stages of a query, as tables or as a Graphviz graph.

#include "tools/cli/console.hpp"
#include "tools/cli/groups.hpp"
#include "tools/cli/target.hpp"
#include "tools/wire/escape.hpp"

#include <fmt/format.h>

namespace cairn::cli {
namespace {

/// A table gets a title. JSON lines get a `stage` key.
Results begin_stage(Style style, std::string_view title, std::vector<std::string_view> keys) {
  if (style == Style::table) {
    print(title);
  } else {
    keys.emplace_back("stage");
  }
  return {style, keys};
}

void print_initial_activation(const Trace& trace, Style style) {
  Results results = begin_stage(style, "1. Initial activation\n", {"item", "x", "cases"});
  for (const Trace::Entity& entity : trace.entities) {
    if (!entity.initial) continue;
    results.add({entity.item, Exact{entity.terms.x}, std::uint64_t{entity.cases}, "initial"});
  }
  results.flush();
}

void print_similarity_propagation(const Trace& trace, Style style) {
  Results results = begin_stage(style, "\n2. Similarity propagation\n",
                                {"item", "xy", "x", "y", "xx", "yy", "cases"});
  for (const Trace::Entity& entity : trace.entities) {
    const auto& [xy, x, y, xx, yy] = entity.terms;
    results.add({entity.item, Exact{xy}, Exact{x}, Exact{y}, Exact{xx}, Exact{yy},
                 std::uint64_t{entity.cases}, "similarity"});
  }
  results.flush();
}

void print_relevance_propagation(const Trace& trace, Style style) {
  Results results = begin_stage(style, "\n3. Relevance propagation\n",
                                {"neighbor", "common", "xy", "x", "y", "xx", "yy", "similarity"});
  for (const Trace::Case& reached : trace.cases) {
    const Neighbor& peer = reached.neighbor;
    const auto& [xy, x, y, xx, yy] = reached.sums;
    results.add({peer.id, std::uint64_t{peer.common}, Exact{xy}, Exact{x}, Exact{y}, Exact{xx},
                 Exact{yy}, peer.similarity, "relevance"});
  }
  results.flush();
}

std::string dot_text(std::string_view id) {
  std::string text;
  for (const char byte : wire::printable(id)) {
    if (byte == '"' || byte == '\\') text += '\\';
    text += byte;
    if (byte == '&') text += "amp;";
  }
  return text;
}

std::string dot_entities(const Trace& trace) {
  std::string dot;
  for (std::size_t at = 0; at < trace.entities.size(); ++at) {
    const Trace::Entity& entity = trace.entities[at];
    dot += fmt::format("  e{} [label=\"{} = {:.12g}\"{}];\n", at, dot_text(entity.item),
                       entity.terms.y, entity.initial ? ", style=filled" : "");
  }
  return dot;
}

// Similarity arcs run from each initially active entity to its item's others, which lie beside it.
std::string dot_activations(const Trace& trace) {
  const auto& entities = trace.entities;
  std::string dot;
  std::size_t first_of_item = 0;
  for (std::size_t at = 0; at < entities.size(); ++at) {
    if (entities[at].item != entities[first_of_item].item) first_of_item = at;
    if (!entities[at].initial) continue;
    dot += fmt::format("  target -> e{};\n", at);
    for (std::size_t other = first_of_item;
         other < entities.size() && entities[other].item == entities[at].item; ++other) {
      if (other != at) dot += fmt::format("  e{} -> e{} [style=dashed];\n", at, other);
    }
  }
  return dot;
}

std::string dot_cases(const Trace& trace) {
  std::string dot;
  for (std::size_t at = 0; at < trace.cases.size(); ++at) {
    const Trace::Case& reached = trace.cases[at];
    dot += fmt::format("  c{} [shape=box, label=\"{}\\n{:.4f}\"];\n", at,
                       dot_text(reached.neighbor.id), reached.neighbor.similarity);
    for (const std::size_t entity : reached.entities) {
      dot += fmt::format("  e{} -> c{};\n", entity, at);
    }
  }
  return dot;
}

void trace(const Arguments& arguments) {
  require_one_target(arguments);
  arguments.allow_one_of({"--dot", "--json"});
  const ListOptions options = list_options_of(arguments);
  if (options.rule.explains()) throw UsageError("a trace is its own explanation; drop --explain");
  const Store store = open_store(arguments, OpenMode::read_only);
  const TargetArgument asker(arguments, store, "nothing is activated");
  const Trace stages = store.trace(asker.target(), options);
  if (arguments.flag("--dot")) {
    print(fmt::format("digraph net {{\n  rankdir=LR;\n  target [shape=box];\n{}{}{}}}\n",
                      dot_entities(stages), dot_activations(stages), dot_cases(stages)));
    return;
  }
  const Style style = style_of(arguments);
  print_initial_activation(stages, style);
  print_similarity_propagation(stages, style);
  print_relevance_propagation(stages, style);
}

}  // namespace

std::vector<Command> trace_commands() {
  const Parameter dot = {"--dot", "Draw the activated net for Graphviz", Parameter::Kind::flag};
  return {
      {"trace", "Show the three stages that find a user's neighbours",
       join({store_parameters(), target_parameters(), {dot}, list_parameters()}), trace},
  };
}

}  // namespace cairn::cli
