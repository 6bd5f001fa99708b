#include "base/text.h"
#include "cli/clone_fixture.h"

namespace tracevic::cli {
namespace {

using testing::HasSubstr;

class PartialClones : public testing::Test, public CloneSource {
 protected:
  /// Each fetch leaves one pack.
  static size_t fetches(const fs::path& place) {
    const auto files = snapshot(place / "objects/pack");
    return std::ranges::count_if(files, [](const auto& file) { return file.first.ends_with(".pack"); }) - 1;
  }
  /// Counting an object once for each pack that has it, and counting it once.
  std::pair<size_t, size_t> objects(const fs::path& place) const {
    const std::string counts = git_in(place, {"count-objects", "-v"});
    return {std::stoul(counts.substr(counts.find("in-pack: ") + 9)),
            split(git_in(place, {"cat-file", "--batch-all-objects", "--batch-check"}), '\n').size()};
  }
  fs::path blobless() { return clone({"--bare", "--filter=blob:none"}); }
  void go_offline(const fs::path& place) const {
    git_in(place, {"config", "remote.origin.url", "file://" + (folder.path() / "gone").string()});
  }
};

TEST_F(PartialClones, FetchInBulkAndOnlyOnce) {
  for (int step = 4; step < 40; ++step)
    script.tag("v4." + std::to_string(step), script.commit("Trace", {{path, reader_code("length + 1", step)}}));
  script.commit("Fix it better", {{path, reader_code("length + 2", 39)}});
  for (const char* filter : {"--filter=blob:none", "--filter=tree:0", "--filter=tree:1"}) {
    const fs::path place = clone({"--bare", filter});
    const std::string full = answers(script.path());
    EXPECT_EQ(answers(place), full) << filter;
    EXPECT_LE(fetches(place), 6) << filter;
    const auto [stored, distinct] = objects(place);
    EXPECT_EQ(stored, distinct) << filter;

    go_offline(place);
    EXPECT_EQ(steady_answers(place), full) << filter;
  }
}

TEST_F(PartialClones, IndexingFetchesNothing) {
  const fs::path place = blobless();
  const Environment cached{{"TRACEVIC_CACHE_DIR", folder.path() / "cache"}};
  output_of({"index"}, cached, place);
  EXPECT_EQ(fetches(place), 0);
  EXPECT_EQ(answers(place, cached), answers(script.path()));
}

TEST_F(PartialClones, SayWhyTheyCannotFetch) {
  const fs::path place = blobless();
  expect_failure(run_tracevic({"find", "main"}, {{"GIT_NO_LAZY_FETCH", "1"}}, place), {"partial clone", "not allowed"});
  go_offline(place);
  for (const char* command : {"find", "affected"}) {
    expect_failure(run_tracevic({command, "main"}, {}, place),
                   {"partial clone", "'origin'", "does not appear to be a git repository", "hint: "});
  }
}

TEST_F(PartialClones, WithoutARemoteGoOnWithANote) {
  const fs::path place = blobless();
  git_in(place, {"config", "--remove-section", "remote.origin"});
  EXPECT_THAT(output_of({"find", "main"}, {}, place), HasSubstr("lacks its content"));
}

TEST_F(PartialClones, NeverFetchACommitThatAMessageNames) {
  script.branch("hidden", root);
  const git::ObjectId hidden = script.commit("Elsewhere", {{"other.c", "int other;\n"}});
  script.switch_to("main");
  script.commit("Fix more\n\nFixes: " + hidden.hex(), {{path, reader_code("length + 2", 3)}});
  const fs::path place = clone({"--bare", "--single-branch", "--filter=blob:none"});
  EXPECT_THAT(output_of({"find", "main", "--format", "json"}, {}, place), HasSubstr("\"declared\": []"));
}

TEST_F(PartialClones, GainOnlyPacksAndRunNoHookOrMaintenance) {
  const fs::path place = blobless();
  const fs::path ran = folder.path() / "ran";
  for (const char* hook : {"reference-transaction", "pre-auto-gc"})
    write_script(place / "hooks" / hook, "touch " + ran.string());
  for (const char* setting : {"gc.autoPackLimit", "fetch.writeCommitGraph", "fetch.prune", "fetch.pruneTags",
                              "maintenance.commit-graph.enabled"})
    git_in(place, {"config", setting, "1"});
  git_in(place, {"config", "gc.autoDetach", "false"});
  const auto before = snapshot(place);
  answers(place);
  auto after = snapshot(place);
  EXPECT_GT(std::erase_if(after,
                          [&](const auto& file) {
                            return file.first.starts_with("objects/pack/pack-") && !before.contains(file.first);
                          }),
            0);
  EXPECT_EQ(after, before);
  EXPECT_FALSE(exists(ran));
}

}  // namespace
}  // namespace tracevic::cli
