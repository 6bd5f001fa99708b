// However a run ends, it leaves no process and no half-written file.

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "base/text.h"
#include "cli/clone_fixture.h"

namespace tracevic::cli {
namespace {

using testing::HasSubstr;

class Endings : public testing::Test, public CloneSource {
 protected:
  /// An environment in which each git notes its process number, and the one for `command` runs `action` instead.
  Environment when_git_runs(const std::string& command, const std::string& action) const {
    Environment extra = with_git_prelude(folder.path(), "echo $$ >>" + pids.string() + "\ncase \" $* \" in *' " +
                                                            command + " '*) " + action + ";; esac");
    extra.insert(cached.begin(), cached.end());
    return extra;
  }
  void expect_no_git_left() const {
    const std::string listed = read_file(pids);
    for (const std::string_view pid : split(listed, '\n')) EXPECT_NE(kill(std::stoi(std::string(pid)), 0), 0) << pid;
  }
  /// Runs the program from a shell, as "$@".
  ProgramRun in_shell(const std::string& line, std::vector<std::string> arguments, const Environment& extra) const {
    arguments.insert(arguments.begin(), {"sh", "-c", line, "sh", TRACEVIC_PROGRAM});
    return run_program(arguments, extra, script.path());
  }
  /// The extensions of the files in the cache.
  std::vector<std::string> cache_files() const {
    std::vector<std::string> extensions;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(cache / "index", absent))
      extensions.push_back(entry.path().extension());
    return extensions;
  }
  void add_fix() { script.commit("Fix it better", {{path, reader_code("length + 2", 3)}}); }

  const fs::path pids = folder.path() / "pids";
  const fs::path cache = folder.path() / "cache";
  const Environment cached{{"TRACEVIC_CACHE_DIR", cache}};
};

TEST_F(Endings, SignalsEndABusyGit) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    const auto inherited = std::signal(number, SIG_DFL);
    const Environment extra = when_git_runs("config", "kill -" + std::to_string(number) + " $PPID; exec sleep 60");
    for (const std::vector<std::string>& command : {std::vector<std::string>{"index"}, {"find", "main"}}) {
      const ProgramRun run = run_tracevic(command, extra, script.path());
      EXPECT_EQ(run.status, 128 + number);
      EXPECT_EQ(run.out + run.err, "");
      expect_no_git_left();
      EXPECT_THAT(cache_files(), testing::IsEmpty());
    }
    std::signal(number, inherited);
  }
}

TEST_F(Endings, ASignalThatAlsoKillsGitIsNotReportedAsItsFailure) {
  const ProgramRun run = run_tracevic({"find", "main"}, when_git_runs("cat-file", "kill $PPID $$"), script.path());
  EXPECT_EQ(run.status, 128 + SIGTERM);
  EXPECT_EQ(run.err, "");
}

TEST_F(Endings, AnIgnoredSignalStaysIgnored) {
  EXPECT_EQ(in_shell("trap '' HUP; exec \"$@\"", {"find", "main"}, when_git_runs("cat-file", "kill -HUP $PPID")).status,
            0);
}

TEST_F(Endings, ClosedPipeIsQuiet) {
  // The only reader of this pipe is closed before the program starts.
  const std::string pipe = folder.path() / "pipe";
  const ProgramRun run = in_shell("mkfifo " + pipe + "; exec 3<>" + pipe + " >" + pipe + " 3<&- \"$@\"",
                                  {"find", "main"}, when_git_runs("nothing", ":"));
  EXPECT_EQ(run.status, 128 + SIGPIPE);
  EXPECT_EQ(run.err, "");
  expect_no_git_left();
}

TEST_F(Endings, OutputThatCannotBeWritten) {
  expect_failure(in_shell("exec \"$@\" >/dev/full", {"find", "main"}, cached), {"No space left"});
  expect_failure(in_shell("exec \"$@\" >&- <&-", {"find", "main"}, cached), {"cannot write the output"});
}

TEST_F(Endings, NoRoomForTheIndex) {
  const std::string little_room = "ulimit -f 8; exec \"$@\"";
  expect_failure(in_shell(little_room, {"index"}, cached), {"cannot use the index", "hint: "});
  EXPECT_EQ(in_shell(little_room, {"find", "main"}, cached).out, output_of({"find", "main"}, {}, script.path()));

  output_of({"index"}, cached, script.path());
  add_fix();
  const ProgramRun run = in_shell(little_room, {"find", "main"}, cached);
  EXPECT_EQ(run.out, output_of({"find", "main"}, {}, script.path())) << run.err;
  EXPECT_EQ(answers(script.path(), cached), answers(script.path()));
  EXPECT_THAT(cache_files(), testing::ElementsAre(".sqlite"));
}

TEST_F(Endings, AGitThatDiesIsAnErrorAndNeverAShortAnswer) {
  for (const char* command : {"rev-parse", "config", "cat-file", "for-each-ref"}) {
    expect_failure(run_tracevic({"affected", "main"}, when_git_runs(command, "kill -9 $$"), script.path()),
                   {"killed by signal 9"});
    expect_no_git_left();
  }
  const Environment cut_short =
      when_git_runs("rev-list", "git \"$@\" | head -n 1; echo 'fatal: bad pack' >&2; exit 128");
  expect_failure(run_tracevic({"index"}, cut_short, script.path()), {"bad pack"});
}

TEST_F(Endings, TheCacheHasALimit) {
  Environment extra = cached;
  extra["TRACEVIC_CACHE_MB"] = "0";
  EXPECT_EQ(answers(script.path(), extra), answers(script.path()));
  expect_failure(run_tracevic({"index"}, extra, script.path()), {"limit of 0 MB", "TRACEVIC_CACHE_MB"});
  EXPECT_THAT(cache_files(), testing::IsEmpty());
  extra["TRACEVIC_CACHE_MB"] = "1G";
  EXPECT_EQ(run_tracevic({"find", "main"}, extra, script.path()).status, 2);
}

TEST_F(Endings, ColourIsOnlyForATerminal) {
  const auto on_terminal = [&](const Environment& extra) {
    const int master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    unlockpt(master);
    in_shell(std::string("exec \"$@\" >") + ptsname(master), {"find", "main", "--top", "1"}, extra);
    std::string shown(4096, '\0');
    shown.resize(std::max<ssize_t>(0, read(master, shown.data(), shown.size())));
    close(master);
    EXPECT_NE(shown, "");
    return shown;
  };
  EXPECT_THAT(on_terminal({{"TERM", "xterm"}, {"NO_COLOR", ""}}), HasSubstr("\x1b["));
  EXPECT_THAT(on_terminal({{"TERM", "xterm"}, {"NO_COLOR", "1"}}), Not(HasSubstr("\x1b")));
  EXPECT_THAT(on_terminal({{"TERM", "dumb"}}), Not(HasSubstr("\x1b")));
  EXPECT_THAT(output_of({"find", "main"}, {{"TERM", "xterm"}}, script.path()), Not(HasSubstr("\x1b")));
}

}  // namespace
}  // namespace tracevic::cli
