// Histories in which the lines at the fix mislead, and only what a commit did to the flaw tells.

#include "support/history_fixture.h"

namespace tracevic::rank {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

const std::string kCopy = R"(
int read_name(struct session *session, const unsigned char *packet)
{
	char name[32];
	size_t n = 16;

	session->reads++;
	memcpy(name, packet + 4, n);
	return remember(session, name);
}
)";

class Flaw : public HistoryFixture {
 protected:
  git::ObjectId make_length_variable() {
    root = write({{path, kHelpers + kCopy}}, "Start the project");
    bystander();
    const git::ObjectId inducing = edit("n = 16", "n = packet[2]");
    bystander();
    return inducing;
  }
  git::ObjectId guard_copy() {
    return edit("\tmemcpy(name", "\tif (n > sizeof(name))\n\t\treturn -1;\n\tmemcpy(name", "Fix a stack overflow");
  }
  static std::vector<std::pair<git::ObjectId, Origin::Role>> origins_of(const Ranking& ranking) {
    std::vector<std::pair<git::ObjectId, Origin::Role>> found;
    found.reserve(ranking.origins.size());
    for (const Origin& origin : ranking.origins) found.emplace_back(origin.commit->id, origin.role);
    return found;
  }
  static const std::vector<Reason>& reasons_of(const Ranking& ranking, const git::ObjectId& id) {
    return std::ranges::find(ranking.commits, id, [](const RankedCommit& it) { return it.commit->id; })->evidence;
  }

  git::ObjectId root;
};

TEST_F(Flaw, BlamesTheCommitThatMadeALengthComeFromTheInput) {
  const git::ObjectId inducing = make_length_variable();
  expect_cause(guard_copy(), inducing);
}

TEST_F(Flaw, SaysWhereTheOperandCameFromBeforeAndAfter) {
  const git::ObjectId inducing = make_length_variable();
  const Ranking ranking = find({guard_copy()});
  const Reason& reason = reasons_of(ranking, inducing).front();
  EXPECT_EQ(reason.text, "before this commit `n` was a constant; after it, `n` comes from `packet`");
  EXPECT_EQ(reason.before, "size_t n = 16;");
  EXPECT_EQ(reason.after, "size_t n = packet[2];");
}

TEST_F(Flaw, TellsTheLatentFlawFromWhatMadeItReal) {
  const git::ObjectId inducing = make_length_variable();
  EXPECT_THAT(origins_of(find({guard_copy()})),
              ElementsAre(Pair(inducing, Origin::Role::kTrigger), Pair(root, Origin::Role::kLatent)));
}

TEST_F(Flaw, BlamesAnEditThatTheFixUndoesInOtherWords) {
  start();
  bystander();
  const git::ObjectId inducing = edit("malloc(length + 1)", "malloc(length)");
  bystander();
  expect_cause(edit("malloc(length)", "calloc(1, length + 1)", "Fix a heap overflow"), inducing);
}

TEST_F(Flaw, BlamesANewOrderThatTheFixReverses) {
  const std::string flush = "\tflush_queue(session->queue);\n";
  const std::string release = "\tfree(session->name);\n";
  start();
  const git::ObjectId inducing = edit(flush + release, release + flush);
  edit("-EBADF", "-ENOTCONN");
  expect_cause(edit(release + flush, flush + release, "Fix a use after free"), inducing);
}

TEST_F(Flaw, SuspectsACommitThatTookACheckOutOfTheFunctionCalled) {
  const std::string check = "\tif (in_signal_handler)\n\t\treturn;\n";
  write({{"src/log.h", "void log_fatal(const char *text);\n"},
         {"src/log.c", "void log_fatal(const char *text)\n{\n" + check + "\tsyslog(LOG_CRIT, text);\n\t_exit(1);\n}\n"},
         {path, "#include \"log.h\"\n" + kHelpers +
                    "\nvoid on_alarm(int signal)\n{\n\tkill(0, SIGTERM);\n\tlog_fatal(\"timeout\");\n}\n"}});
  for (int i = 0; i < 3; ++i) bystander();
  const git::ObjectId inducing = write({{"src/log.c", replaced(files["src/log.c"], check, "")}});
  for (int i = 0; i < 20; ++i) bystander();
  const Ranking ranking = find({edit("log_fatal(\"timeout\");", "_exit(1);", "Do not log from a signal handler")});
  EXPECT_THAT(std::span(ranking.shortlist).first(3), Contains(Field(&Ranking::Chance::commit, inducing)));
  EXPECT_THAT(reasons_of(ranking, inducing), Contains(Field(&Reason::kind, "callee")));
}

