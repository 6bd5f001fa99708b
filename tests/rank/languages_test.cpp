// The whole analysis, with the built-in model, in each language but C.

#include "support/history_fixture.h"

namespace tracevic::rank {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// One small program. `guard` protects `use`, which follows it in `reader`.
struct Program {
  std::string suffix, head, helper, reader, guard, use, tail;

  friend void PrintTo(const Program& program, std::ostream* out) { *out << program.suffix; }
};

const Program kPrograms[] = {
    {"py", "import codec\n\n", "def close(session):\n    flush(session.queue)\n    session.state = CLOSED\n\n",
     "def read(session, data):\n    length = codec.size_of(data)\n    session.received += 1\n",
     "    if length > len(data) - HEADER:\n        raise Truncated(length)\n",
     "    payload = codec.take(data, HEADER, length)\n    return enqueue(session.queue, payload)\n", ""},
    {"java", "class Packets {\n",
     "  void close(Session session) {\n    flush(session.queue);\n    session.state = CLOSED;\n  }\n\n",
     "  int read(Session session, byte[] data) {\n    int length = Codec.sizeOf(data);\n    session.received++;\n",
     "    if (length > data.length - HEADER) {\n      throw new Truncated(length);\n    }\n",
     "    byte[] payload = Codec.take(data, HEADER, length);\n    return enqueue(session.queue, payload);\n  }\n",
     "}\n"},
    {"go", "package packets\n\n",
     "func Close(session *Session) {\n\tflush(session.queue)\n\tsession.state = Closed\n}\n\n",
     "func Read(session *Session, data []byte) error {\n\tlength := codec.SizeOf(data)\n\tsession.received++\n",
     "\tif length > len(data)-Header {\n\t\treturn ErrTruncated\n\t}\n",
     "\tpayload := codec.Take(data, Header, length)\n\treturn enqueue(session.queue, payload)\n}\n", ""},
    {"rs", "use crate::codec;\n\n",
     "fn close(session: &mut Session) {\n    flush(session.queue);\n    session.state = State::Closed;\n}\n\n",
     "fn read(session: &mut Session, data: &[u8]) -> Result<()> {\n    let length = codec::size_of(data)?;\n    "
     "session.received += 1;\n",
     "    if length > data.len() - HEADER {\n        return Err(Truncated);\n    }\n",
     "    let payload = codec::take(data, HEADER, length);\n    enqueue(session.queue, payload)\n}\n", ""},
    {"js", "const codec = require('./codec')\n\n",
     "function close(session) {\n  flush(session.queue)\n  session.state = CLOSED\n}\n\n",
     "function read(session, data) {\n  const length = codec.sizeOf(data)\n  session.received++\n",
     "  if (length > data.length - HEADER) {\n    throw new Truncated(length)\n  }\n",
     "  const payload = codec.take(data, HEADER, length)\n  return enqueue(session.queue, payload)\n}\n", ""},
    {"ts", "export class Packets {\n",
     "  close(session: Session): void {\n    flush(session.queue);\n    session.state = CLOSED;\n  }\n\n",
     "  read(session: Session, data: Buffer): number {\n    const length = codec.sizeOf(data);\n    "
     "session.received++;\n",
     "    if (length > data.length - HEADER) {\n      throw new Truncated(length);\n    }\n",
     "    const payload = codec.take(data, HEADER, length);\n    return enqueue(session.queue, payload);\n  }\n",
     "}\n"},
};

class Languages : public HistoryFixture {
 protected:
  git::ObjectId begin(const Program& chosen, const std::string& functions) {
    program = chosen;
    path = "src/packets." + program.suffix;
    return write({{path, file_of(functions)}}, "Start the project");
  }
  std::string file_of(const std::string& functions) const { return program.head + functions + program.tail; }
  /// The inducing commit adds the reader, with no guard.
  git::ObjectId add_unguarded_reader(const Program& chosen) {
    begin(chosen, chosen.helper);
    const git::ObjectId inducing = write({{path, file_of(program.helper + program.reader + program.use)}});
    edit("flush(", "drain(");
    return inducing;
  }
  git::ObjectId add_guard() { return edit(program.use, program.guard + program.use, "Fix an over-read"); }

