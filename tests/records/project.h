#pragma once

#include <gmock/gmock.h>

#include "report/json.h"
#include "support/program.h"
#include "support/scripted_repository.h"

namespace tracevic::cli {

namespace fs = std::filesystem;
using report::Json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

inline std::string packet_code(const std::string& size) {
  return "#include \"queue.h\"\n\nint read_packet(const char *input, int length)\n{\n\tchar *payload = malloc(" + size +
         ");\n\tmemcpy(payload, input, length);\n\tpayload[length] = 0;\n\treturn enqueue(payload, LIMIT);\n}\n";
}

inline const fs::path kTools = TRACEVIC_SOURCE_DIR "/.deps/python-tools";  // From scripts/python-tools.

/// A repository with one source file, whose buffer `introduce` shrinks and `repair` restores.
class Project : public testing::Test {
 protected:
  void begin(Files others = {}) {
    others.emplace(path, packet_code("length + 1"));
    repo.commit("Add the reader", others);
  }
  git::ObjectId introduce() { return cause = repo.commit("Save a byte", {{path, packet_code("length")}}); }
  git::ObjectId mend() { return repo.commit("Fix an overflow", {{path, packet_code("length + 1")}}); }
  git::ObjectId repair() { return fix = mend(); }
  git::ObjectId release(const std::vector<std::string>& tags) {
    repo.commit("Release", {{"VERSION", tags.front()}});
    for (const std::string& tag : tags) repo.tag(tag, repo.head());
    return repo.head();
  }
  /// "+" in the list is where the flaw comes in, and "-" where it is fixed.
  void history(const std::vector<std::string>& steps, const Files& others = {}) {
    begin(others);
    for (const std::string& step : steps) step == "+" ? introduce() : step == "-" ? repair() : release({step});
  }

  ProgramRun run(const std::vector<std::string>& arguments) const { return run_tracevic(arguments, {}, repo.path()); }
  /// Runs a piece of shell in the repository, with tracevic and the validators on the path.
  ProgramRun shell(const std::string& script, Environment extra = {}) const {
    extra["PATH"] =
        fs::path(TRACEVIC_PROGRAM).parent_path().string() + ':' + (kTools / "bin").string() + ':' + std::getenv("PATH");
    for (const std::string role : {"AUTHOR", "COMMITTER"})
      extra.insert({{"GIT_" + role + "_NAME", "Author"}, {"GIT_" + role + "_EMAIL", "author@example.org"}});
    extra["OSV_SCHEMA"] = kTools / "osv-schema.json";
    extra["SCRATCH"] = scratch.path();
    return run_program({"sh", "-ec", script}, extra, repo.path());
  }
  std::string affected(std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"affected", fix.hex(), "--introduced", cause.hex()});
    const ProgramRun result = run(options);
    EXPECT_EQ(result.status, 0) << result.err;
    return result.out;
  }
  Json as(const std::string& format, std::vector<std::string> options = {}) const {
    options.insert(options.end(), {"--format", format});
    return Json::parse(affected(options));
  }
  std::vector<std::string> ranges(const std::vector<std::string>& options = {}) const {
    const Json result = as("json", options);
    std::vector<std::string> texts;
    for (const Json& range : result["releases"]["ranges"]) texts.push_back(range["text"]);
    return texts;
  }

  ScriptedRepository repo;
  TemporaryFolder scratch;
  std::string path = "src/packet.c";
  git::ObjectId cause, fix;
};

}  // namespace tracevic::cli
