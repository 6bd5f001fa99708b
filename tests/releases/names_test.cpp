// Versions, message markers and remote addresses.

#include <gmock/gmock.h>

#include "change/markers.h"
#include "releases/remote.h"
#include "releases/tags.h"

namespace tracevic::releases {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(Version, OrdersStagesAndNumbers) {
  const std::vector<const char*> rising{"v1.2-dev",
                                        "v1.2alpha2",
                                        "v1.2b1",
                                        "v1.2-pre1",
                                        "v1.2RC2",
                                        "v1.2-rc10",
                                        "v1.2",
                                        "v1.2a",
                                        "v1.2z",
                                        "v1.2za",
                                        "v1_2_1",
                                        "v1.10",
                                        "v99999999999999999999999"};
  for (size_t i = 1; i < rising.size(); ++i) {
    EXPECT_TRUE(Version(rising[i - 1]) < Version(rising[i])) << rising[i];
    EXPECT_FALSE(Version(rising[i]) < Version(rising[i - 1])) << rising[i];
  }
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
      {"secret@example.org:a/b.git", "ssh://example.org/a/b.git"},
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
