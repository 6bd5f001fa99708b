// Which tags are releases, in which order, and of which package.

#include "records/project.h"

namespace tracevic::cli {
namespace {

using Versions = Project;

TEST_F(Versions, FollowMavensOrder) {
  history({"v2.0.0.RELEASE", "+", "v2.1.0.M1", "v2.1.0.CR1", "v2.1.0.RC2", "-", "v2.1.0.Final", "v2.1.1.RELEASE"});
  EXPECT_THAT(ranges(), ElementsAre("2.1.0.M1 to 2.1.0.RC2, fixed in 2.1.0.Final"));
}

TEST_F(Versions, RunOnAcrossAChangeOfPrefix) {
  history({"curl-7_14_0", "cares-1_27_0", "+", "cares-1_28_0", "cares-1_29_0", "v1.30.0", "-", "v1.31.0"});
  EXPECT_THAT(affected(), HasSubstr("\n  1.28.0 to 1.30.0, fixed in 1.31.0\n"));
  const Json range = as("json")["releases"]["ranges"].at(0);
  EXPECT_EQ(range["first_affected"], "cares-1_28_0");
  EXPECT_EQ(range["first_fixed"], "v1.31.0");
}

TEST_F(Versions, OfOtherModulesAreLeftOut) {
  history({"v1.4.0", "+", "v1.4.1", "api/v1.4.1", "pkg@1.4.1", "-", "api/v1.4.2", "pkg@1.4.2", "v1.4.3", "tool-v2.0.0"},
          {{"crates/tool/a.c", "int a;\n"}});
  EXPECT_THAT(ranges(), ElementsAre("1.4.1, fixed in 1.4.3"));
  EXPECT_EQ(as("osv")["affected"][0]["versions"], Json::array({"v1.4.1"}));
  repo.git({"tag", "-d", "v1.4.3"});
  EXPECT_THAT(ranges(), ElementsAre("1.4.1, no fixed release in this line"));
}

TEST_F(Versions, AreThoseOfTheFlawedModule) {
  path = "api/packet.c";
  history({"v1.4.0", "api/v0.1.0", "+", "v1.4.1", "api/v0.2.0", "-", "v1.4.2", "api/v0.2.1"});
  EXPECT_THAT(ranges(), ElementsAre("0.2.0, fixed in 0.2.1"));
  EXPECT_THAT(ranges({"--tags", "v*"}), ElementsAre("1.4.1, fixed in 1.4.2"));
  EXPECT_THAT(run({"affected", "main~2", "--tags", "w*"}).err, HasSubstr("matches no tag"));
}

TEST_F(Versions, NeverEndAtATagThatIsNoReleaseAndCountTwoNamesOnce) {
  begin();
  release({"SUDO_1_7_0", "v1.7.0"});
  introduce();
  release({"v1.7.9-pre-auto-reformat"});
  release({"SUDO_1_8_0", "v1.8.0"});
  release({"help"});
  repair();
  release({"1.8.x"});
  release({"SUDO_1_8_1", "v1.8.1"});
  EXPECT_THAT(ranges(), ElementsAre("1.8.0, fixed in 1.8.1"));
  EXPECT_THAT(as("json")["affected"],
              testing::UnorderedElementsAre("SUDO_1_8_0", "v1.8.0", "help", "v1.7.9-pre-auto-reformat"));
}

TEST_F(Versions, CanEndAtOneThatIsNotTaggedYet) {
  history({"v2.3.0", "+", "v2.4.0", "v2.6.1", "-"});
  EXPECT_THAT(ranges({"--fixed-in", "v2.6.2"}), ElementsAre("2.4.0 to 2.6.1, fixed in 2.6.2"));
  for (const char* wrong : {"soon", "2.6.1"})
    EXPECT_EQ(run({"affected", "main", "--introduced", cause.hex(), "--fixed-in", wrong}).status, 2) << wrong;
}

TEST_F(Versions, BelongToThePackageThatTheManifestNames) {
  struct Row {
    const char *source, *manifest, *text, *package;
  };
  const std::vector<Row> table{
      {"a/x.js", "a/package.json", R"({"name": "@scope/a", "version": "1.1.0"})", "npm:@scope/a"},
      {"b/x.rs", "b/Cargo.toml", "[lib]\nname = \"no\"\n[package]\r\nname = \"b\" # It.\r\n", "crates.io:b"},
      {"c/x.py", "c/pyproject.toml", "[project]\nname = 'c'\n", "PyPI:c"},
      {"d/x.py", "d/setup.py", "setup(\n    name=\"d\",\n)\n", "PyPI:d"},
      {"e/X.java", "e/pom.xml",
       "<?xml version=\"1.0\"?><project a=\"b\"><!-- <artifactId>no</artifactId> "
       "--><parent><groupId>g</groupId><artifactId>p"
       "</artifactId><relativePath/></parent><artifactId>e</artifactId></project>",
       "Maven:g:e"},
      {"f/x.js", "f/package.json", R"({"name": "f", "private": true})", ""},
      {"g/x.js", "g/package.json", R"({"name": "g", "version": "0.3.0"})", ""},
      {"h/x.c", "h/package.json", R"({"name": "bindings"})", ""}};
  Files files;
  for (const Row& row : table) files.insert({{row.source, "use(size);\n"}, {row.manifest, row.text}});
  cause = repo.commit("Add all", files);
  release({"v1.1.0"});
  for (const Row& row : table) {
    fix = repo.commit("Fix", {{row.source, "use(size + 1);\n"}});
    const Json package = as("osv")["affected"][0].value("package", Json());
    EXPECT_EQ(
        package.is_null() ? "" : package["ecosystem"].get<std::string>() + ':' + package["name"].get<std::string>(),
        row.package);
  }
  EXPECT_EQ(as("osv", {"--package", "pypi:h"})["affected"][0]["package"]["ecosystem"], "PyPI");
}

TEST_F(Versions, OfAGoModuleAreTwoPackagesFromTheSecondMajor) {
  path = "packet.go";
  history({"v1.0.0", "+", "v1.1.0"}, {{"go.mod", "module example.org/m\n"}});
  repo.commit("Start v2", {{"go.mod", "module example.org/m/v2 // New.\n"}});
  release({"v2.0.0"});
  repair();
  release({"v2.0.1"});
  const Json entries = as("osv")["affected"];
  EXPECT_EQ(entries[0]["package"]["name"], "example.org/m");
  EXPECT_EQ(entries[0]["ranges"].back()["events"].dump(), R"([{"introduced":"1.1.0"}])");
  EXPECT_EQ(entries[1]["package"]["name"], "example.org/m/v2");
  EXPECT_EQ(entries[1]["ranges"].back().dump(), R"({"type":"SEMVER","events":[{"introduced":"0"},{"fixed":"2.0.1"}]})");
}

}  // namespace
}  // namespace tracevic::cli
