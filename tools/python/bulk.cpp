// Calls that take or give whole columns.

#include "tools/python/columns_in.hpp"
#include "tools/python/columns_out.hpp"
#include "tools/python/handle.hpp"
#include "tools/python/keywords.hpp"
#include "tools/python/tables.hpp"

#include <functional>

namespace cairn::python {
namespace {

using py::literals::operator""_a;

constexpr std::size_t rows_between_polls = 4096;

py::object load(Handle& handle, py::handle users, py::handle items, py::handle values,
                py::handle times, py::handle add) {
  if (is_frame(users) && items.is_none() && values.is_none() && times.is_none()) {
    FileFormat format{.add = flag_of(add, "add")};
    const TableFile file(users, format);
    return to_python(handle.run(
        [&](Store& store) { return import_files(store, {&file.path(), 1}, format).load; }));
  }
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
  AnswerTable<Estimate> table({"user", "item"}, rule);
  IdColumn user_ids(users, "user");
  IdColumn item_ids(items, "item");
  require_rows(user_ids, item_ids.size(), "items");
  handle.run([&](Store& store) {
    std::vector<Pair> pairs(user_ids.size());
    for (std::size_t row = 0; row < pairs.size(); ++row) {
      pairs[row] = {std::string(user_ids[row]), std::string(item_ids[row])};
    }
    const std::vector<Estimate> answers = store.predict(pairs, rule);
    for (std::size_t row = 0; row < pairs.size(); ++row) {
      table.add({pairs[row].user, pairs[row].item}, answers[row]);
    }
  });
  return table.columns();
}

/// A ListVisitor that calls the Python function `visit`.
auto calling(py::handle visit, Callbacks& callbacks, const Rule& rule = {}) {
  return [visit, &callbacks, rule](std::string_view id, const auto& list) {
    callbacks.enter([&] { visit(id, to_python(list, rule)); });
  };
}

/// `asked` names the column of the ids that the lists are for.
template <class Answer>
auto list_all(void (Store::*query)(const ListOptions&, const ListVisitor<Answer>&) const,
              const char* asked) {
  return [=](Handle& handle, py::handle visit, const py::kwargs& keywords) -> py::object {
    Callbacks callbacks;
    const ListOptions options = list_options_of(keywords, callbacks);
    const auto ask = [&](const ListVisitor<Answer>& visitor) {
      handle.run([&](Store& store) { (store.*query)(options, visitor); });
    };
    if (callable_or_none(visit, "visit")) {
      ask(calling(visit, callbacks, options.rule));
      return py::none();
    }
    AnswerTable<Answer> table({asked}, options.rule);
    ask([&](std::string_view id, const std::vector<Answer>& list) {
      callbacks.poll();
      for (const Answer& answer : list) table.add({id}, answer);
    });
    return table.columns();
  };
}

py::object all_ratings(Handle& handle, py::handle visit) {
  Callbacks callbacks;
  if (callable_or_none(visit, "visit")) {
    handle.run([&](Store& store) { store.all_ratings(calling(visit, callbacks)); });
    return py::none();
  }
  RatingTable table;
  const auto gather = [&](std::string_view /*user*/, const std::vector<Rating>& ratings) {
    callbacks.poll();
    for (const Rating& rating : ratings) table.add(rating);
  };
  handle.run([&](Store& store) { store.all_ratings(gather); });
  return table.columns();
}

py::dict read_rating_columns(py::handle path, py::handle scale, const py::kwargs& keywords) {
  Callbacks callbacks;
  FileFormat format = format_of(keywords, callbacks);
  const TableFile file(path, format);
  RatingTable table;
  without_gil([&, known = scale_of(scale)] {
    read_ratings(file.path(), [&](const Row& row) { table.add(row); }, known, format);
  });
  return table.columns();
}

}  // namespace

void bind_bulk(py::module_& module, StoreClass& store) {
  const py::none none;
  module.def("read_ratings", read_rating_columns, "file"_a, "scale"_a = none,
             "The rows of a rating file, as columns.");
  store
      .def("load", load, "users"_a, "items"_a = none, "values"_a = none, "times"_a = none,
           py::kw_only(), "add"_a = false,
           "Stores columns of ratings, all or none. With add, rows add to counts.")
      .def("predict_many", predict_many, "users"_a, "items"_a,
           "An estimate for each row, as columns.")
      .def("recommend_all", list_all(&Store::recommend_all, "user"), "visit"_a = none,
           "recommend() for every user: as columns, or handed to visit(user, picks).")
      .def("neighbors_all", list_all(&Store::neighbors_all, "user"), "visit"_a = none,
           "neighbors() for every user: as columns, or handed to visit(user, neighbors).")
      .def("similar_all", list_all(&Store::similar_all, "item"), "visit"_a = none,
           "similar() for every item: as columns, or handed to visit(item, neighbors).")
      .def("all_ratings", all_ratings, "visit"_a = none,
           "Every rating: as columns, or handed to visit(user, ratings).");
}

}  // namespace cairn::python
