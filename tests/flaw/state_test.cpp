// A site's state in texts that differ from the two that the fix shows.

#include "flaw/sample.h"

namespace tracevic::flaw {
namespace {

using enum State;

class Guarded : public Sample {
 protected:
  Guarded() { fix(kPacket, kFixedPacket); }

  State with_check(const std::string& check) const { return state(replaced(kPacket, kCopy, check + kCopy)); }

  void expect_both_survive(const std::function<std::string(const std::string&)>& change) const {
    EXPECT_EQ(state(change(kPacket)), kVulnerable);
    EXPECT_EQ(state(change(kFixedPacket)), kFixed);
  }
};

TEST_F(Guarded, LayoutDoesNotMatter) {
  expect_both_survive([](const std::string& text) { return everywhere(text, ", ", " ,\n\t/* next */ "); });
  expect_both_survive([](const std::string& text) { return everywhere(text, "\n +", " "); });
  expect_both_survive([](const std::string& text) { return everywhere(text, "\n", "\r\n"); });
  expect_both_survive([](const std::string& text) { return everywhere(text, "\\)\n( +return.*)", ") {\n$1\n}"); });
}

TEST_F(Guarded, NamesDoNotMatter) {
  expect_both_survive([](const std::string& text) { return everywhere(text, "read_packet", "vendor_read"); });
  expect_both_survive([](const std::string& text) { return everywhere(text, "\\blength\\b", "n"); });
  expect_both_survive([](const std::string& text) {
    return everywhere(text, "\\b(session|packet|name|length|read_packet|report|NAME_SIZE|find_peer)\\b", "z_$1");
  });
}

TEST_F(Guarded, ARepairInOtherWordsIsAccepted) {
  EXPECT_EQ(with_check("    if (NAME_SIZE < length) goto fail;\n"), kFixed);
  EXPECT_EQ(with_check("    if (!(length <= NAME_SIZE)) {\n        log_error(\"long\");\n        return -1;\n    }\n"),
            kFixed);
  EXPECT_EQ(with_check("    if (length <= NAME_SIZE)\n"), kFixed);

  EXPECT_EQ(state(replaced(kPacket, "!= STATE_OPEN", "!= STATE_OPEN || length > NAME_SIZE")), kFixed);
}

TEST_F(Guarded, ACheckThatDoesLessIsNotTheRepair) {
  for (const char* check : {"if (length > NAME_SIZE + 100) return report(session, ERROR_TOO_LONG);\n",
                            "if (length < NAME_SIZE) return report(session, ERROR_TOO_LONG);\n",
                            "if (length > PACKET_SIZE) return report(session, ERROR_TOO_LONG);\n",
                            "if (strict && length > NAME_SIZE) return report(session, ERROR_TOO_LONG);\n",
                            "if (length > NAME_SIZE) report(session, ERROR_TOO_LONG);\n"})
    EXPECT_EQ(with_check(check), kUnknown) << check;
  EXPECT_GE(state(replaced(kPacket, "    session->received", kCheck + "    session->received")), kUnknown);
}

TEST_F(Guarded, CommentsAndDisabledCodeAreNoRepair) {
  EXPECT_EQ(with_check("/*\n" + kCheck + "*/\n"), kVulnerable);
  EXPECT_EQ(with_check("#if 0\n" + kCheck + "#endif\n"), kVulnerable);
  EXPECT_EQ(with_check("    note_time(session->clock);\n"), kVulnerable);
}

TEST_F(Guarded, OtherCodeLacksTheSite) {
  EXPECT_EQ(state(replaced(kPacket, reader_in(kPacket), "")), kAbsent);
  EXPECT_EQ(state("int read_packet(int fd) { return poll_once(fd); }\n"), kAbsent);
  EXPECT_EQ(state(""), kAbsent);
}

TEST_F(Guarded, ASecondCopyInTheFileIsFoundWhereAllAreAskedFor) {
  const Text text(
      std::make_shared<const std::string>(kFixedPacket + replaced(reader_in(kPacket), "read_packet", "old_read")),
      path);
  const std::vector<Finding> copies = find_site(flaw.sites.at(0), text, Search::kEverywhere);
  ASSERT_EQ(copies.size(), 2);
  EXPECT_EQ(copies[0].function, "old_read");
  EXPECT_EQ(copies[0].state, kVulnerable);
  EXPECT_THAT(copies[0].lines.at(0).text, testing::StartsWith("memcpy"));
}

using Twins = Sample;

TEST_F(Twins, AFunctionThatTheFixLeftAloneIsNotTheSite) {
  const std::string twin = replaced(reader_in(kPacket), "read_packet", "peek_packet");
  fix(twin + kPacket, twin + kFixedPacket);
  EXPECT_EQ(state(kFixedPacket + twin), kFixed);
  EXPECT_EQ(state(twin), kAbsent);
  EXPECT_EQ(state(replaced(twin, kCopy, kCheck + kCopy) + kPacket), kVulnerable);
  EXPECT_EQ(state(replaced(twin, kCopy, kCheck + kCopy) + replaced(kPacket, "read_packet", "take_packet")),
            kVulnerable);
}

TEST_F(Twins, EachOfTwoRepairsInOneFunctionIsNeeded) {
  const std::string second =
      "    log_name(session->log, name, LEVEL_LOW);\n    memcpy(name, packet + TRAILER, length);\n";
  const std::string before = replaced(kPacket, "    session->received", second + "    session->received");
  const std::string half = replaced(before, kCopy, kCheck + kCopy);
  fix(before, replaced(half, "    memcpy(name, packet + TRAILER", kCheck + "    memcpy(name, packet + TRAILER"));
  ASSERT_EQ(flaw.sites.size(), 2);
  EXPECT_EQ(state(half), kVulnerable);
}

TEST_F(Twins, ACheckThatWasAlreadyThereIsNotTheRepairThatRepeatsIt) {
  const std::string before =
      replaced(kPacket, "    count_packet", kCheck + "    length = grow(length);\n    count_packet");
  fix(before, replaced(before, kCopy, kCheck + kCopy));
  EXPECT_GE(state(replaced(before, "    length = grow(length);\n    count_packet(session->stats, packet[0]);\n",
                           "    widen(&length);\n")),
            kUnknown);
}

struct Repair {
  const char* name;
  std::string from, to;
  RepairKind kind;
  std::string third;  // Neither the flaw nor the repair, in the place of `from`.
};

class Kinds : public Sample, public testing::WithParamInterface<Repair> {};

TEST_P(Kinds, AreNamedAndRecognisedAmongOtherChanges) {
  const Repair& repair = GetParam();
  const std::string fixed = replaced(kPacket, repair.from, repair.to);
  for (const Site& site : fix(kPacket, fixed).sites) EXPECT_EQ(site.kind, repair.kind);
  const auto drifted = [](const std::string& text) {
    return replaced(everywhere(text, "\\bsession\\b", "s"), "    char name", "    trace(s, __func__);\n    char name");
  };
  EXPECT_EQ(state(drifted(kPacket)), kVulnerable);
  EXPECT_EQ(state(drifted(fixed)), kFixed);
  if (!repair.third.empty()) {
    EXPECT_GE(state(replaced(kPacket, repair.from, repair.third)), kUnknown);
  }
}

const std::string kCount = "    count_packet(session->stats, packet[0]);\n";
const std::string kOpenCheck = "    if (session->state != STATE_OPEN)\n        return report(session, ERROR_CLOSED);\n";

INSTANTIATE_TEST_SUITE_P(Repairs, Kinds,
                         testing::Values(Repair{"Tightened", "!= STATE_OPEN", "!= STATE_OPEN || !packet",
                                                RepairKind::kGuard, "!= STATE_OPEN || packet"},
                                         Repair{"Expression", "name[NAME_SIZE]", "name[NAME_SIZE + 1]",
                                                RepairKind::kExpression, "name[NAME_SIZE + 1 - PAD]"},
                                         Repair{"Call", "memcpy(", "copy_bounded(", RepairKind::kCall, "memmove("},
                                         Repair{"Dropped", kCount, "", RepairKind::kCall,
                                                "    tally(session->stats, packet);\n"},
                                         Repair{"State", kCount, kCount + "    session->peer = NULL;\n",
                                                RepairKind::kState, kCount + "    session->peer = spare;\n"},
                                         Repair{"Release", kCount, kCount + "    free(session->peer);\n",
                                                RepairKind::kRelease, kCount + "    hold(session->peer);\n"},
                                         Repair{"Order", kOpenCheck + kCount, kCount + kOpenCheck, RepairKind::kOrder}),
                         [](const auto& one) { return one.param.name; });

using Sites = Sample;

TEST_F(Sites, ANumberIsTheSameWithAnyType) {
  fix(kPacket, replaced(kPacket, "name[NAME_SIZE]", "name[NAME_SIZE + 1]"));
  EXPECT_EQ(state(replaced(kPacket, "name[NAME_SIZE]", "name[NAME_SIZE + 1U]")), kFixed);
}

TEST_F(Sites, NameTheOperationAndWhatDefinesItsOperands) {
  const Site& site = fix(kPacket, kFixedPacket).sites.at(0);
  EXPECT_EQ(site.function, "read_packet");
  EXPECT_EQ(site.operation.text, "memcpy(name, packet + HEADER_SIZE, length);");
  EXPECT_EQ(site.added.at(0).text, "if (length > NAME_SIZE)");
  ASSERT_EQ(site.operands.size(), 1);
  EXPECT_EQ(site.operands[0].name, "length");
  const auto line = [](const char* text) { return testing::Field(&SourceLine::text, text); };
  EXPECT_THAT(site.operands[0].definitions, testing::IsSupersetOf({line("size_t length = length_of(packet);"),
                                                                   line("return packet[2] << 8 | packet[3];")}));
}

TEST_F(Sites, WhatOnlyComesWithTheRepairIsNone) {
  const std::string id = "static const char id[] = \"$Id: packet.c,v 1.7 2003/01/02 $\";\n";
  repo.commit("Write", {{path, id + kPacket},
                        {"src/about.c", "const char *version = \"1.2.3\";\n"},
                        {"tests/a.c", "int a;\n"},
                        {"NEWS", "Old\n"}});
  const std::string fixed = replaced(id, "1.7", "1.8") + "#include <limits.h>\n" + kFixedPacket +
                            "\nstatic int helper(int a)\n{\n    return a + LIMIT;\n}\n";
  fix({{path, fixed},
       {"src/about.c", "const char *version = \"1.2.4\";\n"},
       {"tests/a.c", "long a;\n"},
       {"NEWS", "New\n"}});
  ASSERT_EQ(flaw.sites.size(), 1);
  EXPECT_EQ(flaw.sites[0].function, "read_packet");
}

TEST_F(Sites, AnOlderFormIsLearntFromHistory) {
  const std::string old = replaced(
      replaced(kPacket, "memcpy(name, packet + HEADER_SIZE, length);", "for (i = 0; i < length; i++) *out++ = *in++;"),
      "read_packet", "get_packet");
  repo.commit("First", {{"old/input.c", old}});
  repo.commit("Move", {{"old/input.c", std::nullopt}, {path, old}});
  fix(kPacket, kFixedPacket);
  EXPECT_THAT(flaw.sites.at(0).paths, testing::ElementsAre(path, "old/input.c"));
  EXPECT_EQ(state(old), kVulnerable);
  EXPECT_EQ(state(replaced(old, "    for (", kCheck + "    for (")), kFixed);
}

struct Snippet {
  const char* name;
  const char* path;
  std::string text;  // The check goes at "@".
  std::string check, reworded;
};

class Languages : public Sample, public testing::WithParamInterface<Snippet> {};

TEST_P(Languages, HaveTheSameStates) {
  const Snippet& snippet = GetParam();
  const auto with = [&](const std::string& check) { return replaced(snippet.text, "@", check); };
  path = snippet.path;
  ASSERT_EQ(fix(with(""), with(snippet.check)).sites.size(), 1);
  EXPECT_EQ(flaw.sites[0].kind, RepairKind::kGuard);
  EXPECT_EQ(state(everywhere(with(""), "\\bcount\\b", "n")), kVulnerable);
  EXPECT_EQ(state(everywhere(with(snippet.check), "\\bcount\\b", "n")), kFixed);
  EXPECT_EQ(state(with(snippet.reworded)), kFixed);
}

INSTANTIATE_TEST_SUITE_P(
    Guards, Languages,
    testing::Values(
        Snippet{"Python", "pkg/io.py",
                "def load(stream, header):\n    count = header.size // BLOCK\n@    rows = allocate(count, "
                "header.kind)\n    stream.read_into(rows)\n    return Table(rows, header.name)\n",
                "    if count > MAX_ROWS:\n        raise ValueError('too many')\n",
                "    if not stream or MAX_ROWS < count:\n        return None\n"},
        Snippet{"Java", "src/Io.java",
                "class Io {\n  Table load(Stream stream, Header header) {\n    int count = header.size() / BLOCK;\n@   "
                " Row[] rows = allocate(count, header.kind());\n    stream.readInto(rows);\n    return new Table(rows, "
                "header.name());\n  }\n}\n",
                "    if (count > MAX_ROWS) {\n      throw new TooMany();\n    }\n",
                "    if (MAX_ROWS < count) return null;\n"},
        Snippet{
            "Go", "io.go",
            "package io\n\nfunc load(stream Stream, header Header) *Table {\n\tcount := header.Size / block\n@\trows "
            ":= allocate(count, header.Kind)\n\tstream.ReadInto(rows)\n\treturn NewTable(rows, header.Name)\n}\n",
            "\tif count > maxRows {\n\t\treturn nil\n\t}\n",
            "\tif stream == nil || maxRows < count {\n\t\tpanic(count)\n\t}\n"},
        Snippet{"Rust", "src/io.rs",
                "fn load(stream: &mut Stream, header: &Header) -> Option<Table> {\n    let count = header.size / "
                "BLOCK;\n@    let rows = allocate(count, header.kind);\n    stream.read_into(&rows);\n    "
                "Some(Table::new(rows, header.name))\n}\n",
                "    if count > MAX_ROWS {\n        return None;\n    }\n",
                "    if MAX_ROWS < count { return None; }\n"},
        Snippet{"JavaScript", "lib/io.js",
                "function load(stream, header) {\n  const count = header.size / BLOCK\n@  const rows = allocate(count, "
                "header.kind)\n  stream.readInto(rows)\n  return new Table(rows, header.name)\n}\n",
                "  if (count > MAX_ROWS) {\n    throw new RangeError('too many')\n  }\n",
                "  if (MAX_ROWS < count) return null\n"},
        Snippet{
            "Unknown", "lib/io.php",
            "<?php\nfunction load($stream, $header) {\n  $count = $header->size / BLOCK;\n@  $rows = allocate($count, "
            "$header->kind);\n  $stream->readInto($rows);\n  return new Table($rows, $header->name);\n}\n",
            "  if ($count > MAX_ROWS) return false;\n", "  if (MAX_ROWS < $count) throw new TooMany();\n"}),
    [](const auto& one) { return one.param.name; });

TEST_F(Sites, IndentationIsARepairInPython) {
  path = "auth.py";
  const std::string before =
      "def login(user, request):\n    if request.strict:\n        audit(user, request)\n        verify(user.token)\n   "
      " return Session(user, request.peer)\n";
  const std::string after = replaced(before, "        verify", "    verify");
  fix(before, after);
  EXPECT_EQ(state(everywhere(before, "    ", "  ")), kVulnerable);
  EXPECT_EQ(state(everywhere(after, "    ", "  ")), kFixed);
}

}  // namespace
}  // namespace tracevic::flaw
