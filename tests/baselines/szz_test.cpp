#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/error.h"
#include "baselines/line_likeness.h"
#include "baselines/method.h"
#include "support/scripted_repository.h"

namespace tracevic::baselines {
namespace {

using enum Method;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

const std::string kCopy = "  memcpy(destination_buffer, source_buffer, requested_length + 1);\n";
const std::string kOpen = "int open_stream(void) {\n  prepare();\n  connect();\n  greet();\n  return 0;\n}\n";

class Szz : public testing::Test {
 protected:
  /// Commits `text` with its first `from` replaced.
  git::ObjectId edit(const std::string& from, const std::string& to, Files others = {}) {
    others[path] = text = replaced(text, from, to);
    return project.commit("Edit", others);
  }
  git::ObjectId fix() { return edit(" + 1", ""); }

  static Files many_files(const std::string& content) {
    Files files;
    for (int i = 0; i < 20; ++i) files[fmt::format("f{}.c", i)] = fmt::format("int v{};\n{}", i, content);
    return files;
  }

  /// Also holds the answer equal with and without an index.
  rank::Ranking rank(Method method, std::vector<git::ObjectId> parts = {}, std::optional<int64_t> reported = {}) const {
    if (parts.empty()) parts = {project.head()};
    const TemporaryFolder cache;
    history::Session plain;
    history::Session indexed(cache.path());
    indexed.open(project.path())->update_index();
    const Ranker ranker(method);
    rank::Ranking ranking = ranker.rank(plain, *plain.open(project.path()),
                                        change::fix_of(*plain.open(project.path()), parts), {}, reported);
    EXPECT_EQ(ranker
                  .rank(indexed, *indexed.open(project.path()), change::fix_of(*indexed.open(project.path()), parts),
                        {}, reported)
                  .selected,
              ranking.selected);
    return ranking;
  }
  std::vector<git::ObjectId> selected(Method method) const { return rank(method).selected; }

