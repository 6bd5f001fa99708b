// Every kind of clone gives the answers of a plain one.

#include "cli/clone_fixture.h"

namespace tracevic::cli {
namespace {

using testing::HasSubstr;
using testing::Not;

class Repositories : public testing::Test, public CloneSource {
 protected:
  void SetUp() override {
    ASSERT_THAT(plain, HasSubstr("\"commit\": \"" + cause.hex()));
    ASSERT_THAT(plain, HasSubstr("\"affected\": [\n    \"v2\",\n    \"v3\"\n  ]"));
  }

  const std::string plain = answers(script.path());
  const Environment cached{{"TRACEVIC_CACHE_DIR", folder.path() / "cache"}};
};

TEST_F(Repositories, BareCloneAndAlternates) {
  EXPECT_EQ(steady_answers(clone({"--bare"})), plain);
  EXPECT_EQ(steady_answers(clone({"--shared"})), plain);
}

TEST_F(Repositories, LinkedWorktreeSubfolderAndSeparateGitFolder) {
  const fs::path linked = folder.path() / "linked";
  script.git({"worktree", "add", "--quiet", "--detach", linked, "v2"});
  EXPECT_EQ(steady_answers(linked / "docs"), plain);
  EXPECT_THAT(output_of({"find", "HEAD", "--format", "json"}, {}, linked), HasSubstr("\"fix\": \"" + cause.hex()));

  // As a submodule has it.
  create_directory(folder.path() / "a\n");
  const fs::path separate = clone({"--separate-git-dir", folder.path() / "a\n/new line"});
  git_in(separate, {"config", "core.worktree", "../../" + separate.filename().string()});
  EXPECT_EQ(steady_answers(separate), plain);
}

TEST_F(Repositories, ReadOnlyAndLeftUnchanged) {
  const fs::path place = clone();
  git_in(place, {"checkout", "--quiet", "main"});
  run_program({"chmod", "-R", "a-w", place});
  const auto before = snapshot(place);
  EXPECT_EQ(steady_answers(place), plain);
  EXPECT_EQ(snapshot(place), before);
  run_program({"chmod", "-R", "u+w", place});
}

TEST_F(Repositories, Reftable) {
  if (run_program({"git", "init", "--ref-format=reftable", folder.path() / "trial"}).status != 0)
    GTEST_SKIP() << "reftable needs git 2.45 or later on PATH";
  EXPECT_EQ(steady_answers(clone({"--ref-format=reftable"})), plain);
}

TEST_F(Repositories, Sha256) {
  const CloneSource wide({"--object-format=sha256"});
  std::string translated = steady_answers(wide.script.path());
  for (int back = 0; back < 6; ++back) {
    const std::string name = "main~" + std::to_string(back);
    const std::string own = wide.script.git({"rev-parse", name});
    const std::string usual = script.git({"rev-parse", name});
    for (const auto& [from, to] :
         {std::pair(own.substr(0, 64), usual.substr(0, 40)), {own.substr(0, 12), usual.substr(0, 12)}}) {
      while (translated.find(from) != std::string::npos) translated = replaced(translated, from, to);
    }
  }
  EXPECT_EQ(translated, plain);

  // The index at a path outlives the repository there.
  const fs::path place = clone();
  output_of({"index"}, cached, place);
  remove_all(place);
  script.git({"clone", "--quiet", "--no-checkout", wide.script.path(), place});
  EXPECT_EQ(answers(place, cached), answers(wide.script.path()));
}

TEST_F(Repositories, ReplaceRefsAndGraftsCountAsTheyDoForGit) {
  output_of({"index"}, cached, script.path());
  script.git({"replace", "--graft", later.hex(), root.hex()});
  const std::string grafted = steady_answers(script.path());
  EXPECT_THAT(output_of({"find", "main", "--top", "0", "--format", "json"}, {}, script.path()),
              testing::AllOf(Not(HasSubstr(cause.hex())), HasSubstr(later.hex())));
  EXPECT_EQ(answers(script.path(), cached), grafted);

  Environment unreplaced = cached;
  unreplaced["GIT_NO_REPLACE_OBJECTS"] = "1";
  EXPECT_EQ(answers(script.path(), unreplaced), plain);

  script.git({"replace", "--delete", later.hex()});
  create_directories(script.path() / ".git/info");
  write_file(script.path() / ".git/info/grafts", "# A comment.\n" + later.hex() + ' ' + root.hex() + '\n');
  EXPECT_EQ(steady_answers(script.path()), grafted);
}

TEST_F(Repositories, ShallowCloneNeverBlamesItsCutOff) {
  const fs::path place = clone({"--depth=3"});
  for (const bool is_indexed : {false, true}) {
    if (is_indexed) output_of({"index"}, cached, place);
    const std::string found = output_of({"find", "main", "--top", "0", "--format", "json"}, cached, place);
    EXPECT_THAT(found, HasSubstr("git fetch --unshallow"));
    EXPECT_THAT(found, HasSubstr("\"selected\": []"));
    EXPECT_THAT(found.substr(0, found.find("\"selected\"")), Not(HasSubstr(later.hex())));
    expect_failure(run_tracevic({"affected", "main"}, cached, place), {"git fetch --unshallow"});
  }
  git_in(place, {"remote", "set-branches", "origin", "*"});
  git_in(place, {"fetch", "--quiet", "--unshallow", "--tags"});
  EXPECT_EQ(answers(place, cached), plain);
}

TEST_F(Repositories, SettingsHaveNoEffectAndRunNothing) {
  const fs::path ran = folder.path() / "ran";
  const std::string spy = write_script(folder.path() / "spy", "echo \"$@\" >>" + ran.string());
  const fs::path settings = folder.path() / "settings";
  write_file(folder.path() / "attributes", "* diff=spy filter=spy\n*.h -diff\n");
  write_file(settings,
             "[color]\nui=always\ndiff=always\n[log]\nfollow=true\nshowSignature=true\nshowRoot=false\n"
             "decorate=full\ndiffMerges=combined\n[format]\npretty=oneline\n[i18n]\nlogOutputEncoding=UTF-16\n"
             "[blame]\nignoreRevsFile=missing\n[diff]\nalgorithm=patience\nrenames=copies\nnoprefix=true\n"
             "relative=true\norderFile=missing\ncontext=9\nexternal=" +
                 spy + "\n[diff \"spy\"]\ntextconv=" + spy + "\ncommand=" + spy + "\n[filter \"spy\"]\nsmudge=" + spy +
                 "\nclean=" + spy + "\n[gpg]\nprogram=" + spy +
                 "\n[pager]\nconfig=true\nrev-list=true\n[core]\nquotePath=false\nabbrev=4\nautocrlf=true\npager=" +
                 spy + "\nfsmonitor=" + spy + "\nattributesFile=" + (folder.path() / "attributes").string() + '\n');
  EXPECT_EQ(steady_answers(script.path(), {{"GIT_CONFIG_GLOBAL", settings},
                                           {"GIT_EXTERNAL_DIFF", spy},
                                           {"GIT_PAGER", spy},
                                           {"GIT_GLOB_PATHSPECS", "1"},
                                           {"GIT_FLUSH", "0"}}),
            plain);
  script.git({"checkout", "--quiet", "main", "--", "."});
  script.git({"config", "include.path", settings});
  EXPECT_EQ(steady_answers(script.path()), plain);
  EXPECT_FALSE(exists(ran)) << read_file(ran);
}

TEST_F(Repositories, IndexFollowsNewAndRewrittenHistory) {
  output_of({"index"}, cached, script.path());
  script.commit("Undo the fix", {{path, reader_code("length", 3)}});
  script.commit("Fix it again", {{path, reader_code("length + 2", 3)}});
  EXPECT_EQ(answers(script.path(), cached), answers(script.path()));

  script.branch("main", cause);
  const git::ObjectId rewritten = script.commit("Fix it early", {{path, reader_code("length + 1", 1)}});
  script.git({"tag", "--delete", "v3", "v4"});
  script.git({"reflog", "expire", "--expire=now", "--all"});
  script.git({"gc", "--quiet", "--prune=now"});
  EXPECT_EQ(answers(script.path(), cached), answers(script.path()));
  EXPECT_THAT(answers(script.path(), cached), HasSubstr(rewritten.hex()));
}

TEST_F(Repositories, NamedRepositoryBeatsTheEnvironment) {
  ScriptedRepository other;
  other.commit("Other", {{"a.c", "int a;\n"}});
  const fs::path git_dir = other.path() / ".git";
  const Environment hook{{"GIT_DIR", git_dir},
                         {"GIT_COMMON_DIR", git_dir},
                         {"GIT_OBJECT_DIRECTORY", git_dir / "objects"},
                         {"GIT_WORK_TREE", "no/such/folder"},
                         {"GIT_INDEX_FILE", git_dir / "HEAD"}};
  EXPECT_THAT(plain, testing::StartsWith(
                         output_of({"find", "main", "--top", "0", "--format", "json", "-C", script.path()}, hook)));
  // With no -C it counts, as for git.
  EXPECT_EQ(answers(script.path().parent_path(), {{"GIT_DIR", script.path().filename() / ".git"}}), plain);
}

}  // namespace
}  // namespace tracevic::cli
