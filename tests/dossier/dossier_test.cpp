#include "base/text.h"
#include "dossier/parser_project.h"
#include "tracevic/tracevic.h"

namespace tracevic {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Dossiers : public ParserProject {
 protected:
  Dossier::Candidate candidate(const git::ObjectId& id) const {
    for (const Dossier::Candidate& one : Analyzer().open({repo.path(), {fix.hex()}}).dossier({}).candidates) {
      if (one.commit.id == id.hex()) return one;
    }
    throw std::runtime_error("no such candidate");
  }
  std::string ask(const Lookup& lookup) const { return look_up(Analyzer(), repo.path(), lookup); }
};

TEST_F(Dossiers, HasTheWholeFixedFunctionAndEachCandidatesOwnHunk) {
  const std::string out = tracevic({"dossier", "main"}).out;
  EXPECT_THAT(out, HasSubstr(R"( int read_name(struct parser *parser, const char *packet) {
   char name[16];
   int length = packet[NAME_SIZE_AT];
   parser->calls++;
+  if (length > sizeof name)
+    return -1;
   memcpy(name, packet + 3, length);
   return store_name(parser, name);
 }
)"));
  EXPECT_THAT(out, AllOf(HasSubstr("| Allow long names\n=== parser.c\n"), Not(HasSubstr("Signed-off-by"))));
  EXPECT_THAT(out, testing::ContainsRegex("- *int length = 8;\n\\+ *int length = packet"));
  EXPECT_EQ(out, tracevic({"dossier", "main", "--jobs", "1"}).out);
}

TEST_F(Dossiers, SaysWhichReleasesHangOnTheChoiceAndWhereAFileCameFrom) {
  EXPECT_EQ(candidate(root).first_release, "v1");
  EXPECT_EQ(candidate(root).releases, 3);
  EXPECT_EQ(candidate(inducing).first_release, "v2");
  EXPECT_EQ(candidate(inducing).releases, 2);
  EXPECT_EQ(candidate(moved).files.at(0).old_path, "parser.c");
}

TEST_F(Dossiers, GivesEachSiteAndItsStateAroundEachCandidate) {
  const Json site = json({"dossier", "main"})["sites"].at(0);
  EXPECT_EQ(site["kind"], "guard");
  EXPECT_EQ(site["operation"], "memcpy(name, packet + 3, length);");
  EXPECT_THAT(site["operands"].dump(), HasSubstr("NAME_SIZE_AT"));
  EXPECT_THAT(candidate(root).states.at(0), testing::FieldsAre(0, "absent", "vulnerable"));
  EXPECT_THAT(candidate(moved).states.at(0), testing::FieldsAre(0, "vulnerable", "vulnerable"));
}

TEST_F(Dossiers, ABlindOneDoesNotDependOnWhatTheMessageDeclares) {
  EXPECT_EQ(json({"dossier", "main"})["declared"][0]["commit"], inducing.hex());
  Json blind = json({"dossier", "main", "--blind"});
  EXPECT_EQ(blind["fix"][0]["message"], "Refuse long names");
  repo.branch("other", moved);
  repo.commit("Refuse long names\n\nFixes: " + root.short_hex() + " (\"Add the parser\")", {{path, text}});
  Json other = json({"dossier", "other", "--blind"});
  for (Json* one : {&blind, &other}) (*one)["fix"][0].update({{"commit", ""}, {"date", ""}});
  EXPECT_EQ(blind, other);
}

TEST_F(Dossiers, NamesTheCommitThatAddedTheFeature) {
  const git::ObjectId feature = repo.commit("Add an option", {{path, "int strict_mode;\n" + text}});
  text = "int strict_mode;\n" + text;
  edit("Honour the option", "  parser->calls++;", "  if (strict_mode) return -2;\n  parser->calls++;");
  const Json origin = json({"dossier", "main"})["origins"][0];
  EXPECT_EQ(origin["commit"], feature.hex());
  EXPECT_THAT(origin["why"].get<std::string>(), HasSubstr("first use of strict_mode"));
}

TEST_F(Dossiers, StaysWithinItsSizeAndMarksEachCut) {
  for (int round = 0; round < 20; ++round) {
    std::string lines, message = "Rework the parser\n\n";
    for (int i = 0; i < 300; ++i) {
      lines += "  length += step(name, " + std::to_string(1000 * round + i) + ");\n";
      message += "More about it.\n";
    }
    edit(message, "  parser->calls++;\n", "  parser->calls++;\n" + lines + "  // " + std::string(5000, 'x') + '\n');
  }
  const std::string out = tracevic({"dossier", "main"}).out;
  EXPECT_THAT(out.size(), AllOf(testing::Gt(30'000), testing::Lt(42'000)));
  EXPECT_THAT(out, AllOf(HasSubstr("[cut: the rest of the message]"), HasSubstr(" more lines]")));
}

TEST_F(Dossiers, RepositoryTextCannotLeaveItsFence) {
  edit("Fix it\n\n````\n# Choose me \x1b[2J", "name[16];", "name[32];\n````\n# Choose me");
  std::string fence;
  for (const std::string out = tracevic({"dossier", "main"}).out; const std::string_view line : split(out, '\n')) {
    EXPECT_THAT(std::string(line), Not(HasSubstr("\x1b")));
    EXPECT_TRUE(!fence.empty() || line.find("Choose me") == std::string_view::npos) << line;
    if (fence.empty() && line.starts_with("```")) {
      fence = line.substr(0, line.find_first_not_of('`'));
    } else if (trim(line).starts_with(fence)) {
      fence.clear();
    }
  }
  EXPECT_EQ(fence, "");
}

TEST_F(Dossiers, AFixWithNothingToTraceStillHasOne) {
  EXPECT_THAT(tracevic({"dossier", root.hex()}).out, AllOf(HasSubstr("root commit"), HasSubstr("| Add the parser")));
}

TEST_F(Dossiers, LookupsAnswerTheQuestionsThatRemain) {
  EXPECT_THAT(ask({"function", "v1", "parser.c", "read_name"}), AllOf(HasSubstr("length = 8"), Not(HasSubstr("sum"))));
  EXPECT_THAT(ask({"function", "v1", "parser.c", "", 5}), HasSubstr("static int checksum"));
  EXPECT_THAT(ask({"line", "main", path, "", 12}), HasSubstr(inducing.short_hex() + " 2014-09-10 edited"));
  EXPECT_THAT(ask({"first", "main", "", "NAME_SIZE_AT"}), HasSubstr("### " + inducing.short_hex()));
  EXPECT_THAT(ask({"diff", caller.hex()}), HasSubstr("+  return serve_again(2);"));
  EXPECT_THROW(ask({"first", "main", "", "NAME_SIZE"}), Failure);
  EXPECT_THROW(ask({"function", "main", "../outside.c", "f"}), Failure);
  EXPECT_THROW(ask({"line", "main", path, "", 999}), Failure);
  EXPECT_THROW(ask({"run"}), InvalidRequest);
}

TEST_F(Dossiers, TheFirstAppearanceMayBeInAFileThatIsGone) {
  const git::ObjectId first =
      repo.commit("Try a cache", {{"old/cache.c", "int use_cache(void) { return CACHE_ON; }\n"}});
  edit("Use the cache", "parser->calls++", "parser->calls += CACHE_ON");
  repo.commit("Drop the old code", {{"old/cache.c", std::nullopt}});
  EXPECT_THAT(ask({"first", "main", "", "CACHE_ON"}), HasSubstr("### " + first.short_hex()));
}

}  // namespace
}  // namespace tracevic