  ScriptedRepository project;
  std::string path = "a.c";
  std::string text = "void copy(void) {\n  start();\n  finish();\n}\n" + kOpen;
  const git::ObjectId root = project.commit("Start", {{path, text}, {"b.c", "int other;\n"}});
  const git::ObjectId cause = edit("  finish", kCopy + "  finish");
};

TEST_F(Szz, AllBlameAPlainDeletion) {
  fix();
  for (const Method method : {kBSzz, kAgSzz, kMaSzz, kRSzz, kLSzz, kVSzz, kTseSzz, kLineSzz}) {
    const rank::Ranking ranking = rank(method);
    EXPECT_THAT(ranking.selected, Contains(cause));
    EXPECT_EQ(ranking.selected.size(), method == kLineSzz ? ranking.commits.size() : 1);
    EXPECT_FALSE(ranking.commits.front().probability || ranking.none);
  }
}

TEST_F(Szz, OnlyTheBaseVariantBlamesReindenting) {
  const git::ObjectId reindent = edit("  memcpy(", "\tmemcpy (");
  fix();
  EXPECT_THAT(selected(kBSzz), ElementsAre(reindent));
  for (const Method method : {kAgSzz, kMaSzz, kVSzz, kTseSzz}) EXPECT_THAT(selected(method), ElementsAre(cause));
}

TEST_F(Szz, OnlyTheBaseVariantBlamesCommentsAndBlankLines) {
  const git::ObjectId remark = edit("  memcpy", "\n  /* with its\n   * terminator */\n  memcpy");
  edit("\n  /* with its\n   * terminator */\n" + kCopy, "");
  EXPECT_THAT(selected(kBSzz), ElementsAre(remark, cause));
  EXPECT_THAT(selected(kAgSzz), ElementsAre(cause));
}

TEST_F(Szz, VulnerabilitySzzGoesBackWhileLinesAreSimilar) {
  edit("source_buffer", "source");
  const git::ObjectId last = edit("requested_length", "wanted_length");
  fix();
  EXPECT_THAT(selected(kAgSzz), ElementsAre(last));
  EXPECT_THAT(selected(kVSzz), ElementsAre(cause));
  const git::ObjectId rewrite = edit("memcpy(destination_buffer, source, wanted_length)", "put(n + 1)");
  fix();
  EXPECT_THAT(selected(kVSzz), ElementsAre(rewrite));
}

TEST_F(Szz, LargeCommitsHandTheBlameOnOrLoseIt) {
  const git::ObjectId sweep = edit("memcpy", "xmemcpy", many_files(""));
  fix();
  EXPECT_THAT(selected(kBSzz), ElementsAre(sweep));
  EXPECT_THAT(selected(kAgSzz), ElementsAre(cause));
  edit("  greet", "  q[z + 1]++;\n  greet", many_files("\n"));
  fix();
  EXPECT_THAT(rank(kAgSzz).notes, ElementsAre(HasSubstr("passes over every commit")));
}

TEST_F(Szz, MetaChangeSzzFollowsMovesWithinAndBetweenFiles) {
  text = replaced(text, kCopy, "");
  const git::ObjectId within = edit("  return 0", kCopy + "  return 0");
  const git::ObjectId between = edit(kCopy, "", {{"b.c", "int other;\n" + kCopy}});
  project.commit("Fix", {{"b.c", "int other;\n"}});
  EXPECT_THAT(selected(kAgSzz), ElementsAre(between));
  EXPECT_THAT(selected(kMaSzz), ElementsAre(cause)) << "moved in " << within.short_hex();
}

TEST_F(Szz, FollowsRenamesButNotCopies) {
  path = "src/renamed.c";
  const git::ObjectId rename = edit("memcpy", "xmemcpy", {{"a.c", std::nullopt}});
  const std::string flawed = text;
  fix();
  EXPECT_THAT(selected(kAgSzz), ElementsAre(rename));
  EXPECT_THAT(selected(kMaSzz), ElementsAre(cause));

  path = "src/again.c";
  edit("  greet();\n", "", {{"src/renamed.c", std::nullopt}});
  EXPECT_THAT(selected(kBSzz), ElementsAre(root));

  path = "src/copy.c";
  const git::ObjectId copy = project.commit("Copy", {{path, text = flawed}});
  fix();
  EXPECT_THAT(selected(kBSzz), ElementsAre(copy));
}

TEST_F(Szz, MetaChangeSzzPassesOverAMergesOwnEdit) {
  project.branch("side", root);
  const git::ObjectId side = project.commit("Side", {{"b.c", "int side;\n"}});
  project.switch_to("main");
  const git::ObjectId merge = project.merge("Merge", {side}, {{path, text = replaced(text, "memcpy", "xmemcpy")}});
  fix();
  EXPECT_THAT(selected(kAgSzz), ElementsAre(merge));
  EXPECT_THAT(selected(kMaSzz), ElementsAre(cause));
}

TEST_F(Szz, PicksTheNewestOrTheLargestBeforeTheIssue) {
  const git::ObjectId large = edit("  finish", "  one();\n  finish", {{"b.c", "int a;\nint b;\nint c;\n"}});
  const git::ObjectId newest = edit("  finish", "  two();\n  finish");
  edit(kCopy + "  one();\n  two();\n", "");
  EXPECT_THAT(selected(kMaSzz), UnorderedElementsAre(cause, large, newest));
  EXPECT_THAT(selected(kLSzz), ElementsAre(large));
  const rank::Ranking recent = rank(kRSzz);
  EXPECT_THAT(recent.selected, ElementsAre(newest));
  EXPECT_THAT(rank(kRSzz, {}, recent.commits[0].commit->author_time).selected, ElementsAre(large));
}

TEST_F(Szz, TseSzzBlamesAroundCodeAddedToAFunction) {
  edit("  memcpy", "  check();\n  memcpy");
  EXPECT_THAT(rank(kBSzz).notes, ElementsAre(HasSubstr("changes no line")));
  EXPECT_THAT(selected(kTseSzz), UnorderedElementsAre(root, cause));
  edit("int open_stream", "int added(void) {\n  return 1;\n}\nint open_stream");
  EXPECT_THAT(selected(kTseSzz), IsEmpty());
}

TEST_F(Szz, TseSzzLeavesOutTestsAndDocuments) {
  const git::ObjectId extras = project.commit("Extras", {{"tests/a.c", "int t;\n"}, {"NEWS", "old\n"}});
  edit(" + 1", "", {{"tests/a.c", "int u;\n"}, {"NEWS", "new\n"}});
  EXPECT_THAT(selected(kBSzz), ElementsAre(extras, cause));
  EXPECT_THAT(selected(kTseSzz), ElementsAre(cause));
}

TEST_F(Szz, SelectsTheWholeSetOfAllFilesWhateverTheTop) {
  Files deletions;
  for (const auto& [name, content] : many_files("")) {
    project.commit("Add", {{name, content}});
    deletions[name] = std::nullopt;
  }
  project.commit("Fix", deletions);
  const rank::Ranking ranking = rank(kBSzz);
  EXPECT_EQ(ranking.selected.size(), 20);
  EXPECT_EQ(ranking.commits.size(), rank::FindOptions().top);
}

TEST_F(Szz, NeverBlamesAPartOfTheFix) {
  const git::ObjectId first = edit(" + 1", " + 0");
  const git::ObjectId second = edit(" + 0", "");
  EXPECT_THAT(rank(kBSzz, {first, second}).selected, ElementsAre(cause));
  EXPECT_THAT(rank(kBSzz, {root}).selected, IsEmpty());
}

TEST_F(Szz, NeverBlamesWhereAShallowCloneIsCut) {
  edit("greet", "hello");
  const git::ObjectId last = fix();
  const TemporaryFolder clone;
  project.git({"clone", "--quiet", "--bare", "--depth=2", "file://" + project.path().string(), clone.path()});
  history::Session session;
  const rank::Ranking ranking = Ranker(kBSzz).rank(session, *session.open(clone.path()),
                                                   change::fix_of(*session.open(clone.path()), {&last, 1}), {});
  EXPECT_THAT(ranking.selected, IsEmpty());
  EXPECT_THAT(ranking.notes, ElementsAre(HasSubstr("--unshallow")));
}

TEST(Methods, RefuseAModelThatTheyWouldNotUse) {
  EXPECT_EQ(Ranker(kBSzz).model(), nullptr);
  EXPECT_THROW(Ranker(kBSzz, "model.safetensors"), Misuse);
}

TEST(LineLikeness, EditRatioIsLevenshteins) {
  EXPECT_DOUBLE_EQ(edit_ratio("kitten", "sitting"), 8.0 / 13);
  EXPECT_EQ(edit_ratio("", ""), 1);
  EXPECT_EQ(edit_ratio("abc", ""), 0);
}

}  // namespace
}  // namespace tracevic::baselines
