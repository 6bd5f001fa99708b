// The one place where errors become a message, a hint and an exit status.

#include <cstdlib>
#include <new>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"

namespace {

constexpr int kFailure = 1;
constexpr int kMisuse = 2;

int report(const tracevic::Error& error, int status) {
  tracevic::warn(std::string(error.what()) + (error.hint().empty() ? "" : "; hint: " + error.hint()));
  return status;
}

}  // namespace

int main(int count, char** arguments) {
  using namespace tracevic;
  // These would change what a path means to the git processes that we start.
  for (const char* name : {"GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_FLUSH"})
    unsetenv(name);
  try {
    CommandLine line;
    add_commands(line);
    return line.run(count, arguments);
  } catch (const Misuse& error) {
    return report(error, kMisuse);
  } catch (const Error& error) {
    return report(error, kFailure);
  } catch (const std::bad_alloc&) {
    return report(Error("out of memory", "use fewer --jobs"), kFailure);
  } catch (const std::exception& error) {
    return report(Error(error.what()), kFailure);
  }
}