  Program program;
};

class EachLanguage : public Languages, public testing::WithParamInterface<Program> {};
INSTANTIATE_TEST_SUITE_P(All, EachLanguage, testing::ValuesIn(kPrograms));

TEST_P(EachLanguage, AGuardIsAdded) {
  const git::ObjectId inducing = add_unguarded_reader(GetParam());
  const git::ObjectId fix = add_guard();
  expect_cause(fix, inducing);
  EXPECT_THAT(find({fix}).notes, IsEmpty());
}

TEST_P(EachLanguage, AGuardWasRemoved) {
  begin(GetParam(), GetParam().helper + GetParam().reader + GetParam().guard + GetParam().use);
  const git::ObjectId inducing = edit(program.guard, "");
  edit("flush(", "drain(");
  expect_cause(add_guard(), inducing);
}

TEST_P(EachLanguage, TheCodeMovedToAnotherFile) {
  const git::ObjectId inducing = add_unguarded_reader(GetParam());
  const std::string other = "src/wire." + program.suffix;
  const std::string opener = replaced(replaced(program.helper, "lose", "lear"), "session.queue", "pool");
  write({{other, file_of(opener)}});
  write({{path, replaced(files[path], program.reader + program.use, "")},
         {other, file_of(opener + program.reader + program.use)}});
  path = other;
  expect_cause(add_guard(), inducing);
}

TEST_F(Languages, PythonsFloorDivisionIsCode) {
  begin(kPrograms[0], kPrograms[0].helper +
                          "def blocks(size, header):\n    log(header)\n    count = size // BLOCK\n    return count\n");
  const git::ObjectId inducing = edit("// BLOCK", "// header.width");
  edit("flush(", "drain(");
  expect_cause(edit("    count =", "    if header.width == 0:\n        raise Invalid(header)\n    count =",
                    "Fix a division by zero"),
               inducing);
}

TEST_F(Languages, PythonsIndentationIsCode) {
  begin(kPrograms[0], kPrograms[0].helper +
                          "def serve(request):\n    if request.remote:\n        log(request)\n    "
                          "check_access(request.user)\n    return render(request)\n");
  const git::ObjectId inducing = edit("    check_access", "        check_access");
  rename("    ", "\t");
  const git::ObjectId fix = edit("\t\tcheck_access", "\tcheck_access", "Always check access");
  expect_cause(fix, inducing);
  std::vector<history::StepKind> kinds;
  for (const Ranking ranking = find({fix}); const TimelineStep& step : ranking.lines.at(0).timeline)
    kinds.push_back(step.kind);
  EXPECT_THAT(kinds,
              ElementsAre(history::StepKind::kReformatted, history::StepKind::kEdited, history::StepKind::kCreated));
}

TEST_F(Languages, FollowsAPortToTypeScript) {
  const git::ObjectId inducing = add_unguarded_reader(kPrograms[4]);
  program = kPrograms[5];
  write({{path, std::nullopt}, {"src/packets.ts", file_of(program.helper + program.reader + program.use)}});
  path = "src/packets.ts";
  expect_cause(add_guard(), inducing);
}

TEST_F(Languages, RustsInlineTestsAreNotTheRepair) {
  const git::ObjectId inducing = add_unguarded_reader(kPrograms[3]);
  write(
      {{path, files[path] +
                  "\n#[cfg(test)]\nmod tests {\n    fn short() {\n        assert!(read(SHORT).is_ok());\n    }\n}\n"}});
  files[path] = replaced(files[path], "is_ok", "is_err");
  const git::ObjectId fix = add_guard();
  expect_cause(fix, inducing);
  for (const Ranking ranking = find({fix}); const RootCauseLine& line : ranking.lines)
    EXPECT_NE(line.role, evidence::Role::kDeleted) << line.text;
}

TEST_F(Languages, WhatComesWithARepairIsNotTraced) {
  const git::ObjectId inducing = add_unguarded_reader(kPrograms[4]);
  const auto release = [](const std::string& number) {
    return Files{{"src/about.js", "exports.version = '1.0." + number + "'\n"},
                 {"dist/packets.js", "f(" + number + ")\n"},
                 {"src/packets.test.js", "g(" + number + ")\n"},
                 {"yarn.lock", number},
                 {"CHANGELOG.md", number}};
  };
  write(release("1"));
  Files changed = release("2");
  changed[path] = replaced(files[path], program.use, program.guard + program.use);
  const git::ObjectId fix = write(changed);
  expect_cause(fix, inducing);
  for (const Ranking ranking = find({fix}); const RootCauseLine& line : ranking.lines) EXPECT_EQ(line.path, path);
}

TEST_F(Languages, AFixThatRepairsNoCodeBlamesNobody) {
  write(
      {{"setup.py", "setup(\n    version='1.0.1',\n)\n"}, {"AUTHORS", "A\n"}, {"uv.lock", "a\n"}, {"NEWS", "1.0.1\n"}});
  const git::ObjectId bump =
      write({{"setup.py", replaced(files["setup.py"], "0.1", "0.2")}, {"uv.lock", "b\n"}, {"NEWS", "1.0.2\n1.0.1\n"}});
  for (const auto& [fix, note] : {std::pair(bump, "repairs no code: it only sets a version"),
                                  {write({{"AUTHORS", "B\n"}}), "repairs no code: it changes only documents"}}) {
    const Ranking ranking = find({fix});
    EXPECT_THAT(ranking.selected, IsEmpty());
    EXPECT_THAT(ranking.notes, Contains(HasSubstr(note)));
  }
}

TEST_F(Languages, FollowsAFileThatWasDeletedAndRestored) {
  const git::ObjectId inducing = add_unguarded_reader(kPrograms[2]);
  const std::string text = files[path];
  write({{path, std::nullopt}}, "Drop the reader");
  write({{"README", "Text.\n"}});
  write({{path, text}}, "Revert \"Drop the reader\"");
  expect_cause(add_guard(), inducing);
}

TEST_F(Languages, NoWayOfNamingACauseChangesTheRanking) {
  begin(kPrograms[0], kPrograms[0].helper + kPrograms[0].reader + kPrograms[0].use);
  const git::ObjectId named = edit(
      "+= 1", "+= 2", "Count packets twice (#41)\n\nSee PR41 and I0123456789abcdef.\n\nChange-Id: I0123456789abcdef\n");
  const std::string fixed = replaced(files[path], program.use, program.guard + program.use);
  int branches = 0;
  const auto chances = [&](const std::string& cause) {
    script.branch("fix" + std::to_string(++branches), named);
    std::vector<std::pair<git::ObjectId, double>> all;
    const Ranking ranking = find({write({{path, fixed}}, "Fix an over-read\n\nRegression in " + cause + "\n")});
    all.reserve(ranking.commits.size());
    for (const RankedCommit& ranked : ranking.commits) all.emplace_back(ranked.commit->id, *ranked.probability);
    return all;
  };
  const auto blind = chances("");
  for (const std::string& cause : {named.short_hex(), std::string("#41"), std::string("I0123456789abcdef"),
                                   std::string("https://example.org/o/p/pull/41")})
    EXPECT_EQ(chances(cause), blind) << cause;
  EXPECT_EQ(chances("PR41"), chances("PR77"));
}

}  // namespace
}  // namespace tracevic::rank
