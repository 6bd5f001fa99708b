#include "git/repository.h"

#include <gmock/gmock.h>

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

  std::vector<Change> changes;
  const Comparison comparison{second, first};
  repository.read_changes({&comparison, 1}, [&](size_t, std::vector<Change> found) { changes = std::move(found); });
  EXPECT_THAT(changes, testing::ElementsAre(Change{"gone", repository.file(first, "gone"), {}},
                                            Change{"src/a b.c", repository.file(first, "src/a b.c"),
                                                   repository.file(second, "src/a b.c")}));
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

}  // namespace
}  // namespace tracevic::git
