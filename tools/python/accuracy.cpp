// Evaluating, tuning, saved settings and reports.

#include "tools/python/arguments.hpp"
#include "tools/python/handle.hpp"
#include "tools/python/keywords.hpp"
#include "tools/python/records.hpp"

#include <cairn/report.hpp>

#include <functional>

namespace cairn::python {
namespace {

using py::literals::operator""_a;

Rating rating_of(py::handle row, const Scale& scale) {
  py::list fields = list_of(row, "a test rating");
  if (fields.size() < 2 || fields.size() > 4) {
    refuse_type("a test rating", "(user, item, value) or (user, item, value, time)", row);
  }
  while (fields.size() < 4) fields.append(py::none());
  return {user_of(fields[0]), item_of(fields[1]), Value(fields[2]).on(scale), time_of(fields[3])};
}

Split split_of(Handle& handle, py::handle holdout, py::handle folds, py::handle leave_one_out,
               py::handle by_time, py::handle test) {
  std::vector<Split> named;
  if (!holdout.is_none()) named.push_back({.share = number_of(holdout, "holdout")});
  if (!folds.is_none()) {
    named.push_back({.kind = Split::Kind::folds, .folds = whole_of(folds, "folds")});
  }
  if (flag_of(leave_one_out, "leave_one_out")) named.push_back({Split::Kind::leave_one_out});
  if (!by_time.is_none()) named.push_back({Split::Kind::time, number_of(by_time, "by_time")});
  if (!test.is_none()) {
    const Scale scale = handle.run(std::mem_fn(&Store::scale));
    auto& ratings = named.emplace_back(Split{Split::Kind::given}).test;
    for (const py::handle row : list_of(test, "test")) {
      ratings.push_back(in_row(ratings.size(), [&] { return rating_of(row, scale); }));
    }
  }
  if (named.size() > 1) refuse("name only one of holdout, folds, leave_one_out, by_time and test");
  return named.empty() ? Split{Split::Kind::automatic} : std::move(named.front());
}

Evaluation evaluate(Handle& handle, py::handle holdout, py::handle folds, py::handle leave_one_out,
                    py::handle by_time, py::handle test, py::handle seed, py::handle count,
                    py::handle sample, py::handle liked_only, py::handle sweep_k,
                    py::handle progress, const py::kwargs& keywords) {
  Callbacks callbacks;
  EvaluationOptions options{.split = split_of(handle, holdout, folds, leave_one_out, by_time, test),
                            .rule = rule_of(keywords),
                            .count = whole_of(count, "n"),
                            .sweep_k = flag_of(sweep_k, "sweep_k"),
                            .progress = callbacks.progress(progress)};
  if (!seed.is_none()) {
    options.split.seed = whole_of(seed, "seed");
    // A seed asks for a random split.
    if (options.split.kind == Split::Kind::automatic) options.split.kind = Split::Kind::holdout;
  }
  options.liked_only = flag_of(liked_only, "liked_only");
  if (!sample.is_none()) options.sample = whole_of(sample, "sample");
  return handle.run([&](Store& store) { return store.evaluate(options); });
}

Tuning tune(Handle& handle, py::handle seconds, py::handle seed, py::handle count, py::handle save,
            py::handle sweep_k, py::handle progress, py::handle by_time) {
  Callbacks callbacks;
  TuneOptions options{.budget = std::chrono::duration<double>(number_of(seconds, "seconds")),
                      .seed = whole_of(seed, "seed"),
                      .count = whole_of(count, "n"),
                      .save = flag_of(save, "save"),
                      .sweep_k = flag_of(sweep_k, "sweep_k"),
                      .progress = callbacks.progress(progress)};
  if (!by_time.is_none()) options.by_time = flag_of(by_time, "by_time");
  return handle.run([&](Store& store) { return store.tune(options); });
}

std::optional<Rule> saved_rule_of(py::handle options, std::string_view name) {
  if (options.is_none()) return {};
  if (!py::isinstance<py::dict>(options)) refuse_type(name, "a dict of query options", options);
  return rule_of(py::reinterpret_borrow<py::dict>(options));
}

void save_settings(Handle& handle, py::handle lists, py::handle ratings, py::handle next) {
  const Settings settings{saved_rule_of(lists, "lists"), saved_rule_of(ratings, "ratings"),
                          saved_rule_of(next, "next")};
  handle.run([&](Store& store) { store.save_settings(settings); });
}

std::string as_arguments(const Rule& rule) {
  const std::string text = as_keywords(keywords_of(rule));
  return text.empty() ? "(default)" : text;
}

std::string report(py::handle result, py::handle title, py::handle subtitle) {
  const ReportOptions options{std::string(text_of(title, "title")),
                              std::string(text_of(subtitle, "subtitle")), as_arguments};
  if (py::isinstance<Tuning>(result)) return html_report(result.cast<const Tuning&>(), options);
  if (!py::isinstance<Evaluation>(result)) {
    refuse_type("result", "an Evaluation or a Tuning", result);
  }
  return html_report(result.cast<const Evaluation&>(), options);
}

template <class Result, class Field>
auto converted(Field Result::* field) {
  return [field](const Result& result) { return to_python(result.*field); };
}

// These stay C++ objects, from which html_report can make its page.
void bind_results(py::module_& module) {
  const auto accuracy = [](const Evaluation& evaluation) {
    return to_python(evaluation.scorecards.at(0).all);
  };
  py::class_<Evaluation>(module, "Evaluation", "What Store.evaluate measured.")
      .def_readonly("training_ratings", &Evaluation::training_ratings)
      .def_readonly("test_ratings", &Evaluation::test_ratings)
      .def_readonly("test_users", &Evaluation::test_users)
      .def_property_readonly("accuracy", accuracy, "That of the first scorecard, on all items.")
      .def_property_readonly("scorecards", converted(&Evaluation::scorecards))
      .def_property_readonly("by_k", converted(&Evaluation::by_k))
      .def_property_readonly("long_tail", converted(&Evaluation::long_tail))
      .def_property_readonly(
          "by_time",
          [](const Evaluation& evaluation) { return evaluation.split == Split::Kind::time; },
          "Whether the split was by time.")
      .def_property_readonly("notes", converted(&Evaluation::notes))
      .def("__repr__", [accuracy](const Evaluation& evaluation) {
        return py::str("<Evaluation {}>").format(accuracy(evaluation));
      });
  py::class_<Tuning>(module, "Tuning", "What Store.tune tried and found.")
      .def_property_readonly("lists", converted(&Tuning::lists))
      .def_property_readonly("ratings", converted(&Tuning::ratings))
      .def_property_readonly("next", converted(&Tuning::next))
      .def_readonly("evaluation", &Tuning::evaluation)
      .def("__repr__", [](const Tuning& tuning) {
        return "<Tuning lists: " + as_arguments(tuning.lists.best) +
               "; ratings: " + as_arguments(tuning.ratings.best) + ">";
      });
}

}  // namespace

void bind_accuracy(py::module_& module, StoreClass& store) {
  const py::none none;
  const EvaluationOptions evaluating;
  const TuneOptions tuning;
  bind_results(module);
  module.def("html_report", report, "result"_a, "title"_a = ReportOptions().title,
             "subtitle"_a = "", "An Evaluation or a Tuning as one HTML page.");
  store
      .def(
          "evaluate", evaluate, py::kw_only(), "holdout"_a = none, "folds"_a = none,
          "leave_one_out"_a = false, "by_time"_a = none, "test"_a = none, "seed"_a = none,
          "n"_a = evaluating.count, "sample"_a = none, "liked_only"_a = false, "sweep_k"_a = false,
          "progress"_a = none,
          "Measures accuracy on withheld ratings: the latest fifth, or with no times a random one.")
      .def("tune", tune, "seconds"_a = tuning.budget.count(), py::kw_only(), "seed"_a = tuning.seed,
           "n"_a = tuning.count, "save"_a = true, "sweep_k"_a = false, "progress"_a = none,
           "by_time"_a = none,
           "Searches for better settings, and saves those that beat the current ones.")
      .def("save_settings", save_settings, "lists"_a = none, "ratings"_a = none, "next"_a = none,
           "Replaces the saved options. With none, brings back the defaults.");
}

}  // namespace cairn::python
