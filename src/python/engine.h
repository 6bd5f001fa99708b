#pragma once

// The calls to the library. They run in a Job, and know nothing of Python.

#include <cstdint>
#include <map>
#include <string>

#include "python/job.h"
#include "python/request.h"

namespace tracevic::python {

/// Names the open fix behind a result. An open fix holds files and memory, so only the last few stay open, however many
/// results are kept. An older one is opened again when a result is asked for in another format.
struct Ticket {
  std::uint64_t number = 0;
  std::string digest;  // Tells whether the request still names the same fix.
};

struct Answer {
  Ticket ticket;
  std::map<std::string, std::string> texts;  // By format: "json", and any other that costs no further work.
};

Answer answer(const Request& request);
/// An earlier answer in another format.
std::string render(const Request& request, const Ticket& ticket, const std::string& format);
/// Sends each case's result as JSON, in the order of the cases.
void run_batch(const Request& request, Job::Channel& channel);
/// Closes the repositories that no running call uses.
void close_repositories();

}  // namespace tracevic::python
