#include "dataset/case_file.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "base/file.h"
#include "dataset/corpus.h"
#include "dataset/notation.h"
#include "support/scripted_repository.h"

namespace tracevic::dataset {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<Case> cases_in(std::string_view text, const std::string& name = "cases") {
  const TemporaryFolder folder;
  write_file(folder.path() / name, text);
  return read_cases(folder.path() / name);
}

/// "id repo fix..." or "id! error" for each case.
std::vector<std::string> summary(const std::vector<Case>& cases) {
  std::vector<std::string> lines;
  for (const Case& one : cases) {
    lines.push_back(one.error.empty() ? one.id + " " + one.repo : one.id + "! " + one.error);
    for (const std::string& part : one.error.empty() ? one.fix : std::vector<std::string>()) lines.back() += " " + part;
  }
  return lines;
}

TEST(CaseFile, ReadsEveryWayOfSaving) {
  for (const char* text : {
           R"({"id":"a","repo":"x/y","fix":"abc1234"})"
           "\n"
           R"({"id":"b","repo":"z","fix":"def5678"})",
           "\xEF\xBB\xBF\r\n"
           R"({"ID":" a ","Repo":"x/y","fix":["abc1234"],"kind":null})"
           "\r\n\r\n"
           R"({"id":"b","repo":"z","fix":"https://example.org/z/commit/DEF5678#diff-1"})"
           "\r\n",
           R"([{"id":"a","repo_name":"x/y","fix_commit_hash":"abc1234"},
               {"id":"b","repo_name":"z","fix_commit_hash":"def5678"}])",
           "id,repo,fix\na,x/y,abc1234\nb,z,def5678",
           "\xEF\xBB\xBFID; Repo ;FIX\r\n\r\n a ;x/y; abc1234\r\n;;\r\nb;z;\"def5678\"\r\n",
           "sep=\t\rMy cases\r\rid\tnote\tRepo Name\tfix\ra\t\tx/y\tabc1234\rb\t\xE9\tz\tdef5678\r",
           ",id,repo,fix,note\n0,a,x/y,abc1234,\"two\nlines, \"\"quoted\"\"\"\n1,b,z,def5678,,\n",
           "id,repo,fix\na,x/y,abc1234\nid,repo,fix\nb,z,def5678\n",
       }) {
    EXPECT_THAT(summary(cases_in(text)), ElementsAre("a x/y abc1234", "b z def5678")) << text;
  }
}

TEST(CaseFile, ReadsListsKindsAndDates) {
  const Case one = cases_in(
      "repo,fix,kind,introduced,inducing,best_scenario_issue_date\n"
      "r,aaaa bbbb,Bug,cccc;dddd,\"['eeee', 'ffff']\",2015-04-23\n")[0];
  EXPECT_THAT(one.fix, ElementsAre("aaaa", "bbbb"));
  EXPECT_EQ(one.kind, model::Kind::kBug);
  EXPECT_THAT(one.introduced, ElementsAre("cccc", "dddd"));
  EXPECT_THAT(one.inducing, ElementsAre("eeee", "ffff"));
  EXPECT_EQ(one.issue_date, "2015-04-23");
}

TEST(CaseFile, KeepsANumericIdANumber) {
  const Case one = cases_in(R"({"id":193,"repo":"r","fix":"abcd"})")[0];
  EXPECT_EQ(one.id, "193");
  EXPECT_EQ(one.id_as_written(), 193);
}

TEST(CaseFile, GivesEveryCaseItsOwnId) {
  EXPECT_THAT(summary(cases_in("id,repo,fix\n,r,ABCDEF0123456789\n,r,abcdef0123456789\nx,r,aaaa\nx,r,bbbb\n")),
              ElementsAre("r-abcdef012345 r ABCDEF0123456789", "r-abcdef012345 at line 3 r abcdef0123456789",
                          "x r aaaa", HasSubstr("line 5! line 5: line 4 has the id 'x' too")));
}

TEST(CaseFile, NamesEachBadJsonLineAndReadsTheRest) {
  EXPECT_THAT(
      summary(cases_in(R"(oops
{"id":"a","repo":"r"}

{"id":"b","repo":"r","fix":1234567}
{"id":"c","repo":"r","fix":"aaaa","kind":"typo"}
{"id":"d","repo":"r","fix":"aaaa","fix_commit_hash":"bbbb"}
[]
{"id":"e","repo":"r","fix":"https://example.org/r/pull/7"}
{"id":"f","repo":"r","fix":"aaaa"})" +
                           ("\n{\"id\":" + std::string(100000, '[')),
                       "cases.jsonl")),
      ElementsAre(HasSubstr("line 1! line 1: it is not valid JSON"), "a! line 2: it has no `fix`",
                  "b! line 4: `fix` must be text, not a JSON number",
                  "c! line 5: `kind` must be vulnerability or bug, not 'typo'",
                  "d! line 6: it gives `fix` twice, with different values", "line 7! line 7: it is not a JSON object",
                  HasSubstr("line 8: the link"), "f r aaaa", HasSubstr("nested over 64 deep")));
}

