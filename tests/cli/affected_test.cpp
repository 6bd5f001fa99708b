#include <fmt/core.h>

#include "base/file.h"
#include "releases/project.h"
#include "report/json.h"
#include "support/program.h"

namespace tracevic::cli {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Affected : public releases::Project {
 protected:
  Affected() {
    fork_after_flaw();
    release("v1.1.1");
  }

  ProgramRun run(std::vector<std::string> options) const {
    options.insert(options.begin(), {"affected", fix.hex(), "--introduced", inducing.hex()});
    return run_tracevic(options, {{"TRACEVIC_CACHE_DIR", cache.path()}, {"SOURCE_DATE_EPOCH", "1700000000"}},
                        repo.path());
  }
  void index() const { run_tracevic({"index"}, {{"TRACEVIC_CACHE_DIR", cache.path()}}, repo.path()); }

  TemporaryFolder cache;
};

TEST_F(Affected, AnIndexThatLagsOrRemembersChangesNothing) {
  repo.branch("gone", repo.head());
  change("A backport that is thrown away", {releases::kFix});
  index();
  repo.git({"update-ref", "-d", "refs/heads/gone"});
  repo.switch_to("stable");
  change("Harden the reader", {releases::kFix});
  release("v1.1.2");
  const std::string indexed = run({"--format", "osv", "-j", "4"}).out;
  EXPECT_EQ(report::Json::parse(indexed)["affected"][0]["versions"], report::Json({"v1.1", "v1.1.1"}));
  std::filesystem::remove_all(cache.path() / "index");
  EXPECT_EQ(run({"--format", "osv", "-j", "1"}).out, indexed);
}

TEST_F(Affected, CredentialsNeverReachTheOutput) {
  repo.git({"remote", "add", "origin", "https://user:hunter2@example.org/maker/reader.git"});
  for (const char* format : {"osv", "cve"}) {
    const ProgramRun result = run({"--format", format});
    EXPECT_THAT(result.out, HasSubstr("\"https://example.org/maker/reader.git\""));
    EXPECT_THAT(result.out + result.err, Not(HasSubstr("hunter2")));
  }
  const ProgramRun refused = run({"--format", "osv", "--url", "https://user:hunter2/@example.org"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.out + refused.err, Not(HasSubstr("hunter2")));
}

TEST_F(Affected, ARepositoryWithNoConfigGetsAPlaceholderAddress) {
  std::filesystem::remove(repo.path() / ".git/config");
  const ProgramRun result = run({"--format", "cve"});
  EXPECT_THAT(result.out, HasSubstr("example.invalid"));
  EXPECT_THAT(result.err, HasSubstr("--url"));
}

TEST_F(Affected, SaysWhenNoReleaseWasAffected) {
  repo.git({"tag", "-d", "v1.1", "v1.1.1"});
  EXPECT_THAT(run({}).out, HasSubstr("No release was affected."));
}

TEST_F(Affected, FailsWhenNothingNamesAnInducingCommit) {
  const ProgramRun result = run_tracevic({"affected", "v1.0~1"}, {}, repo.path());
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("--introduced"));
}

TEST_F(Affected, BatchTakesIntroducedAndNeverTheLabel) {
  const std::string start = fmt::format(R"("repo":"{}","fix":"{}")", repo.path().filename().string(), fix.hex());
  write_file(cache.path() / "cases", fmt::format(R"({{"id":"a",{0},"introduced":["v1.0"]}}
{{"id":"b",{0},"inducing":["{1}"]}}
)",
                                                 start, inducing.hex()));
  const ProgramRun result =
      run_tracevic({"batch", cache.path() / "cases", "--repos", repo.path().parent_path(), "--affected"});
  const size_t first_end = result.out.find('\n');
  EXPECT_EQ(report::Json::parse(result.out.substr(0, first_end))["affected"], report::Json({"v1.0", "v1.1", "v1.1.1"}));
  EXPECT_EQ(report::Json::parse(result.out.substr(first_end))["releases"]["source"], "ranker");
}

}  // namespace
}  // namespace tracevic::cli
