// Names, texts and mistakes that must give a result or one line of error.

#include "cli/clone_fixture.h"
#include "model/model.h"
#include "report/json.h"

namespace tracevic::cli {
namespace {

using testing::HasSubstr;
using testing::Not;

class OddInput : public testing::Test, public CloneSource {
 protected:
  ProgramRun run(const std::vector<std::string>& arguments, const Environment& extra = {}) const {
    return run_tracevic(arguments, extra, script.path());
  }
};

/// As `git fast-import` reads a path.
std::string quoted_path(const std::string& path) {
  std::string text = "\"";
  for (const unsigned char letter : path)
    text += {'\\', static_cast<char>('0' + letter / 64), static_cast<char>('0' + letter / 8 % 8),
             static_cast<char>('0' + letter % 8)};
  return text + '"';
}

TEST_F(OddInput, PathsAreOnlyPaths) {
  for (const std::string name :
       {"--all.c", ":(top)a.c", ":!a.c", "src/*.[ch]?.c", "src/a\n#\n:b.c", "src/\"caf\xe9\\.c"}) {
    const CloneSource odd({}, quoted_path(name));
    const std::string both = steady_answers(odd.script.path());
    EXPECT_THAT(both, HasSubstr("\"affected\": [\n    \"v2\",\n    \"v3\"\n  ]")) << name;
    const report::Json line = report::Json::parse(both.substr(0, both.find("\n}\n") + 2)).at("root_cause_lines").at(0);
    EXPECT_EQ(line.at("path"), report::Json::parse(report::to_line(name)));
    EXPECT_THAT(report::to_line(line.at("chain")), HasSubstr(odd.cause.hex())) << name;
  }
}

TEST_F(OddInput, RevisionsAreOnlyRevisions) {
  const fs::path written = folder.path() / "written";
  for (const std::string& revision :
       std::vector<std::string>{"--all", "--output=" + written.string(), "^main", "main\nv2", "main:src", "nothing"}) {
    expect_failure(run({"find", "--", revision}), {"names no single commit", "hint: "});
    expect_failure(run({"affected", "main", "--introduced=" + revision}), {"names no single commit"});
  }
  EXPECT_FALSE(exists(written));
  script.git({"update-ref", "refs/heads/--all", fix.hex()});
  for (const char* revision : {"--all", ":/an overflow", "v4"})
    EXPECT_THAT(run({"find", "--format", "json", "--", revision}).out, HasSubstr("\"fix\": \"" + fix.hex()))
        << revision;
}

TEST_F(OddInput, Latin1ImagesLinksSubmodulesAndNoEmail) {
  const std::string code = "/* Andr\xe9 */\nint f(int n) {\n  return table[n + 1]; /* \xff */\n}\n";
  const auto commit = [&](const std::string& from, const std::string& message, const std::string& text, char mark) {
    const auto data = [](const std::string& bytes) {
      return "data " + std::to_string(bytes.size()) + '\n' + bytes + '\n';
    };
    script.git({"fast-import", "--quiet"},
               "commit refs/heads/main\ncommitter Ren\xe9 <> 1500000000 +0000\n" + from + data(message) +
                   "from refs/heads/main^0\n" + "M 100644 inline caf\xe9.c\n" + data(text) +
                   "M 100644 inline logo.png\n" + data(std::string("\x89PNG\r\n\0\0", 8) + mark) +
                   "M 120000 inline link.c\n" + data({mark}) + "M 160000 " + std::string(40, mark) + " module\n");
  };
  commit("encoding ISO-8859-1\n", "Add the caf\xe9", code, '1');
  commit("", "Fix the caf\xe9", replaced(code, "n + 1", "n"), '2');
  steady_answers(script.path());
  const report::Json result = report::Json::parse(run({"find", "main", "--format", "json"}).out);
  EXPECT_EQ(result.at("ranking").at(0).at("subject"), "Add the café");
  EXPECT_EQ(result.at("root_cause_lines").at(0).at("path"), "caf\uFFFD.c");
  EXPECT_NO_THROW(report::Json(run({"find", "main"}).out).dump());
}

TEST_F(OddInput, ControlCharactersNeverReachTheTerminal) {
  const std::string noise = "\x1b]0;title\x07\x1b[2J\r\x08\xc2\x9b\xe2\x80\xae";
  const std::string file = quoted_path("a" + noise + ".c");
  script.author = "A" + noise + " <a@example.org>";
  script.commit("Add" + noise, {{file, "int f(int n) {\n  return t[n + 1] + g(\"" + noise + "\");\n}\n"}});
  script.tag("v5\xc2\x9b\xe2\x80\xae", script.head());
  script.commit("Fix" + noise, {{file, "int f(int n) {\n  return t[n] + g(\"" + noise + "\");\n}\n"}});
  const std::vector<std::vector<std::string>> commands{{"find", "main"},
                                                       {"find", "main", "--format", "json"},
                                                       {"find", "main", "--format", "html"},
                                                       {"find", "main", "--method", "b-szz"},
                                                       {"affected", "main", "--explain"},
                                                       {"affected", "main", "--format", "osv"},
                                                       {"graph", "main", "--format", "dot"},
                                                       {"graph", "main"},
                                                       {"find", noise},
                                                       {"find", "main", "-C", noise},
                                                       {"find", "--" + noise}};
  for (const std::vector<std::string>& command : commands) {
    const ProgramRun result = run(command);
    ASSERT_NE(result.out + result.err, "");
    for (const char* unsafe : {"\x1b", "\x07", "\r", "\x08", "\xc2\x9b", "\xe2\x80\xae"})
      EXPECT_EQ((result.out + result.err).find(unsafe), std::string::npos) << testing::PrintToString(command);
  }
}

TEST_F(OddInput, EachMistakeGetsOneLineAndItsOwnHint) {
  expect_failure(run({"find", "main", "-C", folder.path()}), {"not a git repository", "hint: ", "-C"});
  expect_failure(run({"find", "main", "-C", "nowhere"}), {"nowhere", "hint: ", "-C"});
  expect_failure(run({"find", "main"}, {{"PATH", folder.path()}}), {"cannot run git", "hint: install git"});
  // Before 2.31, rev-parse repeats --path-format as it does any option that it does not know.
  expect_failure(run({"find", "main"}, with_git_prelude(folder.path(), "echo --path-format=absolute; echo .git; exit")),
                 {"too old", "hint: install git 2.31"});
  expect_failure(run({"find", "main"}, {{"GIT_TEST_ASSUME_DIFFERENT_OWNER", "1"}}), {"hint: ", "safe.directory"});

  const fs::path model = folder.path() / "model";
  std::string bytes(model::default_model_bytes());
  bytes.back() ^= 1;
  for (const std::string& damaged : {bytes, bytes.substr(0, bytes.size() / 2), std::string()}) {
    write_file(model, damaged);
    expect_failure(run({"find", "main", "--model", model}), {model, "hint: "});
  }
}

TEST_F(OddInput, EmptyRepository) {
  const ScriptedRepository empty;
  expect_failure(run({"find", "HEAD", "-C", empty.path()}), {"names no single commit"});
  EXPECT_THAT(output_of({"index", "-C", empty.path()}), testing::StartsWith("0 commits"));
}

}  // namespace
}  // namespace tracevic::cli
