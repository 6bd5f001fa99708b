#include "git/repository.h"

#include <gmock/gmock.h>

#include <cstdlib>

#include "base/error.h"
#include "support/scripted_repository.h"

namespace tracevic::git {
namespace {

TEST(Repository, ReadsCommitsFilesAndChanges) {
  ScriptedRepository script;
  const ObjectId first = script.commit("First", {{"src/a b.c", "one\n"}, {"gone", "x\n"}});
  const ObjectId second = script.commit("A subject\non two lines\n\nBody", {{"src/a b.c", "two\n"}, {"gone", {}}});
  Repository repository(script.path());

  EXPECT_EQ(repository.resolve("main~1"), first);
  EXPECT_EQ(repository.commit(second)->subject(), "A subject on two lines");
  EXPECT_EQ(repository.commit(first)->date(), "2014-07-12T16:53:20+00:00");
  EXPECT_EQ(*repository.blob(repository.file(second, "src/a b.c")), "two\n");
  EXPECT_FALSE(repository.file(second, "src"));

  EXPECT_THAT(repository.changes(second, first),
              testing::ElementsAre(
                  Change{"gone", repository.file(first, "gone"), {}},
                  Change{"src/a b.c", repository.file(first, "src/a b.c"), repository.file(second, "src/a b.c")}));
}

TEST(Repository, RefusesWhatIsNoCommit) {
  ScriptedRepository script;
  script.commit("First", {{"a.c", "one\n"}});
  Repository repository(script.path());
  for (const char* revision : {"", "nothing", "--all", "main\nmain", "main^{tree}", "main:a.c"}) {
    EXPECT_THROW(repository.resolve(revision), Error) << revision;
  }
  EXPECT_THROW(Repository(TemporaryFolder().path()), Error);
}

TEST(Repository, NamesBothCommitsWhenATagIsSpelledLikeAShortId) {
  ScriptedRepository script;
  const ObjectId first = script.commit("First", {{"a.c", "one\n"}});
  const ObjectId second = script.commit("Second", {{"a.c", "two\n"}});
  script.tag(first.short_hex(), second);
  script.tag("20240131", second);
  Repository repository(script.path());
  for (const std::string& revision : {first.short_hex(), first.short_hex() + "~1"}) {
    EXPECT_THAT([&] { repository.resolve(revision); },
                testing::ThrowsMessage<Error>(
                    testing::AllOf(testing::HasSubstr("ambiguous"), testing::HasSubstr(first.hex()))));
  }
  EXPECT_EQ(repository.resolve("tags/" + first.short_hex()), second);
  EXPECT_EQ(repository.resolve("20240131"), second);
}

TEST(Repository, APathWinsOverGitsVariables) {
  ScriptedRepository named, other;
  const ObjectId own = named.commit("Named", {{"a.c", "one\n"}});
  const ObjectId inherited = other.commit("Other", {{"a.c", "two\n"}});
  setenv("GIT_DIR", (other.path() / ".git").c_str(), 1);
  setenv("GIT_OBJECT_DIRECTORY", (other.path() / ".git/objects").c_str(), 1);
  EXPECT_EQ(Repository(named.path()).try_resolve("main"), own);
  EXPECT_EQ(Repository("").try_resolve("main"), inherited);
  unsetenv("GIT_DIR");
  unsetenv("GIT_OBJECT_DIRECTORY");
}

TEST(Repository, DecodesNamesAndMessages) {
  const Commit commit =
      parse_commit({}, "author Ren\xe9 <r@example.org> 1 +0000\nencoding ISO-8859-1\n\nCaf\xe9\n\nTh\xe9\n");
  EXPECT_EQ(commit.author_name, "René");
  EXPECT_EQ(commit.message, "Café\n\nThé\n");
}

}  // namespace
}  // namespace tracevic::git
