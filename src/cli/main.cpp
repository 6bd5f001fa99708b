// The one place where errors become a message, a hint and an exit status.

#include <new>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/process.h"

namespace {

constexpr int kFailure = 1;
constexpr int kMisuse = 2;

int explain(const tracevic::Failure& error, int status) {
  tracevic::cli::warn(std::string(error.what()) + (error.hint().empty() ? "" : "; hint: " + error.hint()));
  return status;
}

}  // namespace

int main(int count, char** arguments) {
  using namespace tracevic;
  using namespace tracevic::cli;
  try {
    prepare_process();
    CommandLine line;
    add_commands(line);
    const int status = line.run(count, arguments);
    end_if_signalled();
    return status;
  } catch (const InvalidRequest& error) {
    return explain(error, kMisuse);
  } catch (const Failure& error) {
    return explain(error, kFailure);
  } catch (const std::bad_alloc&) {
    return explain(Failure("out of memory", "use fewer --jobs"), kFailure);
  } catch (const std::exception& error) {
    return explain(Failure(error.what()), kFailure);
  }
}
