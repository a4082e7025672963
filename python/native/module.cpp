// `oddsworth._native`, whose types are in `_native.pyi`. It speaks in the command line's words and JSON, and
// leaves all that should feel like Python to the package around it.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <tuple>

#include "app/commands/arguments.hpp"
#include "render/view/remarks.hpp"
#include "work.hpp"

namespace oddsworth::python {

/// Tells apart builds of one version from different sources. CMake writes it.
const char* sourcesDigest();

namespace {

namespace py = pybind11;

using Words = std::vector<std::string>;
using Unlocked = py::call_guard<py::gil_scoped_release>;
/// The name that `load` has, the path or name of what replaces it, and its text if it is no file.
using Table = std::tuple<std::string, std::string, std::optional<std::string>, bool>;

/// A file's name need not be UTF-8.
py::object textOf(const std::string& bytes) { return py::bytes(bytes).attr("decode")("utf-8", "replace"); }

/// Python's name for an option. The caller must hold the GIL.
std::string asKeyword(const Remedy& remedy) {
  return py::module_::import("oddsworth._errors")
      .attr("spelled")(remedy.command, remedy.option, textOf(remedy.name), textOf(remedy.value))
      .cast<std::string>();
}

commands::Request requestWith(Words flags) {
  flags.insert(flags.begin(), {"run", "d6"});
  return commands::parse({flags.begin(), flags.end()}, asKeyword);
}

void compile(Work& work, const std::string& source, const std::vector<Table>& tables, const Words& flags) {
  commands::Request request = requestWith(flags);
  request.source = source;
  for (const auto& [named, path, text, keepsOwn] : tables)
    request.data.sheets.push_back({named, path, text, keepsOwn});
  work.compile(std::move(request));
}

py::object toPython(const Value& value) {
  if (value.kind() == Value::Kind::Bool) return py::bool_(value.integer() != 0);
  if (value.kind() == Value::Kind::Int) return py::int_(value.integer());
  if (value.kind() == Value::Kind::Real) return py::float_(value.number());
  if (value.kind() != Value::Kind::List) return py::str(value.toString());
  py::list items;
  for (const Value& item : value.items()) items.append(toPython(item));
  return py::tuple(items);
}

py::list knobsOf(const cluster::Portable& rules) {
  py::list knobs;
  for (const Knob& knob : rules.model.knobs()) {
    py::list range;
    for (const Value& value : knob.range) range.append(toPython(value));
    knobs.append(py::make_tuple(knob.name, toPython(knob.value), range));
  }
  return knobs;
}

void renderPage(Work& work, const commands::Answer& answer, const Words& flags) {
  const commands::Request request = requestWith(flags);
  Style style{request.format.value_or(Format::Text), request.view};
  style.allRows = request.allRows;
  style.detail = request.detail;
  style.width = request.width.value_or(style.width);
  work.render(answer, style);
}

py::list asBytes(const std::vector<std::string>& paths) {
  py::list listed;
  for (const std::string& path : paths) listed.append(py::bytes(path));
  return listed;
}

void raiseInPython(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const Error& error) {
    const py::object made =
        py::module_::import("oddsworth._errors")
            .attr("from_native")(error.kind() == Error::Kind::Limit, py::bytes(render(error, {Format::Json})),
                                 py::bytes(render(error, {.naming = asKeyword})));
    py::set_error(py::type::of(made), made);
  }
}

py::object awaitOrder(Work& work, double seconds) {
  std::optional<cluster::Exchange::Order> order;
  {
    const py::gil_scoped_release unlocked;
    order = work.exchange.awaitOrder(seconds);
  }
  if (!order) return py::none();
  py::list tasks;
  for (const std::string& task : order->tasks) tasks.append(py::bytes(task));
  return py::make_tuple(order->number, py::bytes(order->brief), tasks);
}

py::object optionOf(const Value& option) {
  return option.isNumber() ? toPython(option) : py::str(option.brief());
}

py::list eventsOf(const Seat& seat) {
  py::list events;
  for (const Event& event : seat.scene().events)
    events.append(py::make_tuple(std::string(view::kindOf(event)), event.line, textOf(event.text)));
  return events;
}

py::object turnOf(const Seat& seat) {
  const std::optional<Turn>& turn = seat.scene().turn;
  if (!turn) return py::none();
  py::list options;
  for (const Value& option : turn->options) options.append(optionOf(option));
  return py::make_tuple(turn->player, turn->choice, options);
}

py::list outlooksOf(const Seat& seat) {
  constexpr std::array bases{"learned", "sampled", "proven"};
  py::list outlooks;
  for (const auto& [option, goal, basis, isPicked] : seat.outlooks)
    outlooks.append(py::make_tuple(optionOf(option), goal.value, goal.error,
                                   bases.at(static_cast<std::size_t>(basis)), isPicked));
  return outlooks;
}

void sit(Work& work, Seat& seat, const cluster::Portable& rules, const Words& words) {
  Options options = commands::parse({words.begin(), words.end()}, asKeyword).options;
  options.cancel = &seat.cancel;
  work.attend(seat, [&seat, model = rules.model, options] { seat.game.emplace(model, options); });
}

void define(py::module_& module) {
  py::register_local_exception_translator(raiseInPython);
  module.attr("version") = version();
  module.attr("build") = std::string(version()) + "+" + sourcesDigest();
  module.def("check_spared", [](const std::string& path, Words rules, Words tables) {
    cli::checkSpared(path, {std::move(rules), std::move(tables)}, "give `save` another name");
  });

  py::class_<cluster::Portable>(module, "Model")
      .def("packed", [](const cluster::Portable& rules) { return py::bytes(cluster::packed(rules)); })
      .def("knobs", &knobsOf);

  py::class_<cluster::Brief>(module, "Brief").def_static("unpack", &cluster::unpackBrief, Unlocked());

  py::class_<commands::Answer>(module, "Answer").def("notes", [](const commands::Answer& answer) {
    return py::bytes(renderNotes(answer.report().notes, {.naming = asKeyword}));
  });

  py::class_<Seat>(module, "Seat")
      .def(py::init())
      .def("events", &eventsOf)
      .def("turn", &turnOf)
      .def("goals", [](const Seat& seat) { return seat.scene().goals; })
      .def("outlooks", &outlooksOf)
      .def("told", [](const Seat& seat) { return render(seat.scene()); });

  py::class_<Work>(module, "Work")
      .def(py::init<unsigned, double>())
      .def("compile", &compile)
      .def("unpack", &Work::unpack)
      .def("ask",
           [](Work& work, const cluster::Portable& first, const cluster::Portable& second, const Words& words,
              bool wantsTable) {
             work.ask(first, second, commands::parse({words.begin(), words.end()}, asKeyword), wantsTable);
           })
      .def("render", &renderPage, py::keep_alive<1, 2>())
      .def("obey", &Work::obey)
      .def("serve", &Work::serve)
      .def("sit", &sit, py::keep_alive<1, 2>())
      .def(
          "pick",
          [](Work& work, Seat& seat, std::size_t option) {
            work.attend(seat, [&seat, option] { seat.game.value().pick(option); });
          },
          py::keep_alive<1, 2>())
      .def(
          "undo",
          [](Work& work, Seat& seat) {
            work.attend(seat, [&] { work.status = seat.game.value().undo() ? 1 : 0; });
          },
          py::keep_alive<1, 2>())
      .def(
          "hint",
          [](Work& work, Seat& seat) {
            work.attend(seat, [&] { seat.outlooks = seat.game.value().hint(); });
          },
          py::keep_alive<1, 2>())
      .def("stop", &Work::stop, Unlocked())
      .def("finish", &Work::finish, Unlocked())
      .def("await_order", &awaitOrder)
      .def("is_over", [](const Work& work) { return work.exchange.isClosed(); })
      .def("wants", [](const Work& work, std::uint64_t order) { return work.exchange.wants(order); })
      .def("give", [](Work& work, std::uint64_t order, std::size_t task,
                      const std::string& reply) { work.exchange.give(order, task, reply); })
      .def("fail",
           [](Work& work, const std::string& message, const std::string& hint) {
             work.exchange.fail({.message = message, .hint = hint, .cause = Cause::Cluster});
           })
      .def("model", [](const Work& work) { return work.compiled.value(); })
      .def("rules", [](const Work& work) { return asBytes(work.originals.rules); })
      .def("tables", [](const Work& work) { return asBytes(work.originals.tables); })
      .def("take_answer", [](Work& work) { return std::move(work.answer); })
      .def("text", [](const Work& work) { return py::bytes(work.text); })
      .def("status", [](const Work& work) { return work.status; });
}

}  // namespace
}  // namespace oddsworth::python

PYBIND11_MODULE(_native, module) { oddsworth::python::define(module); }
