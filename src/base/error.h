#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace tracevic::inline base {

/// A failure that the user can act on. `what()` is one line that names the cause.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, std::string hint = {})
      : std::runtime_error(message), hint_(std::move(hint)) {}

  /// What to do about it; may be empty.
  const std::string& hint() const { return hint_; }

 private:
  std::string hint_;
};

/// Stored bytes that are cut short, fail their checksum or contradict themselves.
class DamagedData : public Error {
 public:
  using Error::Error;
};

/// A command line or a configuration that asks for something impossible.
class Misuse : public Error {
 public:
  using Error::Error;
};

}  // namespace tracevic::inline base
