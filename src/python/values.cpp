#include "python/values.h"

#include "tracevic/investigation.h"

namespace tracevic::python {
namespace {

namespace nb = nanobind;

/// The class of records in an annotation such as `list[Candidate] | None`; None if there is none.
nb::object record_class_in(nb::handle annotation) {
  if (nb::hasattr(annotation, "__args__")) {
    for (const nb::handle part : annotation.attr("__args__")) {
      if (nb::object found = record_class_in(part); !found.is_none()) return found;
    }
  } else if (PyType_Check(annotation.ptr()) && PyObject_IsSubclass(annotation.ptr(), nb::dict().type().ptr()) == 1) {
    return nb::borrow(annotation);
  }
  return nb::none();
}

/// For each member that a class declares, its class of records or None. The class keeps the answer.
nb::dict members_of(nb::handle type) {
  constexpr const char* kKept = "_member_classes";
  if (nb::object kept = type.attr("__dict__").attr("get")(kKept); !kept.is_none()) return nb::borrow<nb::dict>(kept);
  nb::dict members;
  const auto annotations = nb::cast<nb::dict>(nb::module_::import_("typing").attr("get_type_hints")(type));
  for (const auto [name, annotation] : annotations) members[name] = record_class_in(annotation);
  type.attr(kKept) = members;
  return members;
}

/// An object whose place no class declares becomes a `plain` record.
nb::object typed(nb::handle value, nb::handle type, nb::handle plain) {
  if (nb::isinstance<nb::list>(value)) {
    nb::list items;
    for (const nb::handle item : nb::borrow<nb::list>(value)) items.append(typed(item, type, plain));
    return items;
  }
  if (!nb::isinstance<nb::dict>(value)) return nb::borrow(value);
  if (type.is_none()) type = plain;
  const nb::dict members = members_of(type);
  nb::object record = type();
  for (const auto [name, member] : nb::borrow<nb::dict>(value))
    record[name] = typed(member, members.get(name, nb::none()), plain);
  return record;
}

void raise_as(const char* class_name, const Failure& failure) {
  const nb::object type = nb::module_::import_("tracevic.errors").attr(class_name);
  const nb::object error = type(to_str(printable(failure.what())));
  error.attr("hint") = to_str(printable(failure.hint()));
  if (!failure.hint().empty()) error.attr("add_note")(to_str("hint: " + printable(failure.hint())));
  PyErr_SetObject(type.ptr(), error.ptr());
}

}  // namespace

nb::str to_str(std::string_view bytes) {
  PyObject* text = PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace");
  if (text == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(text);
}

nb::object to_record(std::string_view json, nb::handle type) {
  return typed(nb::module_::import_("json").attr("loads")(to_str(json)), type,
               nb::module_::import_("tracevic.results").attr("Record"));
}

nb::object member_of(const nb::dict& record, const nb::str& name) {
  if (record.contains(name) || members_of(record.type()).contains(name)) return record.get(name, nb::none());
  const nb::str message = nb::str("'{}' object has no attribute '{}'").format(record.type().attr("__name__"), name);
  throw nb::attribute_error(message.c_str());
}

nb::dict row_of(const nb::dict& result) {
  const nb::dict empty;
  const nb::list ranking(result.get("ranking", nb::list()));
  const nb::dict first = ranking.empty() ? empty : nb::cast<nb::dict>(ranking[0]);
  nb::dict row;
  for (const char* name : {"id", "repo", "fix"}) row[name] = result.get(name, nb::none());
  for (const char* name : {"commit", "probability", "subject", "date"}) row[name] = first.get(name, nb::none());
  for (const char* name : {"selected", "declared", "affected", "unknown"}) row[name] = result.get(name, nb::none());
  row["tree"] = nb::cast<nb::dict>(result.get("tree", empty)).get("status", nb::none());
  for (const char* name : {"notes", "error"}) row[name] = result.get(name, nb::none());
  return row;
}

nb::str framed(const nb::str& page) {
  return nb::str(R"(<iframe title="tracevic" sandbox="allow-scripts allow-popups allow-popups-to-escape-sandbox" )"
                 R"(style="width: 100%; height: 48em; border: 0" srcdoc="{}"></iframe>)")
      .format(nb::module_::import_("html").attr("escape")(page));
}

void raise_in_python(const std::exception_ptr& error, void* /*unused*/) {
  try {
    std::rethrow_exception(error);
  } catch (const InvalidRequest& failure) {
    raise_as("InvalidRequest", failure);
  } catch (const Cancelled& failure) {
    raise_as("Cancelled", failure);
  } catch (const Failure& failure) {
    raise_as("Failure", failure);
  }
}

}  // namespace tracevic::python
