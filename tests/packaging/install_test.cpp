// An installed copy, moved away from where it was installed and used as people use it.

#include <gmock/gmock.h>

#include <cstdlib>

#include "base/file.h"
#include "base/text.h"
#include "cli/commands.h"
#include "support/program.h"
#include "support/scripted_repository.h"

namespace tracevic {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kBuiltProgram = TRACEVIC_BUILD_DIR "/tracevic";

std::string output_of(const std::vector<std::string>& command, const Environment& extra = {},
                      const fs::path& folder = {}) {
  const ProgramRun run = run_program(command, extra, folder);
  EXPECT_EQ(run.status, 0) << command.front() << ": " << run.out << run.err;
  return run.out;
}

std::vector<std::string> lines_of(const std::string& text) {
  const std::vector<std::string_view> lines = split(text, '\n');
  return {lines.begin(), lines.end()};
}

struct Installation {
  Installation() {
    // Naming the only component leaves the manifest of a real installation alone.
    output_of(
        {"cmake", "--install", TRACEVIC_BUILD_DIR, "--component", "Unspecified", "--prefix", folder.path() / "first"});
    rename(folder.path() / "first", prefix);
    output_of({TRACEVIC_SOURCE_DIR "/scripts/demo-repository", demo});
  }

  TemporaryFolder folder;
  fs::path prefix = folder.path() / "moved here";
  fs::path demo = folder.path() / "demo";
};

class Installed : public testing::Test {
 protected:
  static const Installation& installation() {
    static const Installation once;
    return once;
  }

  static cli::Usage usage() {
    cli::CommandLine line;
    cli::add_commands(line);
    return line.usage();
  }

  /// What a script in tests/packaging says that its shell offers at the end of `line`, typed in the demo repository.
  std::vector<std::string> offers(const std::string& shell, const std::string& line) const {
    return lines_of(
        output_of({shell, TRACEVIC_SOURCE_DIR "/tests/packaging/complete." + shell, prefix, line}, {}, demo));
  }

  const fs::path& prefix = installation().prefix;
  const fs::path& demo = installation().demo;
  const std::string program = prefix / "bin/tracevic";
};

TEST_F(Installed, AnswersAsTheBuiltProgramDoesAndAsAGitCommand) {
  const std::string expected = output_of({kBuiltProgram, "find", "HEAD", "-C", demo});
  EXPECT_THAT(expected, HasSubstr("Fixes: "));
  EXPECT_EQ(output_of({program, "find", "HEAD"}, {}, demo), expected);
  const Environment path{{"PATH", (prefix / "bin").string() + ":" + std::getenv("PATH")}};
  EXPECT_EQ(output_of({"git", "tracevic", "find", "HEAD"}, path, demo), expected);
  EXPECT_EQ(output_of({"git", "-C", demo, "tracevic", "find", "HEAD"}, path), expected);
}

TEST_F(Installed, BringsItsUncommonLibrariesWithTheirNotices) {
  const std::vector<std::string> libraries = lines_of(output_of({"ldd", program}));
  for (const char* name : {"libtbb.", "libfmt.", "libcsv."})
    EXPECT_THAT(libraries, Contains(testing::AllOf(HasSubstr(name), HasSubstr(prefix)))) << name;
  if (!fs::exists("/var/lib/dpkg/status")) GTEST_SKIP() << "notices come from dpkg's packages";
  const std::vector<std::string> notices = lines_of(output_of({"ls", prefix / "share/doc/tracevic/notices"}));
  for (const char* name : {"tree-sitter-cpp", "libgit2_", "sqlite3_", "eigen3_", "onetbb_", "common-licenses"})
    EXPECT_THAT(notices, Contains(StartsWith(name)));
}

TEST_F(Installed, NeverLooksForLibrariesInTheCurrentFolder) {
  for (const std::string& file : {program, std::string(kBuiltProgram)})
    EXPECT_THAT(output_of({"objdump", "-p", file}), testing::ContainsRegex("R(UN)?PATH +[$/][^:\n]*(:[$/][^:\n]*)*\n"));
}

TEST_F(Installed, TheExampleBuildsAgainstTheLibrary) {
  const TemporaryFolder build;
  output_of({"cmake", "-G", "Ninja", "-S", prefix / "share/doc/tracevic/examples", "-B", build.path(),
             "-DCMAKE_PREFIX_PATH=" + prefix.string()},
            {{"CXX", TRACEVIC_CXX}, {"CXXFLAGS", TRACEVIC_CXX_FLAGS}});
  output_of({"cmake", "--build", build.path()});
  const std::vector<std::string> lines = lines_of(output_of({build.path() / "advisory", demo, "main"}));
  const std::string cause = output_of({"git", "-C", demo, "rev-parse", ":/Store names without their terminator"});
  EXPECT_THAT(lines, Contains(StartsWith(std::string(trim(cause)))));
  EXPECT_THAT(lines, Contains(testing::MatchesRegex("affected: v?2\\.1")));
}

TEST_F(Installed, TheManPageSaysAllThatTheHelpDoes) {
  const ProgramRun page = run_program(
      {"groff", "-ww", "-t", "-man", "-Tascii", "-P-cbou", "-rLL=500n", prefix / "share/man/man1/git-tracevic.1"});
  EXPECT_EQ(page.err, "");
  EXPECT_THAT(page.out, HasSubstr("tracevic batch CASES --repos DIR [OPTION...]"));
  EXPECT_THAT(page.out, HasSubstr("tracevic find [FIX...] [OPTION...]"));
  EXPECT_THAT(page.out, HasSubstr("--kind vulnerability|bug"));
  for (const cli::Usage& command : usage().commands) {
    EXPECT_FALSE(command.examples.empty()) << command.name;
    for (const std::string& example : command.examples) EXPECT_THAT(page.out, HasSubstr(example));
    for (const cli::Usage::Parameter& parameter : command.parameters) EXPECT_THAT(page.out, HasSubstr(parameter.help));
  }
}

TEST_F(Installed, ShellsCompleteCommandsOptionsAndValues) {
  for (const std::string shell : {"bash", "zsh"}) {
    SCOPED_TRACE(shell);
    EXPECT_THAT(offers(shell, "tracevic af"), ElementsAre("affected"));
    EXPECT_THAT(offers(shell, "git tracevic affected --intro"), ElementsAre("--introduced"));
    EXPECT_THAT(offers(shell, "tracevic find --format h"), ElementsAre("html"));
    EXPECT_THAT(offers(shell, "tracevic find main stab"), testing::UnorderedElementsAre("stable-1.2", "stable-1.3"));
    EXPECT_THAT(offers(shell, "tracevic find -C .. stab"), testing::IsEmpty());
    EXPECT_THAT(offers(shell, "tracevic batch READ"), ElementsAre("README"));
  }
}

TEST_F(Installed, ShellsOfferEveryLongOption) {
  for (const cli::Usage& command : usage().commands) {
    std::vector<std::string> options;
    for (const cli::Usage::Parameter& parameter : command.parameters) {
      for (const std::string& flag : parameter.flags) {
        if (flag.starts_with("--")) options.push_back(flag);
      }
    }
    for (const std::string shell : {"bash", "zsh"})
      EXPECT_THAT(offers(shell, "tracevic " + command.name + " --"), testing::UnorderedElementsAreArray(options));
  }
}

}  // namespace
}  // namespace tracevic