TEST(CaseFile, NamesEachBadRowAndReadsTheRest) {
  EXPECT_THAT(summary(cases_in("id,repo,fix\na,\"r,aaaa\nb,r,bbbb,extra\nc\n\xE9,r,dddd\ne,r,\"eeee\"\nf,r,\"ffff")),
              ElementsAre("line 2! line 2: a quotation mark is misplaced or never closed",
                          "line 3! line 3: it has 4 values, and the header names 3", "c! line 4: it has no `repo`",
                          HasSubstr("line 5: `id` is not UTF-8"), "e r eeee", HasSubstr("line 7: a quotation mark")));
}

TEST(CaseFile, RefusesARepoOutsideTheFolder) {
  for (const std::string repo : {"/srv/r", "..", "../r", "a/../../r", "link/../r"})
    EXPECT_THAT(cases_in("repo,fix\n" + repo + ",aaaa\n")[0].error, HasSubstr("inside --repos")) << repo;
  EXPECT_EQ(cases_in("repo,fix\na..b/-c,aaaa\n")[0].error, "");
}

TEST(CaseFile, RefusesAFileOfAnotherKind) {
  EXPECT_THAT([] { cases_in("a,r,aaaa\n"); }, ThrowsMessage<Error>(HasSubstr("header that names `repo` and `fix`")));
  EXPECT_THAT([] { cases_in("[{},\n{]"); }, ThrowsMessage<Error>(HasSubstr("line 2, column 2")));
  EXPECT_THAT([] { cases_in("{\n\"id\": 1\n}"); }, ThrowsMessage<Error>(HasSubstr("several lines")));
  EXPECT_THAT([] { cases_in({"\xFF\xFEi\0d\0", 6}); }, ThrowsMessage<Error>(HasSubstr("not UTF-8")));
}

TEST(Notation, FindsTheCommitInALink) {
  for (const std::string link :
       {"/o/r/commit/0a1b2c3d", "/o/r/commit/0A1B2C3D.patch", "/o/r/pull/12/commits/0a1b2c3d?w=1",
        "/g/r/-/commit/0a1b2c3d/", "/r.git/commit/?h=main&id=0a1b2c3d", "/stable/c/0a1b2c3d",
        "/?p=r.git;a=commitdiff;h=0a1b2c3d;hp=ffffffff", "/r/+/0a1b2c3d%5E%21/", "/o/r/commit/0a1b2c3d#diff-ffffffff"})
    EXPECT_EQ(revision_in("https://example.org" + link), "0a1b2c3d") << link;
  for (const std::string link : {"/o/r/pull/1234567", "/show_bug.cgi?id=1234567", "/o/r/commits/main"})
    EXPECT_THROW(revision_in("https://example.org" + link), Error) << link;
  EXPECT_EQ(revision_in(" HEAD~2 "), "HEAD~2");
}

TEST(Notation, FindsTheRepositoryInALink) {
  const std::vector<std::pair<std::string, const char*>> table{
      {"/o/r/pull/12/commits/0a1b2c3d", "/o/r"},
      {"/g/s/r/-/commit/0a1b2c3d", "/g/s/r"},
      {"/r.git/commit/?id=0a1b2c3d", "/r.git"},
      {"/git/?p=r.git;h=0a1b2c3d", "/git/r.git"},
      {"/git/gitweb.cgi?p=r.git%3Ba%3Dcommit%3Bh%3D0a1b2c3d", "/git/r.git"},
      {"/r.git/commitdiff_plain/0a1b2c3d", "/r.git"},
      {"/p/r/code/ci/0a1b2c3d/", "/p/r/code"}};
  for (const auto& [link, repository] : table) {
    EXPECT_EQ(revision_in("https://example.org" + link), "0a1b2c3d") << link;
    EXPECT_EQ(parse_link("https://example.org" + link)->repository, std::string("https://example.org") + repository);
  }
  EXPECT_EQ(revision_in("https://example.org/0a1b2c3d"), "0a1b2c3d");
  EXPECT_EQ(revision_in("https://example.org/o/r/commit/OpenSSL_1_0_1g"), "OpenSSL_1_0_1g");
  for (const std::string link : {"/1234567", "/?p=r.git;a=blob;h=0a1b2c3d", "", "/"})
    EXPECT_FALSE(parse_link("https://example.org" + link)) << link;
}

