#pragma once

// This folder holds the plumbing that all the others share, and knows nothing of git or of flaws. Every failure is
// thrown as an Error, which only the front ends print. file.h reads and writes files, bytes.h makes the binary records
// that go into them, cache.h keeps values within a budget of memory, parallel.h has the only loops that use threads,
// and cleanup.h ends child processes and removes temporary files when a signal stops the program.
//
//   ByteWriter record;
//   record.text("name");
//   write_file(path, compress(record.bytes()));  // The file appears whole or not at all.
//   ByteReader(decompress(read_file(path))).text();  // Throws DamagedData if it was cut short since.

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
