#include "storage/format/id_order.hpp"

#include "storage/format/message.hpp"

#include <schema.capnp.h>

#include <algorithm>
#include <utility>

namespace cairn::storage {
namespace {

using NodeEntries = std::vector<IdNode::Entry>;

constexpr std::uint64_t root_node = 0;
constexpr std::size_t most_entries = 128;
// No sound tree comes near this. It stops a damaged one that has a cycle.
constexpr int greatest_depth = 16;

std::string node_key(std::uint64_t node) {
  return std::string(id_order_prefix) + keys::number(static_cast<Number>(node >> 32U)) +
         keys::number(static_cast<Number>(node));
}

bool is_leaf(const IdNode& node) { return node.entries.empty() || node.entries.front().child == 0; }

std::uint64_t ids_below(std::span<const IdNode::Entry> entries) {
  std::uint64_t total = 0;
  for (const IdNode::Entry& entry : entries) total += entry.count;
  return total;
}

std::string encode_node(const IdNode& node) {
  std::size_t bytes = 0;
  for (const IdNode::Entry& entry : node.entries)
    bytes += entry.id.size() + (4 * sizeof(capnp::word));
  return build_message<schema::IdNode>(bytes, [&](auto stored) {
    const unsigned size = list_size(node.entries.size());
    stored.setLastNode(node.last_node);
    auto ids = stored.initIds(size);
    for (unsigned i = 0; i < size; ++i) ids.set(i, as_data(node.entries[i].id));
    if (is_leaf(node)) return;
    auto children = stored.initChildren(size);
    auto counts = stored.initCounts(size);
    for (unsigned i = 0; i < size; ++i) {
      children.set(i, node.entries[i].child);
      counts.set(i, node.entries[i].count);
    }
  });
}

IdNode read_node(const Snapshot& snapshot, std::uint64_t number) {
  IdNode node;
  std::string bytes;
  if (!snapshot.get(Family::items, node_key(number), bytes)) {
    if (number != root_node) throw_damaged("a part of the catalogue's order is missing");
    return node;
  }
  read_message<schema::IdNode>(bytes, [&](auto stored) {
    node.last_node = stored.getLastNode();
    for (const auto id : stored.getIds()) node.entries.push_back({as_string(id)});
    const auto children = stored.getChildren();
    const auto counts = stored.getCounts();
    if (children.size() == 0) return;
    if (children.size() != node.entries.size() || counts.size() != children.size()) {
      throw_damaged("a part of the catalogue's order has lists of unequal length");
    }
    for (unsigned i = 0; i < children.size(); ++i) {
      node.entries[i].child = children[i];
      node.entries[i].count = counts[i];
    }
  });
  return node;
}

int deeper(int depth) {
  if (depth == greatest_depth) throw_damaged("the catalogue's order is deeper than it can be");
  return depth + 1;
}

// How many entries have an id that is not above `id`.
std::size_t count_up_to(const IdNode& node, std::string_view id) {
  const auto above = std::ranges::upper_bound(node.entries, id, {}, &IdNode::Entry::id);
  return static_cast<std::size_t>(above - node.entries.begin());
}

// How many of the ids below the node are not above `id`.
std::uint64_t rank_of(const Snapshot& snapshot, const IdNode& node, std::string_view id,
                      int depth) {
  const std::size_t entries = count_up_to(node, id);
  if (is_leaf(node) || entries == 0) return entries;
  return ids_below(std::span(node.entries).first(entries - 1)) +
         rank_of(snapshot, read_node(snapshot, node.entries[entries - 1].child), id, deeper(depth));
}

void collect(const Snapshot& snapshot, IdNode node, std::uint64_t skip, std::size_t count,
             std::vector<std::string>& ids, int depth) {
  for (IdNode::Entry& entry : node.entries) {
    if (ids.size() == count) return;
    if (skip >= entry.count) {
      skip -= entry.count;
    } else if (entry.child == 0) {
      ids.push_back(std::move(entry.id));
    } else {
      collect(snapshot, read_node(snapshot, entry.child), std::exchange(skip, 0), count, ids,
              deeper(depth));
    }
  }
}

}  // namespace

std::uint64_t count_ids(const Snapshot& snapshot) {
  return ids_below(read_node(snapshot, root_node).entries);
}

Page<std::string> read_id_page(const Snapshot& snapshot, const PageOptions& options) {
  IdNode top = read_node(snapshot, root_node);
  Page<std::string> page{{}, ids_below(top.entries)};
  const std::uint64_t first = rank_of(snapshot, top, options.after, 0) +
                              std::min<std::uint64_t>(options.offset, page.total);
  collect(snapshot, std::move(top), first, options.count, page.entries, 0);
  if (!page.entries.empty() && first + page.entries.size() < page.total) {
    page.next = page.entries.back();
  }
  return page;
}

IdNode& IdOrderEdits::node(std::uint64_t number) {
  const auto held = nodes_.find(number);
  if (held != nodes_.end()) return held->second;
  return nodes_[number] = before_ == nullptr ? IdNode() : read_node(*before_, number);
}

IdNode::Entry IdOrderEdits::add_node(NodeEntries entries) {
  IdNode::Entry link{entries.front().id, ++node(root_node).last_node, ids_below(entries)};
  nodes_[link.child].entries = std::move(entries);
  changed_.insert(link.child);
  return link;
}

// Nodes are never merged. A thin one wastes little, and an empty one goes.
void IdOrderEdits::mend(IdNode& parent, std::size_t position) {
  const auto link = parent.entries.begin() + static_cast<std::ptrdiff_t>(position);
  NodeEntries& entries = node(link->child).entries;
  if (entries.empty()) {
    parent.entries.erase(link);
    return;
  }
  link->id = entries.front().id;
  if (entries.size() <= most_entries) return;
  NodeEntries upper(entries.begin() + (most_entries / 2), entries.end());
  entries.resize(most_entries / 2);
  link->count = ids_below(entries);
  parent.entries.insert(link + 1, add_node(std::move(upper)));
}

bool IdOrderEdits::change_below(std::uint64_t number, std::string_view id, bool is_member,
                                int depth) {
  IdNode& here = node(number);
  const std::size_t up_to = count_up_to(here, id);
  if (is_leaf(here)) {
    const auto above = here.entries.begin() + static_cast<std::ptrdiff_t>(up_to);
    if ((up_to > 0 && (above - 1)->id == id) == is_member) return false;
    is_member ? here.entries.insert(above, {std::string(id)}) : here.entries.erase(above - 1);
  } else {
    const std::size_t position = std::max<std::size_t>(up_to, 1) - 1;
    IdNode::Entry& link = here.entries[position];
    if (!change_below(link.child, id, is_member, deeper(depth))) return false;
    is_member ? ++link.count : --link.count;
    mend(here, position);
  }
  changed_.insert(number);
  return true;
}

// The root keeps its number, so the tree grows and shrinks by moving entries out of it and into it.
void IdOrderEdits::change(std::string_view id, bool is_member) {
  if (!change_below(root_node, id, is_member, 0)) return;
  IdNode& top = node(root_node);
  if (top.entries.size() > most_entries) {
    top.entries = {add_node(std::move(top.entries))};
    mend(top, 0);
  }
  while (top.entries.size() == 1 && !is_leaf(top)) {
    const std::uint64_t only_child = top.entries.front().child;
    top.entries = std::exchange(node(only_child).entries, {});
    changed_.insert(only_child);
  }
}

void IdOrderEdits::encode_into(RecordSink& sink) const {
  for (const std::uint64_t number : changed_) {
    const IdNode& changed = nodes_.at(number);
    if (changed.entries.empty()) {
      sink.add(Family::items, Operation::erase, node_key(number), {});
    } else {
      sink.add(Family::items, Operation::put, node_key(number), encode_node(changed));
    }
  }
}

void IdOrderEdits::replace_stored(const Snapshot& stored, RecordSink& sink) const {
  encode_into(sink);
  // Insertions alone leave no gap in the numbers.
  const std::string first_unused = node_key(changed_.size());
  stored.scan_from(Family::items, id_order_prefix, first_unused,
                   [&](std::string_view key, std::string_view) {
                     sink.add(Family::items, Operation::erase, std::string(key), {});
                     return true;
                   });
}

}  // namespace cairn::storage
