#include "mcp/server.h"

#include <sstream>

#include "dossier/parser_project.h"

namespace tracevic::mcp {
namespace {

using testing::HasSubstr;

class Server : public ParserProject {
 protected:
  std::vector<Json> replies_to(const std::string& lines, const std::vector<std::string>& others = {}) {
    std::istringstream input(lines);
    std::vector<Json> replies;
    const Analyzer analyzer({.on_progress = [&](std::string_view stage, size_t done, size_t) {
      rankings += stage == "ranking" && done == 0 ? 1 : 0;
    }});
    serve(analyzer, {repo.path(), others}, input, [&](std::string_view line) {
      replies.push_back(Json::parse(line));
      after_reply();
    });
    return replies;
  }
  static std::string call(const std::string& tool, const Json& arguments) {
    const Json params{{"name", tool}, {"arguments", arguments}};
    return Json{{"jsonrpc", "2.0"}, {"id", 1}, {"method", "tools/call"}, {"params", params}}.dump() + '\n';
  }
  std::string error_of(const std::string& tool, const Json& arguments, const std::vector<std::string>& others = {}) {
    const Json result = replies_to(call(tool, arguments), others).at(0).at("result");
    return result["isError"] ? result["content"][0]["text"] : "";
  }

  int rankings = 0;
  std::function<void()> after_reply = [] {};
};

TEST_F(Server, TheOfficialClientUsesEveryTool) {
  const ProgramRun install = run_program({TRACEVIC_SOURCE_DIR "/scripts/install-test-tools", "mcp"});
  ASSERT_EQ(install.status, 0) << install.err;
  const std::vector<std::tuple<std::string, Json, std::string>> table{
      {"find", {{"fix", {"main"}}}, "Allow long names"},
      {"dossier", {{"fix", {"main"}}, {"blind", true}}, "## Leading candidates"},
      {"affected", {{"fix", {"main"}}}, "2 to 3"},
      {"check", {{"fix", {"main"}}, {"tree", outside.path()}}, "copy.c"},
      {"diff", {{"commit", caller.hex()}}, "serve_again"},
      {"function", {{"commit", "v1"}, {"path", "parser.c"}, {"name", "read_name"}}, "length = 8"},
      {"line_history", {{"path", path}, {"line", 12}}, "renamed from parser.c"},
      {"first_appearance", {{"name", "NAME_SIZE_AT"}}, inducing.short_hex()},
  };
  file("copy.c", replaced(kSource, "length = 8", "length = packet[NAME_SIZE_AT]"));
  Json calls, names;
  for (const auto& [tool, arguments, expected] : table) {
    calls.push_back({tool, arguments});
    names.push_back(tool);
  }
  calls.push_back({"find", {{"fix", {"nowhere"}}}});
  const std::string source = TRACEVIC_SOURCE_DIR;
  for (const char* mode : {"auto", "legacy"}) {
    const ProgramRun run =
        run_program({source + "/.deps/mcp-tests/bin/python", source + "/tests/mcp/client.py", mode, calls.dump(),
                     TRACEVIC_PROGRAM, "mcp", "-C", repo.path(), "--allow", outside.path()});
    ASSERT_EQ(run.status, 0) << run.err;
    const Json seen = Json::parse(run.out);
    EXPECT_EQ(seen["read_only"], names);
    for (size_t i = 0; i < table.size(); ++i) {
      EXPECT_EQ(seen["results"][i]["failed"], false);
      EXPECT_THAT(seen["results"][i]["text"].get<std::string>(), HasSubstr(std::get<2>(table[i])));
    }
    EXPECT_EQ(seen["results"].back()["failed"], true);
  }
}

TEST_F(Server, KeepsAnInvestigationUntilItsNameMeansAnotherFix) {
  replies_to(call("find", {{"fix", "main"}}) + call("dossier", {{"fix", {fix.hex()}}}));
  EXPECT_EQ(rankings, 1);
  after_reply = [&] { edit("Sum in steps", "data[i]", "(data[i])"); };
  const std::vector<Json> replies = replies_to(call("dossier", {{"fix", "main"}}) + call("dossier", {{"fix", "main"}}));
  EXPECT_THAT(replies.at(0).dump(), testing::Not(HasSubstr("Sum in steps")));
  EXPECT_THAT(replies.at(1).dump(), HasSubstr("Sum in steps"));
}

TEST_F(Server, ReadsOnlyInsideItsFolders) {
  ScriptedRepository other;
  other.commit("Add", {{"a.c", "int a;\n"}});
  std::filesystem::create_directory_symlink(other.path(), repo.path() / "link");
  for (const std::string& way : {other.path().string(), "../" + other.path().filename().string(), std::string("link")})
    EXPECT_THAT(error_of("diff", {{"commit", "main"}, {"repository", way}}), HasSubstr("outside the folders"));
  EXPECT_EQ(error_of("diff", {{"commit", "main"}, {"repository", other.path()}}, {other.path()}), "");
  std::filesystem::create_directory(other.path() / "inner");
  EXPECT_THAT(error_of("diff", {{"commit", "main"}, {"repository", other.path() / "inner"}}, {other.path() / "inner"}),
              HasSubstr("not the top folder"));
  EXPECT_THAT(error_of("find", {{"fix", {file("a.patch", "text")}}}), HasSubstr("outside the folders"));
  EXPECT_THAT(error_of("check", {{"fix", {"main"}}, {"tree", "link"}}), HasSubstr("outside the folders"));
  EXPECT_THAT(error_of("find", {{"fix", {"-"}}}), HasSubstr("standard input"));
}

TEST_F(Server, AFixIsARevisionOrElseAFileInTheRepositorysFolder) {
  write_file(repo.path() / "main", "This is no patch.");
  EXPECT_EQ(error_of("find", {{"fix", {"main"}}}), "");
  write_file(repo.path() / "undo.patch", repo.git({"diff", "main", "main^", "--"}));
  EXPECT_EQ(error_of("dossier", {{"fix", {"undo.patch"}}}), "");
}

TEST_F(Server, SaysWhatIsWrongWithACall) {
  EXPECT_THAT(error_of("find", Json::object()), HasSubstr("needs `fix`"));
  EXPECT_THAT(error_of("find", {{"fix", {"main"}}, {"reviewer", "sh"}}), HasSubstr("takes no `reviewer`"));
  EXPECT_THAT(error_of("line_history", {{"path", path}, {"line", "12"}}), HasSubstr("integer"));
}

TEST_F(Server, GoesOnAfterABadMessage) {
  const std::vector<Json> replies = replies_to("{\n" + std::string(5000, '[') + std::string(5000, ']') + '\n' +
                                               std::string(2U << 20U, 'x') + "\n7\n\n" +
                                               R"({"method": "notifications/initialized"})"
                                               "\n"
                                               R"({"id": 1, "method": "fly"})"
                                               "\r\n" +
                                               call("fly", Json::object()) + R"({"id": "last", "method": "ping"})");
  Json codes;
  for (const Json& reply : replies) codes.push_back(reply.contains("error") ? reply["error"]["code"] : reply["id"]);
  EXPECT_EQ(codes, Json({-32700, -32700, -32600, -32600, -32601, -32602, "last"}));
}

}  // namespace
}  // namespace tracevic::mcp
