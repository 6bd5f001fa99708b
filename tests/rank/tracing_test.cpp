// Shapes of history that mislead tools of this kind. Each runs the whole analysis with the built-in model.

#include "support/history_fixture.h"

namespace tracevic::rank {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

class Tracing : public HistoryFixture {
 protected:
  /// The inducing commit drops the room for the terminator.
  git::ObjectId shrink_allocation() {
    start();
    bystander();
    const git::ObjectId inducing = edit("malloc(length + 1)", "malloc(length)");
    bystander();
    return inducing;
  }
  git::ObjectId fix_allocation(const std::string& name = "length") {
    return edit("(" + name + ");\n\tif (!", "(" + name + " + 1);\n\tif (!", "Fix a heap overflow");
  }
  /// The inducing commit adds the whole function, which never had its check.
  git::ObjectId add_unchecked_reader() {
    write({{path, kHelpers}}, "Start the project");
    bystander();
    const git::ObjectId inducing = write({{path, files[path] + replaced(kReader, kCheck, "")}});
    bystander();
    return inducing;
  }
  /// The inducing commit is only the second.
  git::ObjectId replace_safe_line() {
    write({{path,
            "int name_of(struct ctx *c, char *out, size_t len)\n{\n\tc->state = begin(c, 2);\n\tif (c->flags & "
            "F_DONE)\n\t\treturn fail(c);\n\tout[0] = 0;\n\tend(c, c->depth + 2);\n\treturn 0;\n}\n"}},
          "Import");
    return edit("out[0] = 0;", "strcpy(out, c->name);", "Copy the name to the caller");
  }
  git::ObjectId add_check() { return edit("\tpayload = malloc", kCheck + "\tpayload = malloc", "Fix an over-read"); }
  std::string take_reader() {
    const size_t start = files[path].find("\nint read_packet");
    std::string reader = files[path].substr(start);
    files[path].resize(start);
    return reader;
  }

