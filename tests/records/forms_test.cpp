// Every form of a fix gives the answer that its commit gives.

#include "cli/clone_fixture.h"
#include "records/project.h"

namespace tracevic::cli {
namespace {

class Forms : public Project {
 protected:
  Forms() {
    history({"v1.0", "+", "v1.1", "-"}, {{"src/other.c", "int other(void)\n{\n\treturn 1;\n}\n"}});
    repo.git({"checkout", "--quiet", "--force", "-b", "before", "v1.1"});
  }

  /// Runs a command line that ends in a `tracevic find`, and returns its `fix`.
  Json fix_found_by(const std::string& script) const {
    const ProgramRun result = shell(script + " --format json");
    EXPECT_EQ(result.status, 0) << script << '\n' << result.err;
    if (result.status != 0) return "failed";
    const Json found = Json::parse(result.out);
    EXPECT_EQ(found["selected"], Json::array({cause.hex()})) << script;
    return found["fix"];
  }
};

TEST_F(Forms, APatchAsPeopleSaveIt) {
  const auto before = snapshot(repo.path() / ".git");
  for (const std::string make :
       {"git diff v1.1 main", "git diff -U0 v1.1 main", "git diff --no-prefix v1.1 main", "git show main",
        "git format-patch --stdout -1 main", "git format-patch --stdout --cover-letter -1 main",
        "git format-patch --stdout --attach -1 main", "git format-patch --stdout -1 main | sed 's/$/\\r/'",
        "git diff v1.1 main | sed '1s/^/\\xef\\xbb\\xbf/; s/^ $//' | head -c -1",
        "git diff v1.1 main | sed '1,2d; s,^+++ b,+++ /tmp/new,; s,^--- a,--- /tmp/old,'"}) {
    EXPECT_EQ(fix_found_by(make + " >$SCRATCH/fix; tracevic find $SCRATCH/fix"), Json());
    EXPECT_EQ(fix_found_by("tracevic find - <$SCRATCH/fix"), Json());
  }
  EXPECT_EQ(snapshot(repo.path() / ".git"), before);
}

TEST_F(Forms, ASeriesThatRenamesAndThenFixes) {
  ASSERT_EQ(shell("git mv src/packet.c src/p.c; printf '\\0' >logo; git add logo; git commit -qm Move; "
                  "sed -i 's/(length)/(length + 1)/' src/p.c; git commit -qam Fix")
                .status,
            0);
  EXPECT_EQ(fix_found_by("git format-patch --stdout v1.1 | tracevic find - --base v1.1"), Json());
}

TEST_F(Forms, AMailsTrailerNamesTheCause) {
  const ProgramRun result = shell("git format-patch --stdout -1 main | sed '/^---$/i Fixes: " + cause.short_hex() +
                                  "' | tracevic affected - --format json");
  const Json found = Json::parse(result.out);
  EXPECT_EQ(found["releases"]["source"], "trailer");
  EXPECT_EQ(found["affected"], Json::array({"v1.1"}));
}

TEST_F(Forms, APatchThatDoesNotApplySaysWhereAndWhereItWould) {
  expect_failure(shell("git diff v1.1 main | tracevic find - --base v1.0"),
                 {"does not apply", "src/packet.c:2", "--base before"});
  repo.git({"checkout", "--quiet", "main"});
  repo.git({"branch", "-D", "before"});
  const std::string parent = repo.git({"rev-parse", "v1.1"}).substr(0, 12);
  expect_failure(shell("git diff v1.1 main | tracevic find -"), {"--base " + parent});
  expect_failure(shell("echo hello | tracevic find -"), {"standard input as a patch"});
  expect_failure(shell("git diff v1.1 main | sed 's,src/,../,' | tracevic find -"), {"outside the repository"});
  expect_failure(shell("tracevic find lost.patch"), {"lost.patch", "No such file"});
}

TEST_F(Forms, StagedAndWorkTreeRunNoFilterAndWriteNothing) {
  expect_failure(run({"find", "--staged"}), {"no change is staged"});
  expect_failure(run({"find", "--worktree"}), {"no tracked file is changed"});
  write_file(repo.path() / path, packet_code("length + 1"));
  repo.git({"add", path});
  // A file that is newer than the index is compared by its content, through its filter.
  ASSERT_EQ(shell("echo '* filter=x' >.gitattributes; git config filter.x.clean \"touch $SCRATCH/ran; cat\"; "
                  "touch -d 2001-01-01 .git/index")
                .status,
            0);
  const auto before = snapshot(repo.path());
  EXPECT_EQ(fix_found_by("tracevic find --staged"), Json());
  EXPECT_EQ(fix_found_by("cd src; tracevic find --worktree"), Json());
  EXPECT_EQ(snapshot(repo.path()), before);
  EXPECT_FALSE(exists(scratch.path() / "ran"));
  EXPECT_EQ(fix_found_by("sed -i 's/$/\\r/' src/packet.c; tracevic find --worktree"), Json());
  EXPECT_EQ(run({"find", "--staged", "main"}).status, 2);
  EXPECT_EQ(run({"find"}).status, 2);
}

TEST_F(Forms, ARangeAndSomePathsOfIt) {
  const git::ObjectId more = repo.commit("Also", {{"src/other.c", "int other(void)\n{\n\treturn 2;\n}\n"}});
  EXPECT_EQ(Json::parse(run({"find", "v1.1..main", "--format", "json"}).out)["fix_parts"],
            Json::array({fix.hex(), more.hex()}));
  EXPECT_EQ(fix_found_by("tracevic find v1.1..main --path '*packet.c'"), fix.hex());
  EXPECT_EQ(fix_found_by("git diff v1.1 main | sed 's/return 1/return 7/' | tracevic find - --path src/packet.c"),
            Json());
  expect_failure(run({"find", "main", "--path", "other.c"}), {"matches no file", "src/other.c"});
  expect_failure(run({"find", "main..v1.1"}), {"holds no commit"});
}

TEST_F(Forms, ARecordOrItsId) {
  repo.branch("stable", cause);
  const git::ObjectId backport = mend();
  repo.git({"checkout", "--quiet", "main"});
  create_directories(scratch.path() / "db/2024");
  write_file(scratch.path() / "db/2024/osv.json",
             as("osv", {"--id", "GHSA-aaaa-bbbb-cccc", "--alias", "CVE-2024-0002"}).dump());
  Json cve = as("cve-record", {"--id", "CVE-2024-0001"});
  for (const git::ObjectId& id : {backport, fix})
    cve["containers"]["cna"]["references"].push_back(
        {{"url", "https://example.org/o/r/commit/" + id.hex()}, {"tags", {"patch"}}});
  write_file(scratch.path() / "db/2024/CVE-2024-0001.json", cve.dump());
  for (const std::string name : {"$SCRATCH/db/2024/osv.json", "CVE-2024-0001 --advisories $SCRATCH/db",
                                 "cve-2024-0002 --advisories $SCRATCH/db"})
    EXPECT_EQ(fix_found_by("tracevic find " + name), fix.hex());
  const ProgramRun osv = shell("tracevic affected $SCRATCH/db/2024/CVE-2024-0001.json --format osv");
  EXPECT_EQ(Json::parse(osv.out)["aliases"], Json::array({"CVE-2024-0001"}));
  EXPECT_THAT(osv.err, HasSubstr(backport.short_hex() + ", which is on another branch"));
  expect_failure(shell("tracevic find CVE-2024-0003 --advisories $SCRATCH/db"), {"no advisory"});
  expect_failure(shell("echo '{}' | tracevic find -"), {"as an OSV or CVE record"});
}

TEST_F(Forms, ATrailerOnlyIfItIsLikelyEnough) {
  EXPECT_EQ(run({"trailer", "main", "--min-probability", "0.1"}).out,
            "Fixes: " + cause.short_hex() + " (\"Save a byte\")\n");
  const ProgramRun unsure = run({"trailer", "main", "--min-probability", "1"});
  EXPECT_EQ(unsure.status, 0);
  EXPECT_EQ(unsure.out, "");
  EXPECT_EQ(run({"trailer", "main", "--min-probability", "90"}).status, 2);
}

TEST_F(Forms, TheHookAddsATrailerToAFixAndSuggestsOneInTheEditor) {
  repo.git({"config", "core.hooksPath", TRACEVIC_SOURCE_DIR "/hooks"});
  repo.git({"config", "tracevic.minProbability", "0.1"});
  const auto commit = [&](const std::string& options) {
    return shell("git reset -q --hard v1.1; git show main:src/packet.c >src/packet.c; git commit -qa " + options +
                     "; git log -1 --format=%B",
                 {{"GIT_EDITOR", "sed -i '1s/^/Edited/; s/^# Fixes/\\nFixes/'"}})
        .out;
  };
  const std::string trailer = "\n\nFixes: " + cause.short_hex();
  EXPECT_THAT(commit("-m 'Fix the size'"), HasSubstr("Fix the size" + trailer));
  EXPECT_THAT(commit(""), HasSubstr("Edited" + trailer));
  EXPECT_EQ(commit("-m 'Use a prefix'"), "Use a prefix\n\n");
}

TEST_F(Forms, TheActionsScriptWritesItsOutputAndASummary) {
  repo.commit("Add a file", {{"new.c", "int fresh;\n"}});
  const Environment files{{"GITHUB_OUTPUT", scratch.path() / "output"},
                          {"GITHUB_STEP_SUMMARY", scratch.path() / "summary"}};
  const std::string script = "'" TRACEVIC_SOURCE_DIR "/scripts/suggest-trailers' ";
  const ProgramRun result = shell(script + "v1.1..main 0.5", files);
  EXPECT_EQ(result.out, "suggestions: 1\n") << result.err;
  const std::string line = fix.short_hex() + " Fixes: " + cause.short_hex() + " (\"Save a byte\")\n";
  EXPECT_EQ(read_file(scratch.path() / "output"), "trailers<<END\n" + line + "END\n");
  EXPECT_THAT(read_file(scratch.path() / "summary"), HasSubstr("\n    " + line));
  EXPECT_THAT(shell("git clone -q --depth=1 file://$PWD $SCRATCH/c; cd $SCRATCH/c; " + script + "HEAD", files).err,
              HasSubstr("fetch-depth"));
}

}  // namespace
}  // namespace tracevic::cli
