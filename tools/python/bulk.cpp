// Calls that take or give whole columns.

#include "tools/python/columns_in.hpp"
#include "tools/python/columns_out.hpp"
#include "tools/python/handle.hpp"
#include "tools/python/keywords.hpp"

#include <functional>

namespace cairn::python {
namespace {

using py::literals::operator""_a;

constexpr std::size_t rows_between_polls = 4096;

constexpr AnswerTable::Layout picks{"user", "item", "score", nullptr, true};
constexpr AnswerTable::Layout similar_users{"user", "neighbor", "similarity", "common", false};
constexpr AnswerTable::Layout similar_items{"item", "neighbor", "similarity", "common", false};
constexpr AnswerTable::Layout estimates{"user", "item", "value", "neighbors", true};

py::object load(Handle& handle, py::handle users, py::handle items, py::handle values,
                py::handle times, py::handle add) {
  const Scale scale = handle.run(std::mem_fn(&Store::scale));
  const bool adds = flag_of(add, "add");
  if (adds && scale.kind() != Scale::Kind::counts) {
    refuse("add needs the scale counts, and this store has " + scale.to_string());
  }
  IdColumn user_ids(users, "user");
  IdColumn item_ids(items, "item");
  require_rows(user_ids, item_ids.size(), "items");
  std::optional<NumberColumn> ratings;
  std::optional<NumberColumn> seconds;
  if (!values.is_none()) {
    ratings.emplace(prepared("values", values, "values"),
                    [&](py::handle value) { return Value(value).on(scale); });
    require_rows(user_ids, ratings->size(), "values");
  } else if (!adds && scale.kind() != Scale::Kind::unary) {
    refuse("values is missing, and the scale " + scale.to_string() + " needs them");
  }
  if (!times.is_none()) {
    seconds.emplace(prepared("times", times, "times"), seconds_of);
    require_rows(user_ids, seconds->size(), "times");
  }

  Callbacks callbacks;
  return to_python(handle.run([&](Store& store) {
    Bulk bulk = adds ? Bulk::of_events() : Bulk(scale);
    for (std::size_t row = 0; row < user_ids.size(); ++row) {
      if (row % rows_between_polls == 0) callbacks.poll();
      in_row(row, [&] {
        bulk.add(user_ids[row], item_ids[row], ratings ? (*ratings)[row] : 1,
                 seconds ? time_at((*seconds)[row]) : std::nullopt);
      });
    }
    return store.load(std::move(bulk));
  }));
}

py::dict predict_many(Handle& handle, py::handle users, py::handle items,
                      const py::kwargs& keywords) {
  const Rule rule = rule_of(keywords);
  AnswerTable table(estimates, rule.explains());
  IdColumn user_ids(users, "user");
  IdColumn item_ids(items, "item");
  require_rows(user_ids, item_ids.size(), "items");
  handle.run([&](Store& store) {
    std::vector<Pair> pairs(user_ids.size());
    for (std::size_t row = 0; row < pairs.size(); ++row) {
      pairs[row] = {std::string(user_ids[row]), std::string(item_ids[row])};
    }
    const std::vector<Estimate> answers = store.predict(pairs, rule);
    for (std::size_t row = 0; row < pairs.size(); ++row) table.add(pairs[row], answers[row]);
  });
  return table.columns();
}

auto gathering(auto& table, Callbacks& callbacks) {
  return [&](std::string_view id, const auto& list) {
    callbacks.poll();
    for (const auto& entry : list) table.add(id, entry);
  };
}

auto handing_to(py::handle visit, Callbacks& callbacks, auto... explained) {
  return [=, &callbacks](std::string_view id, const auto& list) {
    callbacks.enter([&] { visit(id, to_python(list, explained...)); });
  };
}

template <auto query, const AnswerTable::Layout& layout>
py::object list_all(Handle& handle, py::handle visit, const py::kwargs& keywords) {
  Callbacks callbacks;
  const ListOptions options = list_options_of(keywords, callbacks);
  const auto ask = [&](const auto& visitor) {
    handle.run([&](Store& store) { (store.*query)(options, visitor); });
  };
  if (callable_or_none(visit, "visit")) {
    ask(handing_to(visit, callbacks, options.rule.explains()));
    return py::none();
  }
  AnswerTable table(layout, options.rule.explains());
  ask(gathering(table, callbacks));
  return table.columns();
}

py::object all_ratings(Handle& handle, py::handle visit) {
  Callbacks callbacks;
  if (callable_or_none(visit, "visit")) {
    handle.run([&](Store& store) { store.all_ratings(handing_to(visit, callbacks)); });
    return py::none();
  }
  RatingTable table;
  handle.run([&](Store& store) { store.all_ratings(gathering(table, callbacks)); });
  return table.columns();
}

py::dict read_rating_columns(py::handle path, py::handle scale, const py::kwargs& keywords) {
  Callbacks callbacks;
  const FileFormat format = format_of(keywords, callbacks);
  RatingTable table;
  without_gil([&, file = path_of(path), known = scale_of(scale)] {
    read_ratings(file, [&](const Row& row) { table.add(row.user, row); }, known, format);
  });
  return table.columns();
}

}  // namespace

void bind_bulk(py::module_& module, StoreClass& store) {
  const py::none none;
  module.def("read_ratings", read_rating_columns, "file"_a, "scale"_a = none,
             "The rows of a rating file, as columns.");
  store
      .def("load", load, "users"_a, "items"_a, "values"_a = none, "times"_a = none, py::kw_only(),
           "add"_a = false, "Stores columns of ratings, all or none. With add, rows add to counts.")
      .def("predict_many", predict_many, "users"_a, "items"_a,
           "An estimate for each row, as columns.")
      .def("recommend_all", list_all<&Store::recommend_all, picks>, "visit"_a = none,
           "recommend() for every user: as columns, or handed to visit(user, picks).")
      .def("neighbors_all", list_all<&Store::neighbors_all, similar_users>, "visit"_a = none,
           "neighbors() for every user: as columns, or handed to visit(user, neighbors).")
      .def("similar_all", list_all<&Store::similar_all, similar_items>, "visit"_a = none,
           "similar() for every item: as columns, or handed to visit(item, neighbors).")
      .def("all_ratings", all_ratings, "visit"_a = none,
           "Every rating: as columns, or handed to visit(user, ratings).");
}

}  // namespace cairn::python
