// The library never prints, exits or reads the environment. Its compiled code shows that better than its text does.

#include <gmock/gmock.h>

#include "base/text.h"
#include "support/program.h"

namespace tracevic {
namespace {

using testing::Contains;
using testing::EndsWith;

/// The symbols that an archive's objects need, each after its object's name.
std::vector<std::string> imports_of(const std::string& folder) {
  const std::string archive = TRACEVIC_BUILD_DIR "/src/" + folder + "/libtracevic_" + folder + ".a";
  const ProgramRun run = run_program({"nm", "--undefined-only", "--demangle", "--print-file-name", archive});
  EXPECT_EQ(run.status, 0) << run.err;
  const std::vector<std::string_view> lines = split(run.out, '\n');
  return {lines.begin(), lines.end()};
}

auto is_forbidden() {
  return testing::ContainsRegex(
      " U (stdout|stderr|std::w?(cout|cerr|clog)|(__)?v?d?printf(_chk)?|puts|putchar|perror|"
      "fmt::v[0-9]+::vprint\\(fmt.*|exit|_exit|_Exit|quick_exit|(secure_)?getenv|setenv|unsetenv|putenv)$");
}

TEST(Layout, TheLibraryNeverPrintsExitsOrReadsTheEnvironment) {
  for (const char* folder : {"base", "git", "lang", "history", "change", "flaw", "evidence", "model", "rank",
                             "baselines", "releases", "bisect", "dataset", "dossier", "mcp", "report", "api"}) {
    const std::vector<std::string> imports = imports_of(folder);
    EXPECT_FALSE(imports.empty()) << folder;
    std::vector<std::string> offences;
    std::copy_if(imports.begin(), imports.end(), std::back_inserter(offences), testing::Matches(is_forbidden()));
    EXPECT_THAT(offences, testing::IsEmpty());
  }
}

TEST(Layout, TheSameCheckCatchesTheCommandLine) {
  const std::vector<std::string> imports = imports_of("cli");
  EXPECT_THAT(imports, Contains(testing::AllOf(is_forbidden(), EndsWith(" getenv"))));
  EXPECT_THAT(imports, Contains(testing::AllOf(is_forbidden(), EndsWith(" stderr"))));
}

}  // namespace
}  // namespace tracevic
