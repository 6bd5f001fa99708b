#pragma once

// What is fuzzed. Each target takes any bytes, and may refuse them only by throwing Error.

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace tracevic {

struct FuzzTarget {
  std::string name;
  void (*read)(std::string_view bytes);
  std::vector<std::string> seeds;  // Inputs that it accepts.
  int mutants = 200;               // Of each seed, in the quick round. A target that runs git has fewer.

  void try_on(std::string_view bytes) const {
    try {
      read(bytes);
    } catch (const Error&) {
      return;
    }
  }
};

/// Of what people write: messages, code and case files.
std::vector<FuzzTarget> text_targets();
/// Of what programs write: git's output, the index and the weights.
std::vector<FuzzTarget> record_targets();
/// Of what others send: patches and mail, advisories, archives and MCP messages.
std::vector<FuzzTarget> received_targets();

inline std::vector<FuzzTarget> fuzz_targets() {
  std::vector<FuzzTarget> all = text_targets();
  for (FuzzTarget& target : record_targets()) all.push_back(std::move(target));
  for (FuzzTarget& target : received_targets()) all.push_back(std::move(target));
  return all;
}

/// The path of a file in memory that holds `bytes` until the next call.
std::string as_file(std::string_view bytes);

inline void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

}  // namespace tracevic