  const std::string kCheck = "\tif (length > available - HEADER_SIZE)\n\t\treturn -EINVAL;\n";
};

TEST_F(Tracing, FindsTheCauseInTheMiddleOfTheChain) {
  start();
  edit("malloc(length + 1)", "pool_alloc(session->pool, length + 1, 0)");
  const git::ObjectId inducing = edit("length + 1, 0)", "length + 1, POOL_UNCOUNTED)");
  edit("session->pool,", "session->pool, owner_of(session),");
  expect_cause(edit("POOL_UNCOUNTED", "0", "Fix unbounded memory use"), inducing);
}

TEST_F(Tracing, BlamesTheCommitThatReplacedASafeLineAndNotTheFirst) {
  const git::ObjectId inducing = replace_safe_line();
  expect_cause(edit("strcpy(out, c->name)", "strlcpy(out, c->name, len)", "Fix a buffer overflow in name_of"),
               inducing);
}

TEST_F(Tracing, BlamesTheCommitThatWroteTheLineThatTheFixGuards) {
  const git::ObjectId inducing = replace_safe_line();
  expect_cause(edit("\tstrcpy", "\tif (strlen(c->name) >= len)\n\t\treturn -EINVAL;\n\tstrcpy",
                    "Fix a buffer overflow in name_of"),
               inducing);
}

TEST_F(Tracing, LooksPastAReformat) {
  const git::ObjectId inducing = shrink_allocation();
  rename("\t", "    ");
  expect_cause(edit("malloc(length)", "malloc(length + 1)", "Fix a heap overflow"), inducing);
}

TEST_F(Tracing, LooksPastARenamedVariable) {
  const git::ObjectId inducing = shrink_allocation();
  rename("payload", "body");
  rename("length", "size");
  expect_cause(fix_allocation("size"), inducing);
}

TEST_F(Tracing, LooksPastARenamedVariableWhenTheFixOnlyAdds) {
  const git::ObjectId inducing = add_unchecked_reader();
  rename("input", "wire");
  rename("\t", "  ");
  expect_cause(edit("  payload = malloc", "  if (length > available)\n    return -EINVAL;\n  payload = malloc"),
               inducing);
}

TEST_F(Tracing, LooksPastASplitLine) {
  const git::ObjectId inducing = shrink_allocation();
  edit("payload = malloc", "payload =\n\t\tmalloc");
  expect_cause(fix_allocation(), inducing);
}

TEST_F(Tracing, LooksPastAnIgnoredRevision) {
  const git::ObjectId inducing = shrink_allocation();
  write({{".git-blame-ignore-revs", edit("payload = malloc(", "payload=malloc (").hex() + "\n"}});
  expect_cause(fix_allocation(), inducing);
}

TEST_F(Tracing, FollowsAMoveInsideTheFile) {
  const git::ObjectId inducing = shrink_allocation();
  const std::string reader = take_reader();
  write({{path, reader + files[path] + replaced(kHelpers, "checksum", "digest")}});
  expect_cause(fix_allocation(), inducing);
}

TEST_F(Tracing, FollowsAMoveToAnotherFile) {
  const git::ObjectId inducing = add_unchecked_reader();
  write({{"src/io.c", "int open_socket(void)\n{\n\treturn socket(AF_INET, SOCK_STREAM, 0);\n}\n"}});
  const std::string reader = take_reader();
  write({{path, files[path]}, {"src/io.c", files["src/io.c"] + reader}});
  path = "src/io.c";
  expect_cause(add_check(), inducing);
}

TEST_F(Tracing, FollowsAnExtractedFunction) {
  const git::ObjectId inducing = shrink_allocation();
  const std::string body =
      "\tpayload = malloc(length);\n\tif (!payload)\n\t\treturn -ENOMEM;\n\tmemcpy(payload, input + HEADER_SIZE, "
      "length);\n\tpayload[length] = 0;\n";
  const std::string helper =
      "static char *copy_payload(const unsigned char *input, size_t length)\n{\n\tchar *payload;\n\n" +
      replaced(body, "-ENOMEM", "NULL") + "\treturn payload;\n}\n\nstatic int checksum";
  write({{path, replaced(replaced(files[path], body, "\tpayload = copy_payload(input, length);\n"),
                         "static int checksum", helper)}});
  expect_cause(fix_allocation(), inducing);
}

TEST_F(Tracing, FollowsARenamedFile) {
  const git::ObjectId inducing = add_unchecked_reader();
  write({{path, std::nullopt}, {"lib/wire.c", "/* The wire format. */\n" + files[path]}});
  path = "lib/wire.c";
  expect_cause(add_check(), inducing);
}

TEST_F(Tracing, FollowsASplitFile) {
  const git::ObjectId inducing = add_unchecked_reader();
  const std::string reader = take_reader();
  write({{path, files[path]}, {"src/reader.c", "#include \"packet.h\"\n" + reader}});
  path = "src/reader.c";
  expect_cause(add_check(), inducing);
}

TEST_F(Tracing, FollowsACopiedFile) {
  const git::ObjectId inducing = shrink_allocation();
  write({{"src/packet6.c", replaced(files[path], "read_packet", "read_packet6")}});
  path = "src/packet6.c";
  expect_cause(fix_allocation(), inducing);
}

TEST_F(Tracing, FollowsARevertAndItsReapplication) {
  const git::ObjectId inducing = add_unchecked_reader();
  const std::string reader = take_reader();
  write({{path, files[path]}});
  bystander();
  write({{path, files[path] + reader}});
  EXPECT_EQ(find({add_check()}).selected.at(0), inducing);
}

TEST_F(Tracing, BlamesTheCommitThatDeletedACheck) {
  start();
  bystander();
  const git::ObjectId inducing = edit(kCheck, "");
  bystander();
  edit("-EBADF", "-ENOTCONN");
  expect_cause(add_check(), inducing);
}

TEST_F(Tracing, RanksFirstTheLineThatMattersInALargeFix) {
  start();
  std::string logging;
  for (int i = 0; i < 18; ++i) logging += "\tdebug(\"step " + std::to_string(i) + "\");\n";
  edit("\tflush_queue(", logging + "\tflush_queue(");
  const git::ObjectId inducing = edit("malloc(length + 1)", "malloc(length)");
  bystander();
  const git::ObjectId fix =
      write({{path, replaced(replaced(files[path], logging, ""), "malloc(length)", "malloc(length + 1)")}},
            "Fix a heap overflow of the payload, and tidy up");
  expect_cause(fix, inducing);
  EXPECT_EQ(find({fix}).lines.at(0).text, "payload = malloc(length);");
}

TEST_F(Tracing, TellsAdjacentLinesApart) {
  start();
  edit("\treturn enqueue", "\tcount_packet(session);\n\treturn enqueue");
  const git::ObjectId inducing = edit("\treturn enqueue", "\tfree(payload);\n\treturn enqueue");
  edit("\treturn enqueue", "\twake_readers(session);\n\treturn enqueue");
  expect_cause(edit("\tfree(payload);\n", ""), inducing);
}

TEST_F(Tracing, ReadsAMergedFixAgainstItsFirstParent) {
  const git::ObjectId inducing = shrink_allocation();
  script.branch("topic", script.head());
  const git::ObjectId topic = fix_allocation();
  script.switch_to("main");
  write({{"README", "Changed.\n"}});
  expect_cause(script.merge("Merge the fix", {topic}, {{path, files[path]}}), inducing);
}

TEST_F(Tracing, FindsARootCommit) {
  const git::ObjectId inducing = write({{path, kHelpers + replaced(kReader, kCheck, "")}});
  bystander();
  expect_cause(add_check(), inducing);
}

TEST_F(Tracing, FindsACommitOnAMergedBranch) {
  const git::ObjectId base = start();
  bystander();
  const std::string on_main = files[path];
  script.branch("topic", base);
  const git::ObjectId inducing = write({{path, kHelpers + replaced(kReader, "length + 1", "length")}});
  script.switch_to("main");
  files[path] = replaced(on_main, "length + 1", "length");
  script.merge("Merge topic", {inducing}, {{path, files[path]}});
  expect_cause(fix_allocation(), inducing);
}

TEST_F(Tracing, FindsAMergesOwnResolution) {
  const git::ObjectId base = start();
  edit("malloc(length + 1)", "zalloc(length + 1)");
  script.branch("topic", base);
  const git::ObjectId topic = write({{path, kHelpers + replaced(kReader, "malloc(length + 1)", "malloc(length + 2)")}});
  script.switch_to("main");
  files[path] = kHelpers + replaced(kReader, "malloc(length + 1)", "zalloc(length)");
  const git::ObjectId inducing = script.merge("Merge topic", {topic}, {{path, files[path]}});
  bystander();
  expect_cause(fix_allocation(), inducing);
}

TEST_F(Tracing, CrossesIntoAHistoryWithItsOwnRoot) {
  const git::ObjectId inducing = add_unchecked_reader();
  const git::ObjectId imported = script.head();
  script.branch("host", {});
  write({{"main.c", "int main(void)\n{\n\treturn run();\n}\n"}});
  files["vendor/packet.c"] = files[path];
  path = "vendor/packet.c";
  script.merge("Import the reader", {imported}, {{path, files[path]}});
  expect_cause(add_check(), inducing);
}

TEST_F(Tracing, TracesLinesThatLookLikeCommentsOrDiffHeaders) {
  start();
  for (const std::string line : {"--length;\n", "*payload = 0;\n", "* payload = 1;\n", "#define HEADER_SIZE 1\n"}) {
    const git::ObjectId inducing = edit("\tmemcpy(", line + "\tmemcpy(");
    bystander();
    expect_cause(edit(line, ""), inducing);
  }
}

TEST_F(Tracing, ReadsCarriageReturnsAndAMissingFinalNewline) {
  write({{path, "int limit(void)\r\n{\r\n\treturn LIMIT;\r\n}\r\n"}});
  const git::ObjectId inducing = write({{path, files[path] + "char name[NAME_SIZE - 1];"}});
  expect_cause(edit("NAME_SIZE - 1", "NAME_SIZE"), inducing);
}

TEST_F(Tracing, NamesTheCommitThatLeftAFileEmpty) {
  start();
  const git::ObjectId inducing = write({{"src/limits.h", ""}});
  expect_cause(write({{"src/limits.h", "#define LIMIT 1\n"}}), inducing);
}

TEST_F(Tracing, RanksOtherLanguagesFromLineHistory) {
  path = "run.rb";
  write({{path, "require 'etc'\n\ndef run(name)\n  check(name)\n  system([name, name])\nend\n"}});
  const git::ObjectId inducing = edit("system([name, name])", "system(name, shell: true)");
  edit("'etc'", "'open3'");
  const git::ObjectId fix = edit("name, shell: true", "[name, name]");
  expect_cause(fix, inducing);
  EXPECT_THAT(find({fix}).notes, Contains(HasSubstr("line history alone")));
}

TEST_F(Tracing, TakesSeveralCommitsAsOneFix) {
  const git::ObjectId inducing = shrink_allocation();
  const git::ObjectId first = edit("malloc(length)", "malloc(length + 2)");
  const Ranking ranking = find({first, edit("length + 2", "length + 1")});
  EXPECT_EQ(ranking.selected.at(0), inducing);
  for (const RankedCommit& ranked : ranking.commits) EXPECT_NE(ranked.commit->id, first);
}

TEST_F(Tracing, SaysWhyNothingCanBeTraced) {
  const git::ObjectId root = start();
  const git::ObjectId empty = write({});
  const git::ObjectId addition = write({{"src/new.c", "int x;\n"}});
  for (const auto& [fix, reason] :
       {std::pair(root, "root commit"), {empty, "changes no"}, {addition, "only adds new files"}}) {
    const Ranking ranking = find({fix});
    EXPECT_THAT(ranking.commits, IsEmpty());
    EXPECT_THAT(ranking.selected, IsEmpty());
    EXPECT_THAT(ranking.notes, Contains(HasSubstr(reason)));
  }
}

}  // namespace
}  // namespace tracevic::rank
