#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/file.h"
#include "support/program.h"
#include "support/scripted_repository.h"

namespace tracevic {

/// A parser whose second commit makes a length come from the input. A later commit moves the file, and the fix, on
/// `main`, adds a check.
class ParserProject : public testing::Test {
 protected:
  using Json = nlohmann::json;

  static constexpr const char* kSource = R"(#include "parser.h"

static int checksum(const char *data, int size) {
  int sum = 0;
  for (int i = 0; i < size; i++)
    sum += data[i];
  return sum;
}

int read_name(struct parser *parser, const char *packet) {
  char name[16];
  int length = 8;
  parser->calls++;
  memcpy(name, packet + 3, length);
  return store_name(parser, name);
}
)";

  ParserProject() {
    root = repo.commit("Add the parser", {{path, text}, {"src/main.c", "int main(void) {\n  return serve();\n}\n"}});
    repo.tag("v1", root);
    inducing =
        edit("Allow long names\n\nSigned-off-by: A <a@example.org>", "length = 8", "length = packet[NAME_SIZE_AT]");
    repo.tag("v2", inducing);
    bystander = edit("Use a wider sum", "int sum", "long sum");
    caller =
        repo.commit("Serve twice", {{"src/main.c", "int main(void) {\n  serve();\n  return serve_again(2);\n}\n"}});
    moved = repo.commit("Move the parser", {{path, std::nullopt}, {"src/parser.c", text}});
    path = "src/parser.c";
    repo.tag("v3", moved);
    fix = edit("Refuse long names\n\nFixes: " + inducing.short_hex() + " (\"Allow long names\")", "  memcpy",
               "  if (length > sizeof name)\n    return -1;\n  memcpy");
  }

  git::ObjectId edit(const std::string& message, const std::string& from, const std::string& to) {
    return repo.commit(message, {{path, text = replaced(text, from, to)}});
  }
  /// Writes a file outside the repository.
  std::string file(const std::string& name, const std::string& content) const {
    write_file(outside.path() / name, content);
    return outside.path() / name;
  }
  ProgramRun tracevic(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin() + 1, {"-C", repo.path()});
    return run_tracevic(arguments, {{"TRACEVIC_CACHE_DIR", outside.path() / "cache"}}, outside.path());
  }
  Json json(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin() + 1, {"--format", "json"});
    const ProgramRun run = tracevic(arguments);
    EXPECT_EQ(run.status, 0) << run.err;
    return Json::parse(run.out);
  }

  ScriptedRepository repo;
  TemporaryFolder outside;
  std::string path = "parser.c", text = kSource;
  git::ObjectId root, inducing, bystander, caller, moved, fix;
};

}  // namespace tracevic
