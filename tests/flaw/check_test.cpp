// Whole trees: folders and archives.

#include "flaw/check.h"

#include "base/error.h"
#include "base/file.h"
#include "flaw/sample.h"
#include "flaw/tree.h"
#include "support/program.h"

namespace tracevic::flaw {
namespace {

namespace fs = std::filesystem;
using enum State;
using testing::ElementsAre;
using testing::HasSubstr;

class Trees : public Sample {
 protected:
  void put(const std::string& name, const std::string& text) const {
    fs::create_directories((tree / name).parent_path());
    write_file(tree / name, text);
  }

  TreeReport check(const fs::path& root) {
    TreeReport report = check_tree({&flaw, 1}, root).at(0);
    drop_twins(session.open(repo.path())->repository(), flaw, report);
    return report;
  }

  fs::path pack(const std::string& name) const {
    fs::path archive = folder.path() / name;
    const std::string format = name.ends_with(".zip") ? "--format=zip" : "--format=gnutar";
    const std::string mode = name.ends_with(".gz")    ? "cz"
                             : name.ends_with(".xz")  ? "cJ"
                             : name.ends_with(".bz2") ? "cj"
                                                      : "c";
    EXPECT_EQ(
        run_program({"cmake", "-E", "chdir", tree, "cmake", "-E", "tar", mode + "f", archive, format, "."}).status, 0);
    return archive;
  }

  TemporaryFolder folder;
  fs::path tree = folder.path() / "tree";
};

TEST_F(Trees, EveryCopyIsFoundAndTheWorstDecides) {
  fix(kPacket, kFixedPacket);
  put("third_party/net/packet.c", kFixedPacket);
  put("docs/packet.md", kPacket);
  put("patches/packet.patch", kPacket);
  EXPECT_EQ(check(tree).state(), kFixed);
  put("single/all.h",
      "int unrelated(void) { return 1; }\n" + everywhere(kPacket, "\\b(read_packet|report|session)\\b", "x_$1"));
  const TreeReport report = check(tree);
  EXPECT_EQ(report.state(), kVulnerable);
  EXPECT_THAT(report.copies, ElementsAre(testing::Field(&Copy::path, "single/all.h"),
                                         testing::Field(&Copy::path, "third_party/net/packet.c")));
  EXPECT_EQ(report.copies[0].finding.line, 17);
}

TEST_F(Trees, ATwinThatTheFixLeftAloneUpstreamIsNoCopy) {
  const std::string twin = replaced(kPacket, "read_packet", "read_trusted");
  repo.commit("Add a twin", {{"src/trusted.c", twin}, {"tools/packet.c", kPacket}});
  fix(kPacket, kFixedPacket);
  put("vendor/src/packet.c", kFixedPacket);
  put("vendor/src/trusted.c", twin);
  put("vendor/tools/packet.c", kPacket);
  EXPECT_EQ(check(tree).state(), kFixed);
}

TEST_F(Trees, ArchivesGiveTheFoldersAnswer) {
  fix(kPacket, kFixedPacket);
  put("lib/caf\xc3\xa9/packet.c", kPacket);
  for (const char* name : {"a.tar", "a.tar.gz", "a.tar.bz2", "a.tar.xz", "a.zip"})
    EXPECT_EQ(check(pack(name)).state(), kVulnerable) << name;
}

TEST_F(Trees, ADamagedArchiveIsAnErrorAndNoAllClear) {
  fix(kPacket, kFixedPacket);
  put("packet.c", kPacket);
  for (const auto& [name, kept] : {std::pair("a.tar", 800), {"a.tar.gz", 200}, {"a.zip", 200}, {"b.tar", 0}}) {
    const fs::path archive = pack(name);
    fs::resize_file(archive, kept);
    EXPECT_THROW(check(archive), Error) << name;
  }
  EXPECT_THROW(check(tree / "packet.c"), Error);
  EXPECT_THROW(check(tree / "nothing"), Error);
}

TEST_F(Trees, NoLinkIsFollowed) {
  fix(kPacket, kFixedPacket);
  put("../outside/packet.c", kPacket);
  put("main.c", "int main(void) { return 0; }\n");
  fs::create_directory_symlink("../outside", tree / "linked");
  fs::create_symlink("../outside/packet.c", tree / "packet.c");
  for (const fs::path& root : {tree, pack("a.tar")}) {
    const TreeReport report = check(root);
    EXPECT_THAT(report.copies, testing::IsEmpty());
    EXPECT_THAT(report.notes, ElementsAre(HasSubstr("symbolic links were not followed: 2")));
  }
}

TEST_F(Trees, AFileThatCannotBeReadIsNoAllClear) {
  fix(kPacket, kFixedPacket);
  put("packet.c", kFixedPacket);
  put("huge.c", "");
  fs::resize_file(tree / "huge.c", kLargestTreeFile + 1);
  EXPECT_EQ(check(tree).state(), kUnknown);
  fs::remove(tree / "huge.c");
  put("wide/packet.c", everywhere(kPacket, "[^]", "$&_").replace(1, 1, 1, '\0'));
  EXPECT_EQ(check(tree).state(), kUnknown);
}

TEST_F(Trees, RepairsPastTheMostSitesAreNotTakenForFixed) {
  const auto functions = [](int repaired) {
    std::string text;
    for (int i = 0; i < 70; ++i) {
      const std::string number = std::to_string(i);
      text.append("int get").append(number).append("(int slot)\n{\n  return table").append(number);
      text.append(i < repaired ? "[slot & MASK];\n}\n" : "[slot];\n}\n");
    }
    return text;
  };
  fix(functions(0), functions(70));
  put("renamed.c", functions(69));
  EXPECT_EQ(check(tree).state(), kUnknown);
}

TEST_F(Trees, AFixThatChangesNoCodeClearsNothing) {
  repo.commit("Write", {{path, kPacket}});
  fix({{"src/new.c", "int fresh;\n"}});
  put("packet.c", kPacket);
  EXPECT_EQ(check(tree).state(), kUnknown);
}

}  // namespace
}  // namespace tracevic::flaw
