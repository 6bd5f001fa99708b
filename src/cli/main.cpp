// The one place where errors become a message, a hint and an exit status.

#include <new>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/environment.h"
#include "cli/signals.h"

namespace {

constexpr int kFailure = 1;
constexpr int kMisuse = 2;

int explain(const tracevic::Error& error, int status) {
  tracevic::cli::warn(std::string(error.what()) + (error.hint().empty() ? "" : "; hint: " + error.hint()));
  return status;
}

}  // namespace

int main(int count, char** arguments) {
  using namespace tracevic;
  using namespace tracevic::cli;
  try {
    hold_standard_streams();
    prepare_git_environment();
    watch_signals();
    CommandLine line;
    add_commands(line);
    const int status = line.run(count, arguments);
    end_if_signalled();
    return status;
  } catch (const Misuse& error) {
    return explain(error, kMisuse);
  } catch (const Error& error) {
    return explain(error, kFailure);
  } catch (const std::bad_alloc&) {
    return explain(Error("out of memory", "use fewer --jobs"), kFailure);
  } catch (const std::exception& error) {
    return explain(Error(error.what()), kFailure);
  }
}
