#pragma once

// Turns what the library returns into Python's values. A result is the library's JSON, with each object as the class
// that tracevic/results.py declares for its place. So a new member of the JSON needs no change here.

#include <nanobind/nanobind.h>

#include <exception>
#include <string_view>

namespace tracevic::python {

/// Bytes that are not UTF-8 become U+FFFD.
nanobind::str to_str(std::string_view bytes);
/// `type` is a class of tracevic/results.py.
nanobind::object to_record(std::string_view json, nanobind::handle type);
/// A record's member, or None if its class declares one that the JSON left out. Otherwise raises AttributeError.
nanobind::object member_of(const nanobind::dict& record, const nanobind::str& name);
/// A case's result without nested objects, and with the same keys for every case.
nanobind::dict row_of(const nanobind::dict& result);
/// HTML that shows a whole page inside another. The page's scripts run, but cannot reach the page around them.
nanobind::str framed(const nanobind::str& page);
/// Raises the Python exception for one of the library's, and rethrows any other.
void raise_in_python(const std::exception_ptr& error, void* unused);

}  // namespace tracevic::python
