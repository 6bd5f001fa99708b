#include <set>

#include "base/text.h"
#include "releases/project.h"
#include "report/impact.h"
#include "report/records.h"

namespace tracevic::report {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// A backport that is reverted, a pick of the flaw that is later merged into main, and an unfixed branch.
class Advisories : public releases::Project {
 protected:
  Advisories() {
    const git::ObjectId old = repo.head();
    fork_after_flaw();
    change("Harden the reader", {releases::kFix});
    release("v1.1.1");
    change("Accept old files again", {releases::kFix.undone()});
    release("v1.1.2");
    repo.branch("old", old);
    change("Speed up reading", {releases::kFlaw});
    const git::ObjectId picked = release("v1.0.1");
    repo.switch_to("main");
    repo.merge("Merge old", {picked}, {});
    release("v1.3");
    impact = Analyzer()
                 .open({repo.path(), {fix.hex()}})
                 .impact({.introduced = {inducing.hex()}, .is_for_record = true, .branches = {"*"}});
  }

  /// Asks git for the tags at or after a commit.
  std::set<std::string> tags_from(const Json& commit) const {
    const std::string listing = repo.git({"tag", "--contains", commit.get<std::string>()});
    const std::vector<std::string_view> names = split(listing, '\n');
    return {names.begin(), names.end()};
  }

  Impact impact;
  const std::string url = "https://example.org/maker/reader.git";
};

TEST_F(Advisories, OsvRangesAloneGiveTheAffectedTags) {
  const Json record = to_osv(impact, {.url = url});
  std::set<std::string> vulnerable;
  for (const Json& range : record["affected"][0]["ranges"]) {
    EXPECT_EQ(range["repo"], url);
    std::set<std::string> tags;
    for (const Json& event : range["events"]) {
      ASSERT_EQ(event.size(), 1);
      for (const std::string& tag : tags_from(event.front()))
        event.contains("introduced") ? void(tags.insert(tag)) : void(tags.erase(tag));
    }
    vulnerable.merge(tags);
  }
  EXPECT_THAT(vulnerable, ElementsAre("v1.0.1", "v1.1", "v1.1.2"));
  EXPECT_EQ(record["affected"][0]["versions"], Json(vulnerable));
  EXPECT_EQ(record["id"], "x_TRACEVIC-" + fix.short_hex());
  EXPECT_THAT(record["modified"].get<std::string>(), ::testing::MatchesRegex("[0-9]{4}-..-..T..:..:[.0-9]+Z"));
}

TEST_F(Advisories, TheFirstMatchingCveEntryGivesTheAffectedTags) {
  const Json product = to_cve(impact, {.url = url}).at(0);
  std::set<std::string> matched, vulnerable;
  for (const Json& entry : product["versions"]) {
    EXPECT_EQ(entry["lessThan"], "*");
    for (const Json& change : entry.value("changes", Json::array())) matched.merge(tags_from(change["at"]));
    for (const std::string& tag : tags_from(entry["version"])) {
      if (matched.insert(tag).second) vulnerable.insert(tag);
    }
  }
  EXPECT_THAT(vulnerable, ElementsAre("v1.0.1", "v1.1", "v1.1.2"));
  EXPECT_EQ(product["vendor"], "maker");
  EXPECT_EQ(product["product"], "reader");
  EXPECT_EQ(product["defaultStatus"], "unaffected");
}

TEST_F(Advisories, TextListsTheRangesOfEachLine) {
  EXPECT_THAT(to_text(impact, false, {}), HasSubstr(R"(
Affected releases
  1.0.1, no fixed release in this line
  1.1, fixed in 1.1.1
  1.1.2, no fixed release in this line

Unfixed branches
  old, stable
)"));
}

}  // namespace
}  // namespace tracevic::report
