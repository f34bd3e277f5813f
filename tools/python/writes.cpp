// Single writes and batches.

#include "tools/python/arguments.hpp"
#include "tools/python/handle.hpp"
#include "tools/python/keywords.hpp"
#include "tools/python/records.hpp"
#include "tools/python/tables.hpp"

#include <cmath>
#include <functional>
#include <utility>

namespace cairn::python {
namespace {

using py::literals::operator""_a;

/// One change. It joins a Batch only when it is written, since a label needs the store's scale.
using Step = std::function<void(Batch&, const Scale&)>;

struct PendingBatch {
  std::vector<Step> steps;
};

Step rate(py::handle user, py::handle item, py::handle value, py::handle time) {
  return [user = user_of(user), item = item_of(item), value = Value(value), time = time_of(time)](
             Batch& batch, const Scale& scale) { batch.rate(user, item, value.on(scale), time); };
}

Step put(py::handle user, py::handle item, py::handle value, py::handle time) {
  return [user = user_of(user), item = item_of(item), value = Value(value), time = time_of(time)](
             Batch& batch, const Scale& scale) { batch.put({user, item, value.on(scale), time}); };
}

Step add(py::handle user, py::handle item, py::handle amount, py::handle time) {
  return
      [user = user_of(user), item = item_of(item), amount = number_of(amount, "the amount"),
       time = time_of(time)](Batch& batch, const Scale&) { batch.add(user, item, amount, time); };
}

std::optional<FieldValue> field_of(py::handle value, const std::string& name) {
  if (value.is_none()) return {};
  if (py::isinstance<py::str>(value)) return std::string(text_of(value, name));
  if (is_bool(value)) return flag_of(value, name) ? "true" : "false";
  // A whole number that a double would round is kept as its digits.
  if (PyIndex_Check(value.ptr()) != 0) return parse_field(id_of(value, name));
  if (py::hasattr(value, "isoformat")) return std::string(py::str(value.attr("isoformat")()));
  // A data frame marks a missing value with NaN.
  const double number = number_of(value, name);
  return std::isnan(number) ? std::nullopt : std::optional<FieldValue>(number);
}

Step describe(py::handle item, py::handle title, py::handle tags, py::handle fields) {
  CatalogUpdate update{item_of(item)};
  if (!title.is_none()) update.title = text_of(title, "the title");
  if (!tags.is_none()) update.tags = ids_of(tags, "tags");
  if (!fields.is_none()) {
    if (!py::isinstance<py::dict>(fields)) refuse_type("fields", "a dict", fields);
    for (const auto& [key, value] : py::reinterpret_borrow<py::dict>(fields)) {
      const std::string name(text_of(key, "a field's name"));
      update.fields[name] = field_of(value, name);
    }
  }
  return [update](Batch& batch, const Scale&) { batch.update(update); };
}

Step save_list(py::handle name, const py::kwargs& keywords) {
  const ListOptions list = take_options(options::list_options(), keywords);
  refuse_leftovers(keywords);
  return [name = std::string(text_of(name, "the name")), list](Batch& batch, const Scale&) {
    batch.save_list(name, list);
  };
}

Step delete_list(py::handle name) {
  return [name = std::string(text_of(name, "the name"))](Batch& batch, const Scale&) {
    batch.delete_list(name);
  };
}

template <auto change, auto read>
Step of_one_id(py::handle id) {
  return [id = read(id)](Batch& batch, const Scale&) { (batch.*change)(id); };
}

template <auto change, auto read_first, auto read_second = read_first>
Step of_two_ids(py::handle first, py::handle second) {
  return [first = read_first(first), second = read_second(second)](Batch& batch, const Scale&) {
    (batch.*change)(first, second);
  };
}

Step set_position(py::handle source, py::handle offset, py::handle fingerprint) {
  if (!py::isinstance<py::bytes>(fingerprint)) refuse_type("fingerprint", "bytes", fingerprint);
  return [source = std::string(text_of(source, "source")),
          position = Position{whole_of(offset, "offset"), fingerprint.cast<std::string>()}](
             Batch& batch, const Scale&) { batch.set_position(source, position); };
}

Step set_stamp(py::handle time) {
  const auto stamp = time_of(time);
  if (!stamp) refuse_type("the stamp", "a time", time);
  return [stamp](Batch& batch, const Scale&) { batch.set_stamp(*stamp); };
}

Step set_key(py::handle key) {
  return [key = std::string(text_of(key, "the key"))](Batch& batch, const Scale&) {
    batch.set_key(key);
  };
}

std::size_t write_step(Handle& handle, const Step& step) {
  return handle.run([&](Store& store) {
    Batch batch;
    step(batch, store.scale());
    return store.write(batch);
  });
}

/// Under the GIL, since another thread may be adding to the draft.
Batch batch_for(Handle& handle, const PendingBatch& draft) {
  const Scale scale = handle.run(std::mem_fn(&Store::scale));
  Batch batch;
  for (const Step& step : draft.steps) step(batch, scale);
  return batch;
}

/// Binds each change as a method of Batch, and of Store, where it is written at once.
struct Changes {
  py::class_<PendingBatch>& batch;
  StoreClass& store;