TEST_F(Flaw, SaysOfARunnerUpThatItOnlyRenamed) {
  start();
  edit("malloc(length + 1)", "malloc(length)");
  const git::ObjectId renaming = rename("payload", "body");
  const Ranking ranking = find({edit("malloc(length)", "malloc(length + 1)")});
  EXPECT_THAT(reasons_of(ranking, renaming).front().text, HasSubstr("as it was, but for names"));
}

TEST_F(Flaw, NeverCallsAnotherNameOrAnotherStringHarmless) {
  start();
  edit("\tpayload[length]", "\tsscanf(payload, \"%10s\", word);\n\tpayload[length]");
  const git::ObjectId reworded = edit("%10s", "%s");
  const git::ObjectId replaced_name = edit("STATE_OPEN", "STATE_ANY");
  const Ranking ranking = find({edit("\"%s\"", "\"%9s\"")});
  for (const git::ObjectId& id : {reworded, replaced_name})
    EXPECT_THAT(reasons_of(ranking, id), testing::Each(Field(&Reason::text, testing::Not(HasSubstr("as it was")))));
}

TEST_F(Flaw, GivesAFileAndItsCopyAnOriginEach) {
  start();
  const git::ObjectId inducing = edit("malloc(length + 1)", "malloc(length)");
  const git::ObjectId copying = write({{"src/packet6.c", replaced(files[path], "read_packet", "read_packet6")}});
  const auto mended = [&](const std::string& name) {
    return replaced(files[name], "malloc(length)", "malloc(length + 1)");
  };
  const Ranking ranking = find({write({{path, mended(path)}, {"src/packet6.c", mended("src/packet6.c")}})});
  ASSERT_THAT(origins_of(ranking),
              ElementsAre(Pair(inducing, Origin::Role::kInducing), Pair(copying, Origin::Role::kInducing)));
  EXPECT_THAT(ranking.origins[0].sites, ElementsAre(Field(&Origin::Site::path, path)));
  EXPECT_THAT(ranking.origins[1].sites, ElementsAre(Field(&Origin::Site::path, "src/packet6.c")));
}

TEST_F(Flaw, GivesUnrelatedSitesAnOriginEach) {
  start();
  const git::ObjectId first = edit("malloc(length + 1)", "malloc(length)");
  const git::ObjectId second = write({{"src/name.c", replaced(kCopy, "n = 16", "n = packet[2]")}});
  const Ranking ranking = find({write({{path, replaced(files[path], "malloc(length)", "malloc(length + 1)")},
                                       {"src/name.c", replaced(files["src/name.c"], "packet[2]", "packet[2] & 31")}})});
  EXPECT_THAT(origins_of(ranking), testing::UnorderedElementsAre(Pair(first, Origin::Role::kInducing),
                                                                 Pair(second, Origin::Role::kInducing)));
}

TEST_F(Flaw, NamesNoCauseForAChangeToComments) {
  start();
  edit("\tpayload = malloc", "\t/* One more for the terminater. */\n\tpayload = malloc");
  const Ranking ranking = find({edit("terminater", "terminator")});
  EXPECT_THAT(ranking.selected, IsEmpty());
  EXPECT_THAT(ranking.notes, Contains(HasSubstr("repairs no code")));
}

TEST_F(Flaw, LooksPastAChangedCommentToARepairInAnotherKindOfFile) {
  write({{path, "/* Limits. */\n" + kHelpers}, {"src/grammar.y", "%%\nlist: item { push($1, 16); }\n"}});
  const git::ObjectId inducing = write({{"src/grammar.y", replaced(files["src/grammar.y"], "16", "depth")}});
  expect_cause(write({{path, replaced(files[path], "Limits", "Bounds")},
                      {"src/grammar.y", replaced(files["src/grammar.y"], "depth", "16")}}),
               inducing);
}

}  // namespace
}  // namespace tracevic::rank
