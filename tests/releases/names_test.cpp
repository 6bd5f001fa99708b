// Versions, message markers and remote addresses.

#include <gmock/gmock.h>

#include "change/markers.h"
#include "releases/remote.h"
#include "releases/version.h"

namespace tracevic::releases {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

void expect_rising(Scheme scheme, const std::vector<const char*>& tags) {
  for (size_t i = 1; i < tags.size(); ++i) {
    EXPECT_TRUE(Version(tags[i - 1], scheme) < Version(tags[i], scheme)) << tags[i];
    EXPECT_TRUE(Version(tags[i], scheme).is_release()) << tags[i];
  }
}

TEST(Version, OrdersByEachSchemesRules) {
  expect_rising(Scheme::kPlain, {"v1.2-dev", "v1.2alpha2", "v1.2b1", "v1.2-pre1", "v1.2RC2", "v1.2-rc10", "v1.2",
                                 "v1.2a-beta1", "v1.2a", "v1.2z", "v1.2za", "v1_2_1", "v1.2.1p1", "v1.2.1p10", "v1.10",
                                 "1.10-1", "2021.01.07", "2021-02-01", "v99999999999999999999999"});
  expect_rising(Scheme::kMaven, {"2.0.9.RELEASE", "2.1.0.Alpha1", "2.1.0.Beta1", "2.1.0.M1", "2.1.0-M2", "2.1.0.CR1",
                                 "2.1.0.RC2", "2.1.0.Final", "2.1.0.SP1", "2.1.1"});
  expect_rising(Scheme::kPython,
                {"1.0.dev1", "1.0a", "1.0a1.dev1", "1.0a1", "1.0b2", "1.0rc1", "1.0", "1.0.post1", "1.0.1"});
  expect_rising(Scheme::kSemver, {"1.0.0-0", "1.0.0-alpha", "1.0.0-alpha.1", "1.0.0-beta.2", "1.0.0-beta.11",
                                  "1.0.0-dev.1", "1.0.0-rc10", "1.0.0-rc2", "1.0.0", "v1.1"});
  EXPECT_TRUE(Version("v2.1.0.RELEASE") == Version("2.1"));
}

TEST(Version, TellsThePrefixFromTheVersion) {
  const std::vector<std::array<const char*, 3>> table{
      {"OpenSSL_1_0_1f", "openssl", "1.0.1f"},   {"c-ares-1_17_0", "cares", "1.17.0"},
      {"VER-2-1-1-RC1", "", "2.1.1-RC1"},        {"pcre2-10.42", "pcre2", "10.42"},
      {"LIBXML2_2_4_21", "libxml2", "2.4.21"},   {"FILE5_45", "file", "5.45"},
      {"@scope/pkg@1.4.1", "scopepkg", "1.4.1"}, {"rel/2.15.0", "", "2.15.0"},
      {"release-2024-01-31", "", "2024-01-31"}};
  for (const auto& [tag, prefix, text] : table) {
    EXPECT_EQ(Version(tag).prefix(), prefix);
    EXPECT_EQ(Version(tag).text(), text);
  }
  for (const char* tag :
       {"OpenSSL_1_0_1-pre-auto-reformat", "3.0.x", "help", "frr-10.0-dev", "rc-8_22_0-1", "1.0-SNAPSHOT", "php4", ""})
    EXPECT_FALSE(Version(tag).is_release()) << tag;
}

TEST(Markers, ReadsEachForm) {
  for (const char* body :
       {"Text.\n(cherry picked from commit abcdef12)", "(backported from commit abcdef12 linux-next)",
        "commit abcdef12 upstream.\n\nText.", "[ Upstream commit ABCDEF12 ]", "[upstream commit abcdef12]",
        "Commit abcdef12 Upstream", "Text.\nmaster commit: abcdef12\nmaster date: 2020-01-01",
        "Upstream commit: abcdef12", "(cherry-picked from commit abcdef12)"})
    EXPECT_THAT(change::Markers(std::string("Subject\n\n") + body).copies, ElementsAre("abcdef12")) << body;
  EXPECT_THAT(change::Markers("Revert\n\nThis reverts commit\nabcdef12.").reverts, ElementsAre("abcdef12"));
}

TEST(Markers, IgnoresMereMentions) {
  for (const char* body :
       {"Text.\n\ncommit abcdef12 upstream.", "commit abcdef12 broke this.", "Upstream commit abcdef12 broke this.",
        "(cherry picked from commit abc)", "(cherry picked from commit abcdef12z)", ""})
    EXPECT_THAT(change::Markers(std::string("Subject\n\n") + body).copies, IsEmpty()) << body;
}

TEST(PublicUrl, DropsWhateverMayBeSecret) {
  const std::vector<std::pair<const char*, const char*>> table{
      {"https://example.org/a/b.git", "https://example.org/a/b.git"},
      {"https://user:secret@example.org:8443/a/b", "https://example.org:8443/a/b"},
      {"https://user:se@cret@example.org/a b", "https://example.org/a%20b"},
      {"https://example.org/a/b?token=secret#secret", "https://example.org/a/b"},
      {"secret@example.org:a/b.git", "https://example.org/a/b.git"},
      {"ssh://git@example.org:2222/a/b", "https://example.org/a/b"},
      {"git@example.org-work:a/b", "https://example.org/a/b"},
      {"https://user:sec/ret@example.org/a", ""},
      {"https://example.org/a?user=x@secret", ""},
      {"helper::https://secret@example.org/a", ""},
      {"ext::run --token secret", ""},
      {"file:///home/secret/a", ""},
      {"/home/secret/a:b", ""},
      {"secret", ""}};
  for (const auto& [address, url] : table) EXPECT_EQ(public_url(address), url) << address;
}

}  // namespace
}  // namespace tracevic::releases
