// The module tracevic._native. The Python files in tracevic/ only declare functions, options and results, and pass
// each call on to here. `request` reads the keywords, `engine` asks the library in a `job`, and `values` turns the
// answer into Python's objects. tracevic/_native.pyi has the types of these functions.

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>

#include "python/engine.h"
#include "python/values.h"

namespace tracevic::python {
namespace {

namespace nb = nanobind;

/// Runs `work` as a job, and waits for its value.
template <class Work>
auto wait_for(Work work) {
  const auto value = std::make_shared<decltype(work())>();
  Job([value, work](Job::Channel&) { *value = work(); }).next();
  return std::move(*value);
}

/// The result keeps how it was asked for, as plain values that can be pickled with it.
nb::object ask(const std::string& command, nb::handle type, const nb::dict& keywords) {
  const Request request = read_request(command, keywords);
  const Answer made = wait_for([request] { return answer(request); });
  nb::object result = to_record(made.texts.at("json"), type);
  nb::dict texts, asked;
  for (const auto& [format, text] : made.texts) texts[format.c_str()] = to_str(text);
  asked.update(nb::module_::import_("copy").attr("deepcopy")(keywords));
  asked["repo"] = nb::bytes(request.query.repository.c_str());
  result.attr("_texts") = texts;
  result.attr("_origin") = nb::make_tuple(command, asked, made.ticket.number, made.ticket.digest);
  return result;
}

nb::object render_result(nb::handle result, const std::string& format) {
  const auto texts = nb::cast<nb::dict>(result.attr("_texts"));
  if (!texts.contains(format.c_str())) {
    const auto origin = nb::cast<nb::tuple>(result.attr("_origin"));
    const Request request = read_request(nb::cast<std::string>(origin[0]), nb::cast<nb::dict>(origin[1]));
    const Ticket ticket{nb::cast<std::uint64_t>(origin[2]), nb::cast<std::string>(origin[3])};
    texts[format.c_str()] = to_str(wait_for([request, ticket, format] { return render(request, ticket, format); }));
  }
  return texts[format.c_str()];
}

struct Batch : Job {
  explicit Batch(const nb::dict& keywords)
      : Job([request = read_request("batch", keywords)](Channel& channel) { run_batch(request, channel); }) {}

  nb::object next_result() {
    const std::optional<std::string> line = next();
    if (!line) throw nb::stop_iteration();
    return to_record(*line, nb::module_::import_("tracevic.results").attr("CaseResult"));
  }
};

void close() {
  wait_for([] {
    close_repositories();
    return true;
  });
}

/// No job may run on while the program's static objects are destroyed, and no git may outlive the program.
void at_exit() {
  Job::stop_all();
  close_repositories();
}

void define(nb::module_& module) {
  const auto itself = [](nb::handle self) { return nb::borrow(self); };
  module.attr("version") = TRACEVIC_VERSION;
  module.def("ask", ask).def("render", render_result).def("close", close);
  module.def("member", member_of).def("row", row_of).def("framed", framed);
  nb::class_<Batch>(module, "Batch", "The results of a running batch. Closing or dropping it stops the work.")
      .def(nb::init<const nb::dict&>())
      .def("__iter__", itself)
      .def("__next__", &Batch::next_result)
      .def("__enter__", itself)
      .def("__exit__", [](Batch& batch, const nb::args&) { batch.cancel(); })
      .def("close", [](Batch& batch) { batch.cancel(); });
  nb::register_exception_translator(raise_in_python);
  nb::set_leak_warnings(false);  // A daemon thread may hold a batch when Python exits.
  Py_AtExit(at_exit);
}

}  // namespace
}  // namespace tracevic::python

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param)
  tracevic::python::define(module);
}