TEST(CaseFile, ReadsPublicDataSetsAsTheyAreSaved) {
  for (const char* text : {
           "cve_id,hash,repo_url\nCVE-2020-0001,abc1234,https://example.org/o/r.git\nCVE-2020-0001,def5678,https://"
           "example.org/o/r\n",
           "CVE ID,codeLink,project\nCVE-2020-0001,https://example.org/x/y/commit/abc1234,o/r\n"
           "CVE-2020-0001,https://example.org/x/y/commit/abc1234,o/r\nCVE-2020-0001,https://example.org/x/y/commit/"
           "def5678,o/r\n",
           R"([{"cve":"CVE-2020-0001","project":"o/r","commit_id":"abc1234","hash":17},
               {"cve":"CVE-2020-0001","project":"o/r","commit_id":"def5678","hash":18}])",
           "[Draft] My list\nid,repo,fix\u00a0\nCVE-2020-0001,o/r\u00a0,abc1234\u00a0\nCVE-2020-0001,o/r,def5678\n",
       }) {
    EXPECT_THAT(summary(cases_in(text)),
                ElementsAre("CVE-2020-0001 o/r abc1234", "CVE-2020-0001 o/r-def5678 o/r def5678"))
        << text;
  }
  EXPECT_THAT(summary(cases_in("cve_id,repo,fix\nCVE-2020-0001,r,abc1234\n")), ElementsAre("r-abc1234 r abc1234"));
}

TEST(CaseFile, ReadsAColumnOfLinks) {
  for (const std::string title : {"", "url\n", "Patches that I found\n\n"}) {
    const std::vector<Case> cases =
        cases_in(title + "https://example.org/o/r/commit/abc1234\r\nhttps://example.org/?p=s.git;h=def5678\r\n");
    EXPECT_THAT(summary(cases), ElementsAre("o/r-abc1234 o/r abc1234", "s-def5678 s def5678")) << title;
    EXPECT_EQ(cases[0].url, "https://example.org/o/r");
  }
}

TEST(CaseFile, NamesAnIdThatASpreadsheetRounded) {
  for (const std::string id : {"1.23457E+11", "\"1,23457E+11\""})
    EXPECT_THAT(cases_in("repo,fix\nr," + id + "\n")[0].error, HasSubstr("spreadsheet"));
}

TEST(Shard, CutsARepositoryThatIsLargerThanAShare) {
  const std::vector<Case> cases = cases_in("id,repo,fix\n1,a,x\n2,a,x\n3,a,x\n4,a,x\n5,a,x\n");
  EXPECT_THAT(summary(Shard::parse("1/2").select(cases)), ElementsAre("1 a x", "2 a x", "3 a x"));
  EXPECT_THAT(summary(Shard::parse("2/2").select(cases)), ElementsAre("4 a x", "5 a x"));
}

TEST(Notation, ReadsIsoDatesOnly) {
  for (const char* date : {"2001-09-09T01:46:40", "2001-09-09 01:46:40Z", "2001-09-09T03:46:40.25+02:00",
                           "2001-09-08 20:46:40 -0500", "2001-09-09 01:46:40 UTC"})
    EXPECT_EQ(parse_date(date), 1'000'000'000) << date;
  EXPECT_EQ(parse_date("1970-01-02"), 86400);
  for (const char* date : {"01/02/2024", "01-02-24", "2023-02-30", "2024-01-02 noon", ""})
    EXPECT_THROW(parse_date(date), Error) << date;
}

TEST(Shard, DealsWholeRepositoriesEvenly) {
  const std::vector<Case> cases = cases_in("id,repo,fix\n1,a,x\n2,b,x\n3,c,x\n4,b,x\n");
  EXPECT_THAT(summary(Shard::parse("1/2").select(cases)), ElementsAre("2 b x", "4 b x"));
  EXPECT_THAT(summary(Shard::parse("2/2").select(cases)), ElementsAre("1 a x", "3 c x"));
  EXPECT_THAT(summary(Shard::parse("9/9").select(cases)), ElementsAre());
  for (const char* text : {"0/2", "3/2", "1", "1/0", "-1/2", "1/2/3", "a/b"})
    EXPECT_THROW(Shard::parse(text), Misuse) << text;
}

}  // namespace
}  // namespace tracevic::dataset
