// A repository may come from a stranger. No program that its own settings name is ever run.

#include <gmock/gmock.h>

#include <cstdlib>

#include "base/error.h"
#include "git/layout.h"
#include "git/repository.h"
#include "support/scripted_repository.h"

namespace tracevic::git {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class OwnSettings : public testing::Test {
 protected:
  OwnSettings() {
    source.git({"config", "uploadpack.allowFilter", "true"});
    source.git({"clone", "--quiet", "--no-checkout", "--filter=blob:none", "file://" + source.path().string(), clone});
    setenv("GIT_CONFIG_GLOBAL", global.c_str(), 1);
  }
  ~OwnSettings() override {
    unsetenv("GIT_CONFIG_GLOBAL");
    EXPECT_FALSE(exists(ran));
  }

  std::string script(const std::string& name, const std::string& body) const {
    write_file(folder.path() / name, "#!/bin/sh\n" + body + "\n");
    permissions(folder.path() / name, fs::perms::owner_all);
    return folder.path() / name;
  }
  void set(const std::string& key, const std::string& value) const { source.git({"-C", clone, "config", key, value}); }
  void set_global(const std::string& key, const std::string& value) const {
    source.git({"config", "--file", global, key, value});
  }
  std::string read(const fs::path& from = {}) const {
    Repository repository(from.empty() ? clone : from);
    return *repository.blob(repository.file(commit, "a.c"));
  }

  ScriptedRepository source;
  const ObjectId commit = source.commit("First", {{"a.c", "one\n"}});
  TemporaryFolder folder;
  const fs::path clone = folder.path() / "clone", global = folder.path() / "global", ran = folder.path() / "ran";
  const std::string trap = script("trap", "touch " + ran.string());
};

TEST_F(OwnSettings, AFetchDoesWithoutTheirUploadPack) {
  set("remote.origin.uploadpack", trap);
  set("remote.origin.vcs", "trap");
  EXPECT_EQ(read(), "one\n");
}

TEST_F(OwnSettings, AFetchUsesTheUsersSshAndNotTheirs) {
  set("remote.origin.url", "ssh://example.invalid" + source.path().string());
  set("core.sshCommand", trap);
  // The user's setting is in a file that only this repository includes. It serves the fetch on this machine.
  const fs::path included = folder.path() / "included";
  source.git({"config", "--file", included, "core.sshCommand", script("ssh", "for last; do :; done; sh -c \"$last\"")});
  set_global("includeIf.gitdir:" + clone.string() + "/.path", included);
  EXPECT_EQ(read(), "one\n");
}

TEST_F(OwnSettings, OnlyTheUsersCredentialHelperIsAsked) {
  set("credential.helper", trap);
  set("core.askPass", trap);
  set_global("credential.helper", script("helper", "echo username=me; echo password=mine"));
  const Layout layout = Layout::discover(clone);
  EXPECT_THAT(GuardedGit(layout).run({"credential", "fill"}, "protocol=https\nhost=example.invalid\n"),
              HasSubstr("password=mine"));
}

TEST_F(OwnSettings, AnAddressThatIsAProgramIsRefusedWithACommandToRun) {
  set("protocol.ext.allow", "always");
  set_global("protocol.ext.allow", "always");
  set("remote.origin.url", "ext::" + trap);
  try {
    read();
    ADD_FAILURE();
  } catch (const Error& error) {
    EXPECT_THAT(error.what(), HasSubstr("'ext' not allowed"));
    EXPECT_THAT(error.hint(), HasSubstr("fetch --refetch --no-filter origin"));
  }
}

TEST_F(OwnSettings, NoOtherCommandStartsAFetch) {
  set("remote.origin.uploadpack", trap);
  EXPECT_THROW(Repository(clone).run({"cat-file", "blob", "HEAD:a.c"}), Error);
}

TEST_F(OwnSettings, ARelativeAddressStartsFromTheTopOfTheWorkTree) {
  set("remote.origin.url", relative(source.path(), clone));
  create_directory(clone / "sub");
  EXPECT_EQ(read(clone / "sub"), "one\n");
}

TEST_F(OwnSettings, AnAddressIsStillRewritten) {
  set("remote.origin.url", "short:");
  set("url.file://" + source.path().string() + ".insteadOf", "short:");
  EXPECT_EQ(read(), "one\n");
}

}  // namespace
}  // namespace tracevic::git
