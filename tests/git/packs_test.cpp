// Real git is the oracle for what is read without it.

#include "git/packs.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/text.h"
#include "git/commit_table.h"
#include "git/recent_objects.h"
#include "git/repository.h"
#include "support/scripted_repository.h"

namespace tracevic::git {
namespace {

namespace fs = std::filesystem;

void write_revisions(ScriptedRepository& script) {
  std::string text;
  for (int line = 0; line < 9000; ++line) text += fmt::format("call_{}();\n", line);
  for (int revision = 1; revision <= 8; ++revision) {
    text = replaced(text, fmt::format("call_{}(", revision * 111), "edited(");
    script.commit("Edit", {{"src/a.c", text}, {fmt::format("src/empty{}", revision), ""}});
  }
}

std::vector<ObjectId> all_objects(const ScriptedRepository& script) {
  std::vector<ObjectId> ids;
  const std::string listing = script.git({"rev-list", "--objects", "--no-object-names", "--all"});
  for (const std::string_view line : split(listing, '\n')) ids.push_back(ObjectId::from_git(line));
  return ids;
}

void expect_all_read(const ScriptedRepository& script, const fs::path& objects) {
  const Packs packs(objects);
  for (const ObjectId& id : all_objects(script)) {
    const PackedObjectPtr object = packs.read(id);
    ASSERT_NE(object, nullptr) << id.hex();
    const std::string shown = script.git({"cat-file", "--batch=%(objecttype)"}, id.hex() + '\n');
    EXPECT_EQ(object->is_commit, shown.starts_with("commit"));
    EXPECT_TRUE(shown.substr(shown.find('\n') + 1) == object->content + '\n') << id.hex();
  }
  EXPECT_EQ(packs.read(ObjectId::from_git(std::string(40, '1'))), nullptr);
}

fs::path only_file(const ScriptedRepository& script, std::string_view extension) {
  for (const fs::directory_entry& file : fs::directory_iterator(script.path() / ".git/objects/pack")) {
    if (file.path().extension() == extension) return file.path();
  }
  return {};
}

TEST(Packs, ReadEveryFormOfPack) {
  for (const char* format : {"--object-format=sha1", "--object-format=sha256"}) {
    ScriptedRepository script({format});
    write_revisions(script);
    const fs::path objects = script.path() / ".git/objects";
    expect_all_read(script, objects);
    for (const char* setting : {"repack.useDeltaBaseOffset=false", "pack.compression=0", "pack.depth=50"}) {
      script.git({"-c", setting, "repack", "--quiet", "-adF"});
      expect_all_read(script, objects);
    }
    // This lists the offsets from 300 on as it would those past 2 GiB.
    fs::remove(only_file(script, ".idx"));
    script.git({"index-pack", "--index-version=2,300", only_file(script, ".pack")});
    const TemporaryFolder borrower;
    create_directory(borrower.path() / "info");
    write_file(borrower.path() / "info/alternates",
               "# A comment.\n" + relative(objects, borrower.path()).string() + '\n');
    expect_all_read(script, borrower.path());
  }
}

TEST(Packs, LeaveDamageToGit) {
  ScriptedRepository script;
  write_revisions(script);
  script.git({"repack", "--quiet", "-adF"});
  const std::vector<ObjectId> ids = all_objects(script);
  const Packs sound(script.path() / ".git/objects");
  const std::string table = read_file(only_file(script, ".idx"));
  const std::string data = read_file(only_file(script, ".pack"));
  const auto count_unread = [&](const std::string& own_table, const std::string& own_data) {
    const TemporaryFolder objects;
    create_directory(objects.path() / "pack");
    write_file(objects.path() / "pack/a.idx", own_table);
    write_file(objects.path() / "pack/a.pack", own_data);
    return std::ranges::count_if(ids, [&, packs = std::make_shared<Packs>(objects.path())](const ObjectId& id) {
      const PackedObjectPtr object = packs->read(id);
      EXPECT_TRUE(!object || object->content == sound.read(id)->content);
      return !object;
    });
  };
  EXPECT_EQ(count_unread(table, data), 0);
  for (size_t part = 0; part < 40; ++part) {
    EXPECT_GT(count_unread(table.substr(0, table.size() * part / 42), data), 0);
    EXPECT_GT(count_unread(table, data.substr(0, data.size() * part / 42)), 0);
    EXPECT_GT(count_unread(table, std::string(data).replace(data.size() * part / 42, 30, 30, '\xe7')), 0);
  }
}

TEST(Packs, RecentObjectsAreRightOrForgotten) {
  RecentObjects recent;
  const auto content_of = [](uint64_t key) { return std::string(90'000 + 1000 * (key % 7), static_cast<char>(key)); };
  for (uint64_t key = 1; key <= 500; ++key) recent.add(key, {false, content_of(key)});
  EXPECT_FALSE(recent.find(1));
  EXPECT_TRUE(recent.find(450));
  for (uint64_t key = 0; key <= 500; ++key)
    EXPECT_TRUE(!recent.find(key) || recent.find(key)->content == content_of(key));
}

TEST(CommitTable, AgreesWithTheCommits) {
  for (const char* form : {"--no-split", "--split=no-merge"}) {
    ScriptedRepository script;
    std::vector<ObjectId> commits{script.commit("Root", {{"a.c", ""}})};
    for (const char* branch : {"one", "two", "three"}) {
      script.branch(branch, commits.front());
      commits.push_back(script.commit(branch, {{"a.c", branch}}));
    }
    const auto write = [&] {
      std::vector<std::string> arguments{"commit-graph", "write", "--reachable", form};
      if (arguments.back() == "--no-split") arguments.pop_back();
      script.git(arguments);
    };
    write();
    commits.push_back(script.merge("Octopus", {commits[1], commits[2]}, {}));
    commits.push_back(script.merge("Merge", {commits[1]}, {}));
    write();
    const ObjectId unlisted = script.commit("Later", {{"b.c", ""}});

    const CommitTable table(script.path() / ".git/objects");
    Repository repository(script.path());
    for (const CommitPtr& commit : repository.commits(commits))
      EXPECT_THAT(table.find(commit->id),
                  testing::Optional(testing::FieldsAre(commit->tree, commit->parents, commit->commit_time)));
    EXPECT_FALSE(table.find(unlisted));
  }
}

TEST(Packs, ChangesAreThoseThatGitLists) {
  ScriptedRepository script;
  const ObjectId first =
      script.commit("First", {{"a", "1"}, {"a.c", "1"}, {"b/c", "1"}, {"link", "1"}, {"run", "1"}, {"z", "1"}});
  const ObjectId blob = Repository(script.path()).file(first, "a");
  script.git({"read-tree", "--empty"});
  script.git({"update-index", "--index-info"},
             fmt::format("100644 {0}\ta/x\n100644 {0}\ta.c\n100644 {0}\tb\n120000 {0}\tlink\n160000 {1}\tmodule\n"
                         "100755 {0}\trun\n100644 {0}\tz\n",
                         blob.hex(), first.hex()));
  const std::string tree(trim(script.git({"write-tree"})));
  const ObjectId loose = ObjectId::from_git(trim(script.git({"commit-tree", "-m", "Second", tree})));
  EXPECT_THAT(Repository(script.path()).changes(loose, first),
              testing::ElementsAre(Change{"a", blob, {}}, Change{"a/x", {}, blob}, Change{"b", {}, blob},
                                   Change{"b/c", blob, {}}, Change{"link", blob, {}}, Change{"run", blob, blob, true}));
}

}  // namespace
}  // namespace tracevic::git
