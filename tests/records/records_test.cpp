// OSV and CVE records, held against their schemas and against the rules by which they are read.

#include <random>
#include <set>

#include "base/text.h"
#include "records/project.h"

namespace tracevic::cli {
namespace {

using Names = std::set<std::string>;

class Records : public Project {
 protected:
  Names lines_of(const std::vector<std::string>& arguments) const {
    const std::string listing = repo.git(arguments);
    const std::vector<std::string_view> lines = split(listing, '\n');
    return {lines.begin(), lines.end()};
  }
  void read_graph() {
    parents.clear();
    for (const std::string& line : lines_of({"rev-list", "--all", "--parents"})) {
      const std::vector<std::string_view> ids = split(line, ' ');
      parents[std::string(ids[0])].assign(ids.begin() + 1, ids.end());
    }
  }
  bool descends(const std::string& commit, const std::string& from) const {
    Names seen{commit};
    for (std::vector<std::string> open{commit}; !open.empty();) {
      const std::string next = open.back();
      open.pop_back();
      for (const std::string& parent : parents.at(next)) {
        if (seen.insert(parent).second) open.push_back(parent);
      }
    }
    return seen.contains(from);
  }

  /// By the OSV schema's evaluation, with descent as the order.
  bool is_in(const Json& range, const std::string& commit) const {
    bool is_inside = false;
    for (const Json& event : range["events"]) {
      const std::string id = event.front();
      if (event.contains("introduced") && descends(commit, id)) is_inside = true;
      if (event.contains("fixed") && descends(commit, id)) return false;
      if (event.contains("last_affected") && commit != id && descends(commit, id)) return false;
      if (event.contains("limit") && (commit == id || !descends(id, commit))) return false;
    }
    return is_inside;
  }
  /// As osv.dev does by default: from each end back along first parents, if that meets the start.
  Names walked_in(const Json& range) const {
    const std::string start = range["events"][0]["introduced"];
    Names found;
    for (const auto& entry : parents) {
      if (range["events"].size() == 1 && descends(entry.first, start)) found.insert(entry.first);
    }
    for (size_t i = 1; i < range["events"].size(); ++i) {
      const Json& end = range["events"][i];
      std::string commit =
          end.contains("last_affected") ? end.front().get<std::string>() : parents.at(end.front()).front();
      Names walked{commit};
      while (commit != start && !parents.at(commit).empty()) walked.insert(commit = parents.at(commit).front());
      if (commit == start) found.merge(walked);
    }
    return found;
  }
  /// The commits of an OSV record: by the schema's rules, and by osv.dev's.
  std::pair<Names, Names> commits_in(const Json& record) {
    read_graph();
    Names by_schema, by_walk;
    for (const Json& range : record["affected"][0]["ranges"]) {
      if (range["type"] != "GIT") continue;
      by_walk.merge(walked_in(range));
      for (const auto& entry : parents) {
        if (is_in(range, entry.first)) by_schema.insert(entry.first);
      }
    }
    return {by_schema, by_walk};
  }
  /// By the CVE schema's algorithm, given the order of the entries' type.
  static std::string status_in(const Json& product, const std::string& version,
                               const std::function<bool(const std::string&, const std::string&)>& is_at_least) {
    for (const Json& entry : product.value("versions", Json::array())) {
      if (!is_at_least(version, entry["version"])) continue;
      if (entry.contains("lessThanOrEqual") ? !is_at_least(entry["lessThanOrEqual"], version)
                                            : entry["lessThan"] != "*" && is_at_least(version, entry["lessThan"]))
        continue;
      std::string status = entry["status"];
      for (const Json& change : entry.value("changes", Json::array())) {
        if (is_at_least(version, change["at"])) status = change["status"];
      }
      return status;
    }
    return product["defaultStatus"];
  }

