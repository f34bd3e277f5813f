// Questions about one user, one item or the whole store.

#include "tools/python/arguments.hpp"
#include "tools/python/handle.hpp"
#include "tools/python/keywords.hpp"
#include "tools/python/records.hpp"

#include <functional>

namespace cairn::python {
namespace {

using py::literals::operator""_a;

template <class Ask>
py::object answer_list(Handle& handle, const py::kwargs& keywords, const Ask& ask) {
  Callbacks callbacks;
  const ListOptions options = list_options_of(keywords, callbacks);
  std::vector<std::string> notes;
  const auto answers = handle.run([&](Store& store) {
    auto list = ask(store, options);
    notes = store.notes(options);
    return list;
  });
  for (const std::string& note : notes) {
    if (PyErr_WarnEx(PyExc_UserWarning, note.c_str(), 1) != 0) throw py::error_already_set();
  }
  return to_python(answers, options.rule);
}

template <auto query>
py::object list_for_user(Handle& handle, py::handle user, const py::kwargs& keywords) {
  TargetArgument asker(user);
  return answer_list(handle, keywords, [&](Store& store, const ListOptions& options) {
    return (store.*query)(asker.target(store), options);
  });
}

py::object next(Handle& handle, py::handle user, py::handle basket, const py::kwargs& keywords) {
  if (basket.is_none()) return list_for_user<&Store::next>(handle, user, keywords);
  TargetArgument visitor(basket);
  return answer_list(handle, keywords,
                     [&, id = user_of(user)](Store& store, const ListOptions& options) {
                       const Profile* const profile = visitor.target(store).profile();
                       if (profile == nullptr)
                         refuse("the basket must be a list of items, not one id");
                       return store.next({id, *profile}, options);
                     });
}

py::object trending(Handle& handle, const py::kwargs& keywords) {
  return answer_list(handle, keywords, std::mem_fn(&Store::trending));
}

std::uint64_t expire(Handle& handle, py::handle before, py::handle progress) {
  const auto time = time_of(before);
  if (!time) refuse_type("before", "a time", before);
  Callbacks callbacks;
  const Progress report = callbacks.progress(progress);
  return handle.run([&](Store& store) { return store.expire(*time, report); });
}

std::uint64_t set_retention(Handle& handle, py::handle days, py::handle progress) {
  const auto period =
      days.is_none() ? std::nullopt : std::optional<std::size_t>(whole_of(days, "days"));
  Callbacks callbacks;
  const Progress report = callbacks.progress(progress);
  return handle.run([&](Store& store) { return store.set_retention(period, report); });
}

template <auto query>
py::object list_for_item(Handle& handle, py::handle item, const py::kwargs& keywords) {
  return answer_list(handle, keywords,
                     [id = item_of(item)](Store& store, const ListOptions& options) {
                       return (store.*query)(id, options);
                     });
}

template <auto query, auto read>
py::object look_up(Handle& handle, py::handle id) {
  return to_python(handle.run([key = read(id)](Store& store) { return (store.*query)(key); }));
}

template <auto query>
py::object look(Handle& handle) {
  return to_python(handle.run(std::mem_fn(query)));
}

PageOptions page_options_of(const py::kwargs& keywords) {
  PageOptions page = take_options(options::page_options(), keywords);
  refuse_leftovers(keywords);
  return page;
}

py::object catalog_page(Handle& handle, const py::kwargs& keywords) {
  return to_python(handle.run(
      [page = page_options_of(keywords)](Store& store) { return store.catalog_page(page); }));
}

template <auto query, auto read>
py::object ratings_page(Handle& handle, py::handle id, const py::kwargs& keywords) {
  return to_python(handle.run([key = read(id), page = page_options_of(keywords)](Store& store) {
    return (store.*query)(key, page);
  }));
}

py::dict saved_lists(Handle& handle) {
  py::dict lists;
  for (const auto& [name, list] : handle.run(std::mem_fn(&Store::saved_lists))) {
    lists[to_python(name)] = keywords_of(options::list_options(), list);
  }
  return lists;
}

py::object predict(Handle& handle, py::handle user, py::handle item, const py::kwargs& keywords) {
  TargetArgument asker(user);
  const std::string id = item_of(item);
  const Rule rule = rule_of(keywords);
  return to_python(
      handle.run([&](Store& store) { return store.predict(asker.target(store), id, rule); }), rule);
}

py::object precompute(Handle& handle, py::handle progress, const py::kwargs& keywords) {
  Callbacks callbacks;
  const Progress report = callbacks.progress(progress);
  const Rule rule = rule_of(keywords);
  return to_python(handle.run([&](Store& store) { return store.precompute(rule, report); }));
}

py::object covariances(Handle& handle, const py::kwargs& keywords) {
  const Rule rule = rule_of(keywords);
  return to_python(handle.run([&](Store& store) { return store.covariances(rule); }));
}

bool store_ranks_by_estimate(Handle& handle, const py::kwargs& keywords) {
  return handle.run(
      [rule = rule_of(keywords)](Store& store) { return store.ranks_by_estimate(rule); });
}

}  // namespace

void bind_queries(py::module_& module, StoreClass& store) {
  module.def(
      "ranks_by_estimate",
      [](const py::kwargs& keywords) { return ranks_by_estimate(rule_of(keywords)); },
      "Whether the scores of a list under these options are estimated ratings.");
  store
      .def("recommend", list_for_user<&Store::recommend>, "user"_a,
           "Items that a user, or a visitor's profile, has not rated, best first.")
      .def("next", next, "user"_a, "basket"_a = py::none(),
           "What follows a user's history and then any basket, or a visitor's items, oldest first.")
      .def("trending", trending, "The items that were rated most in the last `window` days.")
      .def("expire", expire, "before"_a, py::kw_only(), "progress"_a = py::none(),
           "Removes what is older than a time. Returns how many ratings went or shrank.")
      .def("set_retention", set_retention, "days"_a, py::kw_only(), "progress"_a = py::none(),
           "From now on keeps only the ratings of the last so many days, or with None all.")
      .def("retention", look<&Store::retention>, "The saved retention period, in days.")
      .def("neighbors", list_for_user<&Store::neighbors>, "user"_a, "The most similar users.")
      .def("trace", list_for_user<&Store::trace>, "user"_a, "How the net finds those neighbours.")
      .def("similar", list_for_item<&Store::similar>, "item"_a, "The most similar items.")
      .def("audience", list_for_item<&Store::audience>, "item"_a,
           "Users who have not rated the item, likeliest first.")
      .def("predict", predict, "user"_a, "item"_a, "Estimates a rating.")
      .def("precompute", precompute, py::kw_only(), "progress"_a = py::none(),
           "Stores the peer groups or latent model of a method, in place of the last.")
      .def("ranks_by_estimate", store_ranks_by_estimate,
           "Whether recommend() scores by estimated rating, given the saved settings.")
      .def("snapshot", &Handle::snapshot,
           "A read-only store that stays at the present state. Use it in a `with` block.")
      .def("covariances", covariances, "The matrix whose eigenvectors svd or pca takes.")
      .def("ratings_by", look_up<&Store::ratings_by, user_of>, "user"_a,
           "A user's ratings as given, sorted by item.")
      .def("ratings_of", look_up<&Store::ratings_of, item_of>, "item"_a,
           "An item's ratings as given, sorted by user.")
      .def("ratings_by_page", ratings_page<&Store::ratings_by_page, user_of>, "user"_a,
           "`n` of a user's ratings, from the item `after` on.")
      .def("ratings_of_page", ratings_page<&Store::ratings_of_page, item_of>, "item"_a,
           "`n` of an item's ratings, from the user `after` on.")
      .def("has_user", look_up<&Store::has_user, user_of>, "user"_a,
           "Whether the user has a rating.")
      .def("has_item", look_up<&Store::has_item, item_of>, "item"_a,
           "Whether the item has a rating.")
      .def("catalog_entry", look_up<&Store::catalog_entry, item_of>, "item"_a,
           "None if the item is neither described nor hidden.")
      .def("catalog", look<&Store::catalog>, "Every entry, in id order.")
      .def("catalog_page", catalog_page, "`n` entries, from the id `after` on.")
      .def("saved_lists", saved_lists, "The options of each saved list, by its name.")
      .def("has_descriptions", look<&Store::has_descriptions>,
           "Whether any item has a title, a tag or a field.")
      .def("scale", look<&Store::scale>, "The values that the store accepts.")
      .def("stats", look<&Store::stats>, "Counts, sizes and the histogram of values.")
      .def("settings", look<&Store::settings>, "The saved options for lists and for ratings.");
}

}  // namespace cairn::python
