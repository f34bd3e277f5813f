@0xc41a7e5d9b3f2a61;
# The values in a store. docs/format.md gives the keys and how operands merge.
# Each is one segment with no framing. Fields may be added, never changed.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("cairn::schema");

struct Header {
  format @0 :UInt32;
  scale @1 :Text;  # As --scale takes it.
}

struct Ledger {
  commits @0 :UInt64;
  writes @1 :UInt64;  # Ratings added, changed or removed, ever.
  userLimit @2 :UInt32;
  itemLimit @3 :UInt32;
  users @4 :UInt32;
  items @5 :UInt32;
  ratings @6 :UInt64;
  levelSum @7 :UInt64;
  removals @8 :UInt64;       # Rises with each rating that is removed, from a random start.
  userNumbering @9 :UInt64;  # Random, and new whenever users are renumbered.
  itemNumbering @10 :UInt64;
}

struct Counter {
  value @0 :UInt64;
}

struct Position {
  offset @0 :UInt64;
  fingerprint @1 :Data;
}

struct Receipt {
  # What is remembered of a write that carried a retry key.
  contentsHash @0 :Data;
  time @1 :Int64;
  serial @2 :UInt64;
  result @3 :List(UInt64);
}

struct Names {
  struct Name {
    number @0 :UInt32;
    id @1 :Data;  # Empty removes it.
  }
  names @0 :List(Name);
}

struct Links {
  # A case's ratings, or one block of an item's relevance arcs.
  gaps @0 :List(UInt32);     # Each number less the one before; the first is itself.
  levels @1 :Data;           # 0 removes the link.
  values @2 :List(Float64);  # As given. NaN, or no list: exactly the level's value.
  times @3 :List(Int64);     # The least Int64, or no list: no time. Only format 1 writes it.
  packed @4 :Data;           # If any link has a time, in place of gaps, levels and times.
}

struct DaySums {
  # Some items' tallies for one day, or the calendar.
  packed @0 :Data;
}

struct Entities {
  struct Entity {
    item @0 :UInt32;
    count @1 :Int32;
    value @2 :Float64;
    y @3 :UInt8;
    ySquared @4 :UInt16;
  }
  entities @0 :List(Entity);
}

struct Catalog {
  struct Entry {
    id @0 :Data;
    title @1 :Data;
    tags @2 :List(Data);
    fields @3 :List(Field);  # In order of name.
  }
  struct Field {
    name @0 :Data;
    text @1 :Data;
    number @2 :Float64;  # The value, if the text is empty.
  }
  entries @0 :List(Entry);
}

struct IdNode {
  # A node of the B+ tree that keeps the catalogue's ids in order. A leaf has only ids.
  ids @0 :List(Data);         # Each child's first.
  children @1 :List(UInt64);
  counts @2 :List(UInt64);    # Of the ids below each child.
  lastNode @3 :UInt64;        # In the root: the highest number that a node has had.
}

struct SavedList {
  struct Option {
    name @0 :Data;
    values @1 :List(Data);
  }
  options @0 :List(Option);
}

struct Settings {
  struct Option {
    name @0 :Text;
    value @1 :Text;
  }
  format1Lists @0 :List(Float64);  # Only the migration reads these two.
  format1Ratings @1 :List(Float64);
  lists @2 :List(Option);  # No list: no rule is saved.
  ratings @3 :List(Option);
  next @4 :List(Option);
}

struct Model {
  stamp @0 :UInt64;  # Random, to tell it from the one it replaced.
  scale @2 :Text;
  format1Options @3 :List(Float64);  # Only the migration reads these.

  # The ledger's, in the state it was computed from.
  writes @1 :UInt64;
  removals @4 :UInt64;
  userNumbering @5 :UInt64;
  itemNumbering @6 :UInt64;

  # Each Text is one of the words that the option of that name takes.
  method @7 :Text;
  itemPeers @8 :Bool;  # Otherwise the peers are users.
  dimensions @9 :UInt64;
  fill @10 :Text;
  covariance @11 :Text;
  project @12 :Text;
  groups @13 :Groups;  # Absent if it has none.

  struct Groups {
    k @0 :UInt64;
    negative @1 :Bool;
    similarity @2 :Text;
    idf @3 :Bool;
    onPreference @4 :Bool;  # Cosines take each rating's preference in place of its value.
    shrink @5 :Float64;
    amplify @6 :Float64;
    significance @7 :Float64;
  }
}

struct ModelPiece {
  integers @0 :List(UInt32);
  floats @1 :List(Float32);
}

struct Summaries {
  struct Summary {
    user @0 :UInt32;
    count @1 :Int32;
    sum @2 :Int64;
    squares @3 :Int64;
  }
  summaries @0 :List(Summary);
}
