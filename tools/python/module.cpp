// The module itself: errors, scales, opening, closing and upkeep.

#include "tools/python/advice.hpp"
#include "tools/python/arguments.hpp"
#include "tools/python/handle.hpp"
#include "tools/python/keywords.hpp"
#include "tools/python/records.hpp"

#include <utility>

namespace cairn::python {
namespace {

using py::literals::operator""_a;

const char* class_for(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::invalid_input:
      return "InvalidInputError";
    case ErrorKind::no_store:
      return "NoStoreError";
    case ErrorKind::newer_format:
      return "NewerFormatError";
    case ErrorKind::in_use:
      return "InUseError";
    case ErrorKind::read_only:
      return "ReadOnlyError";
    case ErrorKind::damaged:
      return "DamagedError";
    case ErrorKind::io:
      return "IoError";
    case ErrorKind::cancelled:
      return "CancelledError";
  }
  return "Error";
}

void translate(std::exception_ptr fault) {
  const auto raise = [](const char* type, const std::string& message) {
    const py::object error_class = py::module_::import("cairn._errors").attr(type);
    PyErr_SetObject(error_class.ptr(), to_python(message).ptr());
  };
  try {
    std::rethrow_exception(std::move(fault));
  } catch (const Error& error) {
    raise(class_for(error.kind()), error.message(advice_for));
  } catch (const BindingError& error) {
    raise(error.type, error.what());
  }
}

const char* kind_of(const Scale& scale) {
  switch (scale.kind()) {
    case Scale::Kind::interval:
      return "interval";
    case Scale::Kind::continuous:
      return "continuous";
    case Scale::Kind::ordinal:
      return "ordinal";
    case Scale::Kind::binary:
      return "binary";
    case Scale::Kind::unary:
      return "unary";
    case Scale::Kind::logarithmic:
      return "logarithmic";
    case Scale::Kind::counts:
      break;
  }
  return "counts";
}

void bind_scale(py::module_& module) {
  py::class_<Scale>(module, "Scale", "The values that a store accepts.")
      .def(py::init(&Scale::parse), "text"_a, "Reads '1:5', '0.5:5:0.5', 'unary' and so on.")
      .def_static("interval", &Scale::interval, "low"_a, "high"_a, "step"_a = 1)
      .def_static("continuous", &Scale::continuous, "low"_a, "high"_a, "step"_a)
      .def_static(
          "ordinal", [](py::handle labels) { return Scale::ordinal(ids_of(labels, "labels")); },
          "labels"_a, "Labels from worst to best, counted from 1.")
      .def_static("binary", &Scale::binary)
      .def_static("unary", &Scale::unary)
      .def_static("counts", &Scale::counts)
      .def_static("logarithmic", &Scale::logarithmic, "unit"_a)
      .def_property_readonly("kind", kind_of)
      .def_property_readonly("levels", &Scale::levels)
      .def_property_readonly("low", &Scale::low)
      .def_property_readonly("high", &Scale::high)
      .def_property_readonly("step", &Scale::step)
      .def(
          "level_of",
          [](const Scale& scale, double value) { return to_python(scale.level_of(value)); },
          "value"_a, "The level that holds the value, counted from 1, or None.")
      .def("value_of", &Scale::value_of, "level"_a, "The value that arithmetic uses for a level.")
      .def(
          "value_of_label",
          [](const Scale& scale, std::string_view label) {
            return to_python(scale.value_of_label(label));
          },
          "label"_a, "The value that a word stands for, or None.")
      .def("label_of", &Scale::label_of, "value"_a, "The nearest ordinal label, or ''.")
      .def("__eq__", &Scale::operator==, py::is_operator())
      .def("__hash__", [](const Scale& scale) { return py::hash(py::str(scale.to_string())); })
      .def("__str__", &Scale::to_string)
      .def("__repr__",
           [](const Scale& scale) { return py::str("Scale({!r})").format(scale.to_string()); })
      .def("__reduce__", [](const Scale& scale) {
        return py::make_tuple(py::type::of<Scale>(), py::make_tuple(scale.to_string()));
      });
}

std::unique_ptr<Handle> open_store(py::handle path, py::handle scale, const py::kwargs& keywords) {
  const auto folder = path_of(path);
  OpenOptions options = take_open_options(keywords);
  refuse_leftovers(keywords);
  options.scale = scale_of(scale);
  return std::make_unique<Handle>(without_gil([&] { return Store::open(folder, options); }));
}

void bind_lifetime(py::module_& module, StoreClass& store) {
  module.def("open", open_store, "path"_a, "scale"_a = py::none(),
             "Opens a store. Creating one needs a scale.");
  module.def(
      "exists", [](py::handle path) { return Store::exists(path_of(path)); }, "path"_a,
      "Whether the folder holds a store, sound or not.");
  store.def(py::init(&open_store), "path"_a, "scale"_a = py::none(), "The same as cairn.open.")
      .def_static("open", open_store, "path"_a, "scale"_a = py::none(), "The same as cairn.open.")
      .def("close", &Handle::close, "Waits for the calls under way, and frees the folder.")
      .def_property_readonly("closed", &Handle::closed)
      .def("__enter__",
           [](py::object self) {
             self.cast<const Handle&>().require_open();
             return self;
           })
      .def("__exit__", [](Handle& self, const py::args&) { self.close(); });
}

void bind_upkeep_by_path(py::module_& module) {
  const auto copying = [](auto* copy) {
    return [copy](py::handle source, py::handle destination) {
      return without_gil(
          [copy, from = path_of(source), to = path_of(destination)] { return copy(from, to); });
    };
  };
  module.def("backup", copying(&backup), "path"_a, "destination"_a,
             "Copies one committed state, and returns how many ratings it holds.");
  module.def("restore", copying(&restore), "backup"_a, "path"_a,
             "Copies a backup into a new store, and returns how many ratings it holds.");
  module.def(
      "verify",
      [](py::handle path) {
        return to_python(without_gil([folder = path_of(path)] { return verify(folder); }));
      },
      "path"_a, "Checks a store that need not be open. Damage is a result, not an error.");
  module.def(
      "repair",
      [](py::handle path, py::handle scale) {
        return to_python(without_gil(
            [folder = path_of(path), known = scale_of(scale)] { return repair(folder, known); }));
      },
      "path"_a, "scale"_a = py::none(), "Builds a store afresh from all that can still be read.");
}

void bind_upkeep(StoreClass& store) {
  store
      .def(
          "refresh", [](Handle& self) { self.run(std::mem_fn(&Store::refresh)); },
          "Brings a read-only store up to the writer's latest commit.")
      .def(
          "verify", [](Handle& self) { return to_python(self.run(std::mem_fn(&Store::verify))); },
          "Checks every checksum and count. Damage is a result, not an error.")
      .def(
          "backup",
          [](Handle& self, py::handle destination) {
            return self.run([to = path_of(destination)](Store& open) { return open.backup(to); });
          },
          "destination"_a, "Copies one committed state, and returns how many ratings it holds.")
      .def(
          "rescale",
          [](Handle& self, py::handle scale) {
            const auto wanted = scale_of(scale);
            if (!wanted) refuse_type("scale", "a Scale or a str", scale);
            self.refuse_if_waiting_for_self("rescale");
            self.run([&](Store& open) { open.rescale(*wanted); });
          },
          "scale"_a, "Moves to a scale that holds every value as it was given.")
      .def(
          "compact",
          [](Handle& self) {
            self.refuse_if_waiting_for_self("compact");
            self.run(std::mem_fn(&Store::compact));
          },
          "Rewrites the files without anything removed or forgotten.")
      .def(
          "repair",
          [](Handle& self) {
            self.refuse_if_waiting_for_self("repair");
            return to_python(self.run(std::mem_fn(&Store::repair)));
          },
          "Builds the store afresh from all that can still be read.");
}

void bind_module(py::module_& module) {
  py::register_local_exception_translator(translate);
  module.attr("__version__") = CAIRN_VERSION;
  bind_scale(module);
  StoreClass store(module, "Store",
                   "A folder of ratings that answers queries. Safe to share between threads.");
  bind_lifetime(module, store);
  bind_writes(module, store);
  bind_queries(module, store);
  bind_bulk(module, store);
  bind_files(module, store);
  bind_accuracy(module, store);
  bind_upkeep(store);
  bind_upkeep_by_path(module);
}

}  // namespace
}  // namespace cairn::python

PYBIND11_MODULE(_native, module) { cairn::python::bind_module(module); }
