#pragma once

// This folder serves tracevic to coding agents by the Model Context Protocol: JSON-RPC messages, one on each line.
// server.cpp speaks the protocol, and tools.cpp holds the tools, which only read and use only the public library.
//
//   in:   {"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "find", "arguments": {"fix":
//   ["HEAD"]}}} out:  {"jsonrpc": "2.0", "id": 2, "result": {"content": [{"type": "text", "text": "Introduced by
//   ..."}]}}

#include <functional>
#include <istream>

#include "tracevic/investigation.h"

namespace tracevic::mcp {

/// The tools read nothing outside these.
struct Folders {
  std::string repository;  // The one that a call means unless it names another.
  std::vector<std::string> others;
};

/// Answers each message in turn, until the input ends.
void serve(const Analyzer& analyzer, const Folders& folders, std::istream& input,
           const std::function<void(std::string_view)>& write);

}  // namespace tracevic::mcp