  template <class... Handles, class... Extra>
  void in_batch(const char* name, Step (*make)(Handles...), const Extra&... extra) {
    batch.def(
        name,
        [make](PendingBatch& draft, Handles... arguments) -> PendingBatch& {
          draft.steps.push_back(make(arguments...));
          return draft;
        },
        py::return_value_policy::reference, extra...);
  }

  /// As a bool, the `Result` says whether the change had an effect.
  template <class Result = bool, class... Handles, class... Extra>
  void in_both(const char* name, Step (*make)(Handles...), const Extra&... extra) {
    in_batch(name, make, extra...);
    store.def(
        name,
        [make](Handle& self, Handles... arguments) {
          return static_cast<Result>(write_step(self, make(arguments...)));
        },
        extra...);
  }
};

void bind_changes(Changes changes) {
  const py::none none;
  changes.in_both<void>("rate", rate, "user"_a, "item"_a, "value"_a = none, "time"_a = none,
                        "With no time, the rating always wins and is stamped when it is written.");
  changes.in_both<void>("add", add, "user"_a, "item"_a, "amount"_a = 1, "time"_a = none,
                        "Adds to a count, on the scale 'counts'. With no time, it is stamped now.");
  changes.in_both("unrate", of_two_ids<&Batch::unrate, user_of, item_of>, "user"_a, "item"_a,
                  "Removes a rating.");
  changes.in_both("forget_user", of_one_id<&Batch::forget_user, user_of>, "user"_a,
                  "Removes the user. compact() then clears the id from the files.");
  changes.in_both("forget_item", of_one_id<&Batch::forget_item, item_of>, "item"_a,
                  "Removes the item. compact() then clears the id from the files.");
  changes.in_both("merge_user", of_two_ids<&Batch::merge_user, user_of>, "user"_a, "into"_a,
                  "Moves every rating of a user to another.");
  changes.in_both("merge_item", of_two_ids<&Batch::merge_item, item_of>, "item"_a, "into"_a,
                  "Moves every rating of an item to another.");
  changes.in_both(
      "describe", describe, "item"_a, "title"_a = none, "tags"_a = none, "fields"_a = none,
      "Changes the parts of an item's entry that are given. A field of None is removed.");
  changes.in_both("save_list", save_list, "name"_a,
                  "Keeps filters and boosts under a name, for a list's `saved`.");
  changes.in_both("delete_list", delete_list, "name"_a, "Removes a saved list.");
  changes.in_both("hide", of_one_id<&Batch::hide, item_of>, "item"_a,
                  "Keeps an item out of every list. Its ratings stay.");
  changes.in_both("unhide", of_one_id<&Batch::unhide, item_of>, "item"_a,
                  "Lets a hidden item be listed again.");
  changes.in_batch("put", put, "user"_a, "item"_a, "value"_a = none, "time"_a = none,
                   "A row of a log, kept as given: with no time, it gets none.");
  changes.in_batch("set_position", set_position, "source"_a, "offset"_a,
                   "fingerprint"_a = py::bytes(), "Commits how far an input has been applied.");
  changes.in_batch("set_stamp", set_stamp, "time"_a,
                   "Stamps the ratings that have no time with this one, in place of the clock's.");
  changes.in_batch("set_key", set_key, "key"_a,
                   "Makes the batch safe to send again: for a day, a repeat changes nothing.");
}

py::object read_catalog_into(py::handle path, PendingBatch& draft, const py::kwargs& keywords) {
  Callbacks callbacks;
  FileFormat format = format_of(keywords, callbacks);
  const TableFile file(path, format);
  Batch rows;
  const FileSummary summary = without_gil([&] { return read_catalog(file.path(), rows, format); });
  for (const CatalogUpdate& update : rows.descriptions()) {
    draft.steps.emplace_back([update](Batch& batch, const Scale&) { batch.update(update); });
  }
  return to_python(summary);
}

}  // namespace

void bind_writes(py::module_& module, StoreClass& store) {
  py::class_<PendingBatch> batch(module, "Batch",
                                 "Changes that Store.write applies in order, all or none.");
  batch.def(py::init());
  bind_changes({batch, store});
  module.def("read_catalog", read_catalog_into, "file"_a, "batch"_a,
             "Adds a describe() to the batch for each row of item, title and tags.");
  store
      .def(
          "write",
          [](Handle& self, const PendingBatch& draft) {
            return self.run(
                [ready = batch_for(self, draft)](Store& open) { return open.write(ready); });
          },
          "batch"_a, "Applies all of a batch or none. Returns how many changes had an effect.")
      .def(
          "check",
          [](Handle& self, const PendingBatch& draft) {
            self.run([ready = batch_for(self, draft)](Store& open) { open.check(ready); });
          },
          "batch"_a, "Raises what write() would for a bad id, value or time, and writes nothing.")
      .def(
          "write_fault",
          [](Handle& self) -> py::object {
            const auto fault = self.run(std::mem_fn(&Store::write_fault));
            if (!fault) return py::none();
            return py::str(fault->what());
          },
          "Why a write would fail now, or None. After a fault it tries to recover.")
      .def(
          "position",
          [](Handle& self, py::handle source) {
            return to_python(self.run(
                [name = text_of(source, "source")](Store& open) { return open.position(name); }));
          },
          "source"_a, "What Batch.set_position last committed for a source, or None.");
}

}  // namespace cairn::python