  void expect_valid(const Json& record) const {
    write_file(scratch.path() / "record.json", record.dump());
    const ProgramRun result =
        shell(record.contains("containers") ? "cve validate --schema-type full -f $SCRATCH/record.json"
                                            : "check-jsonschema --schemafile $OSV_SCHEMA $SCRATCH/record.json");
    EXPECT_THAT(result.out, testing::AnyOf(HasSubstr("is valid"), HasSubstr("ok -- validation done"))) << result.err;
  }
  ProgramRun update(const Json& record, Json& updated) const {
    const std::string file = scratch.path() / "old.json";
    write_file(file, record.dump(4) + '\n');
    ProgramRun result = run({"affected", fix.hex(), "--introduced", cause.hex(), "--update", file});
    updated = Json::parse(read_file(file));
    EXPECT_EQ(read_file(file), updated.dump(4) + '\n');
    return result;
  }

  std::map<std::string, std::vector<std::string>> parents;
  const std::string url = "https://github.com/maker/reader.git";
};

TEST_F(Records, AreValidWithGapsAndWithout) {
  history({"v1.0.0", "+", "v1.1.0", "-", "v1.1.1"});
  const ProgramRun bare = run({"affected", fix.hex(), "--format", "cve-record"});
  expect_valid(Json::parse(bare.out));
  EXPECT_THAT(bare.err, AllOf(HasSubstr("--id"), HasSubstr("--org"), HasSubstr("--description"), HasSubstr("--url")));
  const Json osv = as("osv", {"--id", "OSV-2024-1", "--alias", "CVE-2024-1234", "--url", url, "--package", "npm:reader",
                              "--reference", "https://example.org/advisory"});
  expect_valid(osv);
  EXPECT_EQ(osv["aliases"], Json::array({"CVE-2024-1234"}));
  EXPECT_EQ(osv["references"][0]["url"], "https://github.com/maker/reader/commit/" + fix.hex());
  EXPECT_EQ(osv["affected"][0]["versions"], Json::array({"1.1.0"}));
  for (const char* option : {"--id", "--org", "--reference", "--package"})
    EXPECT_EQ(run({"affected", fix.hex(), "--format", "cve-record", option, "wrong"}).status, 2) << option;
}

TEST_F(Records, RestOnNoPrivateRef) {
  history({"v1.0", "+", "v1.1"});
  const git::ObjectId fork = repo.head();
  repair();
  repo.git({"remote", "add", "origin", url});
  repo.git({"remote", "add", "secret", "https://example.org/secret.git"});
  repo.git({"update-ref", "refs/remotes/origin/stable", fork.hex()});
  std::vector<std::string> secrets{"secret", "embargo"};
  for (const char* ref : {"heads/embargo/one", "remotes/secret/two", "heads/stable", "stash", "tags/embargo-backup"}) {
    repo.branch("work", fork);
    secrets.push_back(repo.commit("Other work", {{"notes", ref}}).short_hex());
    secrets.push_back(mend().short_hex());
    repo.git({"update-ref", std::string("refs/") + ref, repo.head().hex()});
  }
  repo.git({"update-ref", "refs/heads/embargo/open", fork.hex()});
  for (const char* format : {"osv", "cve", "cve-record"}) {
    const std::string record = as(format).dump();
    EXPECT_THAT(record, HasSubstr(R"("unfixed_branches":["stable"])"));
    for (const std::string& secret : secrets) EXPECT_THAT(record, Not(HasSubstr(secret))) << format;
  }
  EXPECT_THAT(as("osv", {"--branches", "embargo/*"}).dump(), AllOf(HasSubstr("embargo/open"), HasSubstr(secrets[3])));
}

TEST_F(Records, NameAnAddressThatAnyoneCanClone) {
  history({"+", "v1.1", "-"});
  repo.git({"remote", "add", "origin", "x"});
  repo.git({"config", "url.git@github.com:.insteadOf", "gh:"});
  repo.git({"config", "url.ssh://mirror.example.org/.insteadOf", "https://github.com/"});
  for (const std::string& address :
       {url, std::string("git@github.com:maker/reader.git"), std::string("gh:maker/reader.git")}) {
    repo.git({"config", "remote.origin.url", address});
    EXPECT_EQ(as("osv")["affected"][0]["ranges"][0]["repo"], url) << address;
  }
}

TEST_F(Records, GiveOsvDevTheSameCommitsWhenTheFlawWasMerged) {
  history({"v1.0"});
  repo.branch("topic", repo.head());
  introduce();
  const git::ObjectId topic = repo.commit("More", {{"notes", "x"}});
  repo.switch_to("main");
  repo.merge("Merge topic", {topic}, {{path, packet_code("length")}});
  release({"v1.1"});
  repair();
  release({"v1.2"});
  const auto [by_schema, by_walk] = commits_in(as("osv"));
  EXPECT_EQ(by_schema, lines_of({"rev-list", fix.hex() + "^", "^v1.0"}));
  EXPECT_EQ(by_walk, by_schema);
}

class RandomRecords : public Records, public testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(Seeds, RandomRecords, testing::Range(0, 3));

TEST_P(RandomRecords, GiveTheAffectedTagsByEveryRule) {
  std::mt19937 random(GetParam());
  history({"v1.0.0"});
  std::vector<git::ObjectId> commits{repo.head()};
  std::set<git::ObjectId> flawed, mended;
  for (int step = 0; step < 40; ++step) {
    git::ObjectId parent = commits[commits.size() - 1 - random() % std::min<size_t>(5, commits.size())];
    git::ObjectId other = random() % 3 == 0 ? commits[random() % commits.size()] : parent;
    if (step % 8 == 7)
      (step == 23 ? parent : other) =
          *std::find_if(commits.rbegin(), commits.rend(), [&](auto& id) { return flawed.contains(id); });
    repo.branch("b" + std::to_string(step), parent);
    const bool is_flawed = flawed.contains(parent) || flawed.contains(other) || step == 4;
    bool is_mended = mended.contains(parent) || mended.contains(other);
    if (other != parent)
      repo.merge("Merge", {other}, {{path, packet_code(is_flawed && !is_mended ? "length" : "length + 1")}});
    if (step == 4) introduce();
    if (is_flawed && !is_mended && (step == 23 || (step > 23 && random() % 4 == 0))) {
      fix = mend();
      is_mended = true;
    }
    commits.push_back(release({"v1." + std::to_string(step + 10) + ".0"}));
    if (is_mended || is_flawed) (is_mended ? mended : flawed).insert(commits.back());
  }
  ASSERT_TRUE(fix);
  const Json answer = as("json");
  const Json osv = as("osv");
  const Json cve = as("cve");
  const auto [by_schema, by_walk] = commits_in(osv);
  ASSERT_GT(answer["affected"].size(), 3);
  for (const std::string& tag : lines_of({"tag"})) {
    const bool is_affected = std::ranges::count(answer["affected"], Json(tag)) > 0;
    const bool is_at_risk = is_affected || std::ranges::count(answer["unknown"], Json(tag)) > 0;
    const std::string commit = *lines_of({"rev-parse", tag}).begin();
    EXPECT_EQ(by_schema.contains(commit), is_at_risk) << tag;
    EXPECT_EQ(by_walk.contains(commit), is_at_risk) << tag;
    const auto by_descent = [&](const std::string& a, const std::string& b) { return descends(a, b); };
    const std::string status = status_in(cve[0], commit, by_descent);
    EXPECT_TRUE(status == "unknown" || (status == "affected") == is_at_risk) << tag;
    // These versions sort as text.
    EXPECT_EQ(status_in(cve[1], tag.substr(1), std::greater_equal<>()) == "affected", is_affected) << tag;
    bool is_inside = false;
    for (const Json& event : osv["affected"][0]["ranges"].back()["events"]) {
      if (tag.substr(1) >= event.front().get<std::string>()) is_inside = event.contains("introduced");
    }
    EXPECT_EQ(is_inside, is_at_risk) << tag;
  }
}

TEST_F(Records, AreLaterWhenWrittenAgain) {
  history({"v1.0", "+", "v1.1", "-"});
  const std::string first = as("osv")["modified"];
  cause = git::ObjectId::from_git(trim(repo.git({"rev-parse", "v1.0^"})));
  EXPECT_GT(as("osv")["modified"].get<std::string>(), first);
}

TEST_F(Records, TakeNothingOnTrustFromTheRankerOrAShallowClone) {
  history({"v0.9", "v1.0", "+", "v1.1", "-", "v1.2"});
  EXPECT_EQ(as("cve")[1]["defaultStatus"], "unaffected");
  const ProgramRun ranked = run({"affected", fix.hex(), "--format", "cve"});
  EXPECT_THAT(ranked.err, HasSubstr("estimate"));
  EXPECT_EQ(Json::parse(ranked.out)[0]["x_tracevic"]["source"], "ranker");

  const std::string clone = scratch.path() / "shallow";
  repo.git({"clone", "--quiet", "--depth=5", "file://" + repo.path().string(), clone});
  const Json shallow = as("cve", {"-C", clone});
  EXPECT_THAT(shallow[0]["x_tracevic"]["notes"].dump(), HasSubstr("shallow"));
  for (const Json& products : {shallow, Json::parse(ranked.out)}) {
    for (const Json& product : products) EXPECT_EQ(product["defaultStatus"], "unknown");
    EXPECT_EQ(products[1]["versions"].back().dump(),
              R"({"version":"1.2","versionType":"custom","lessThan":"*","status":"unaffected"})");
  }
}

TEST_F(Records, NeverCallAnUndecidedReleaseSafe) {
  history({"v1.0.0", "+", "v1.1.0"});
  repo.commit("Fix an overflow", {{path, packet_code("room_for(input)")}});
  const git::ObjectId rewritten = repo.head();
  repo.branch("next", cause);
  repair();
  release({"v2.0.0"});
  repo.branch("main", rewritten);
  repo.commit("Backport\n\n(cherry picked from commit " + fix.hex() + ")",
              {{path, packet_code("room_for(input, LIMIT)")}});
  release({"v1.2.0"});
  const Json answer = as("json");
  EXPECT_EQ(answer["unknown"], Json::array({"v1.2.0"}));
  EXPECT_EQ(answer["releases"]["ranges"][0]["first_fixed"], Json());
  EXPECT_THAT(affected(), AllOf(HasSubstr("1.1.0, and perhaps later ones"), HasSubstr("may be affected\n  1.2.0\n")));

  const Json osv = as("osv");
  EXPECT_EQ(osv["affected"][0]["ranges"].back()["events"].dump(), R"([{"introduced":"1.1.0"},{"fixed":"2.0.0"}])");
  EXPECT_TRUE(commits_in(osv).second.contains(repo.head().hex()));
  EXPECT_THAT(osv["details"].get<std::string>(), HasSubstr("1.2.0"));
  const Json cve = as("cve-record");
  expect_valid(cve);
  const Json& products = cve["containers"]["cna"]["affected"];
  EXPECT_EQ(status_in(products[1], "1.1.0", std::greater_equal<>()), "affected");
  EXPECT_EQ(status_in(products[1], "1.2.0", std::greater_equal<>()), "unknown");
  EXPECT_EQ(status_in(products[0], repo.head().hex(), [&](auto& a, auto& b) { return descends(a, b); }), "unknown");
  repo.git({"tag", "-d", "v1.1.0"});
  EXPECT_THAT(affected(), Not(HasSubstr("No release was affected")));
}

TEST_F(Records, AnUpdateOfOsvKeepsAllButTheRanges) {
  history({"v1.0.0", "+", "v1.1.0", "-", "v1.1.1"});
  repo.git({"remote", "add", "origin", url});
  const Json old = Json::parse(R"({"id": "PYSEC-2024-1", "modified": "2024-01-01T00:00:00Z", "details": "Café",
    "affected": [{"package": {"ecosystem": "PyPI", "name": "reader"}, "ecosystem_specific": {"imports": ["a"]},
                  "ranges": [{"type": "ECOSYSTEM", "events": [{"introduced": "0"}, {"fixed": "1.1.1"}]}], "versions": ["1.0.0", "1.1.0"]},
                 {"ranges": [{"type": "GIT", "repo": "https://example.org/fork", "events": [{"introduced": "0"}]}]}]})");
  Json updated;
  EXPECT_THAT(update(old, updated).out, AllOf(HasSubstr("- PyPI:reader: ECOSYSTEM, introduced 0, fixed 1.1.1\n"),
                                              HasSubstr("+ PyPI:reader: ECOSYSTEM, introduced 1.1.0, fixed 1.1.1\n"),
                                              HasSubstr("- PyPI:reader: version 1.0.0\n")));
  expect_valid(updated);
  EXPECT_EQ(updated["details"], old["details"]);
  EXPECT_EQ(updated["affected"][0]["ecosystem_specific"], old["affected"][0]["ecosystem_specific"]);
  EXPECT_EQ(updated["affected"][1], old["affected"][1]);
  EXPECT_GT(updated["modified"], old["modified"]);
  Json again;
  EXPECT_THAT(update(updated, again).out, HasSubstr("as they were"));
  EXPECT_EQ(again, updated);
}

TEST_F(Records, AnUpdateOfCveKeepsAllButTheRanges) {
  history({"v1.0.0", "+", "v1.1.0", "-", "v1.1.1"});
  Json old = as("cve-record", {"--description", "Mine"});
  old["containers"]["cna"]["affected"] = Json::parse(R"([
    {"vendor": "Maker", "product": "Reader", "platforms": ["Linux"], "versions": [{"version": "1.0.0", "status": "affected"}]}])");
  Json updated, again;
  EXPECT_THAT(update(old, updated).out, HasSubstr("- Reader: version 1.0.0, status affected\n"));
  expect_valid(updated);
  update(updated, again);
  EXPECT_EQ(again, updated);
  Json& products = updated["containers"]["cna"]["affected"];
  EXPECT_EQ(products[0]["platforms"][0], "Linux");
  EXPECT_EQ(products[0]["versions"][0]["version"], "1.1.0");
  EXPECT_EQ(products[1]["vendor"], "Maker");
  products = old["containers"]["cna"]["affected"];
  EXPECT_EQ(updated, old);
}

TEST_F(Records, AnUpdateNamesAMemberOfTheWrongTypeAndLeavesTheFile) {
  history({"v1.0.0", "+", "v1.1.0", "-", "v1.1.1"});
  const std::string osv = R"({"id": "X-1", "modified": "2024-01-01T00:00:00Z", )";
  for (const auto& [text, rule] : {std::pair(osv + R"("database_specific": "x"})", "`database_specific` must be"),
                                   {osv + R"("affected": ["x"]})", "`affected` must be"},
                                   {osv + R"("affected": [{"ranges": [3]}]})", "`ranges` must be"},
                                   {osv + R"("affected": [{"versions": "1.0"}]})", "`versions` must be"},
                                   {R"({"cveMetadata": {}, "containers": {"cna": 3}})", "`cna` must be"}}) {
    const std::string file = scratch.path() / "old.json";
    write_file(file, text);
    const ProgramRun result = run_tracevic({"affected", fix.hex(), "-C", repo.path(), "--update", file});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr(rule));
    EXPECT_EQ(read_file(file), text);
  }
}

TEST_F(Records, EveryCommandOfTheGuideWorks) {
  const std::string guide = read_file(TRACEVIC_SOURCE_DIR "/docs/advisory.md");
  std::string script = "cd $SCRATCH; ln -s '" TRACEVIC_SOURCE_DIR "/scripts' scripts\n";
  bool is_code = false;
  for (const std::string_view line : split(guide, '\n')) {
    if (line.starts_with("```")) {
      is_code = line == "```sh";
    } else if (is_code) {
      script.append(line).append("\n");
    }
  }
  const ProgramRun result = shell(script);
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out,
              AllOf(HasSubstr("2.0 to 2.1, fixed in 2.2"), HasSubstr("is valid"), HasSubstr("ok -- validation done")));
  const Json cve = Json::parse(read_file(scratch.path() / "cve.json"));
  expect_valid(cve);
  EXPECT_EQ(cve["containers"]["cna"]["affected"][0]["x_tracevic"]["gaps"], Json::array());
  EXPECT_EQ(Json::parse(read_file(scratch.path() / "osv.json"))["affected"][0]["versions"].size(), 6);
}

}  // namespace
}  // namespace tracevic::cli
