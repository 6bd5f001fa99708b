#include "change/message.h"

#include <gmock/gmock.h>

#include "change/causes.h"
#include "support/scripted_repository.h"

namespace tracevic::change {
namespace {

using testing::ElementsAre;

TEST(Blind, DropsWhatNamesACommit) {
  const std::vector<std::pair<std::string, std::string>> table{
      {"net: fix a leak\n\nWhy.\n\nFixes: 123456789abc (\"net: add a\n thing\")\nSigned-off-by: A\n",
       "net: fix a leak\nWhy.\n"},
      {"Fix\n\nfixes 123456789abc net: add a thing\n", "Fix\n"},
      {"Fix\n\nSince commit 123456789abc (\"net: add\nf() to g\") it leaks.\n", "Fix\nSince commit  it leaks.\n"},
      {"Fix\n\nBroken by 1234567 net: add a thing\nAnd more.\n", "Fix\nBroken by \nAnd more.\n"},
      {"Revert \"net: add \"x y\" support\"\n\nThis reverts commit 123456789abc.\n", "Revert \nThis reverts commit \n"},
      {"Fix\n\nThe commit \"net: add a thing\" broke \"flag\".\n", "Fix\nThe commit  broke \"flag\".\n"},
      {"Fix\n\nSee https://example.org/commit/abc now.\n", "Fix\nSee  now.\n"},
      {"e-mail: fix the parser\n", "e-mail: fix the parser\n"},
  };
  for (const auto& [message, kept] : table) EXPECT_EQ(blind(message), kept);
}

TEST(Declared, ResolvesWhatItCanAndSkipsTheRest) {
  ScriptedRepository script;
  const git::ObjectId first = script.commit("One", {{"a", "1"}});
  const git::ObjectId second = script.commit("Two", {{"a", "2"}});
  git::Repository repository(script.path());
  const std::string message = "Fix\n\nThis was introduced in\n" + second.hex() +
                              ".\n\nFixes: #1234\nFixes: 0123456789ab\nFixes: " + first.hex().substr(0, 7) +
                              " (\"Undo " + second.hex() + "\")\nFixes: " + first.hex() + "\n";
  EXPECT_THAT(declared_commits(repository, message, Declarations::kTrailers), ElementsAre(first));
  EXPECT_THAT(declared_commits(repository, message, Declarations::kAll), ElementsAre(second, first));
}

TEST(Trailers, StartWithAnId) {
  const std::vector<std::pair<std::string, std::vector<Trailer>>> table{
      {"Fixes: 54A4F0239F (\"net: add f()\r\n to abcdef123\")\r\n", {{"54A4F0239F", "net: add f() to abcdef123"}}},
      {"fixes: commit abcdef1, abcdef2 (b, 2024-01-31) and abcdef3", {{"abcdef1"}, {"abcdef2", "b"}, {"abcdef3"}}},
      {"Fixes: https://example.org/p/commit/abcdef1", {{"abcdef1"}}},
      {"Fixes: crash found by fuzzing at abcdef1\nFixes: overflow: 5765789 * 4096\nFixes: #1234567", {}},
  };
  for (const auto& [message, trailers] : table) EXPECT_EQ(trailers_in(message), trailers) << message;
}

TEST(Declared, TakesNoMentionForATrailer) {
  ScriptedRepository script;
  const git::ObjectId id = script.commit("One", {{"a", "1"}});
  git::Repository repository(script.path());
  for (const char* start : {"Fixes: crash found by fuzzing at ", "Fixes: overflow: "})
    EXPECT_THAT(declared_commits(repository, start + id.hex(), Declarations::kAll), ElementsAre());
}

TEST(Causes, AreWhatASentenceBlames) {
  using enum Cause::Kind;
  const std::vector<std::pair<std::string, std::vector<Cause>>> table{
      {"Fix bug in abcdef1 (#60)", {{kCommit, "abcdef1"}}},
      {"Fix\n\nRegression from:\n- https://example.org/o/p/commit/abcdef12#r4", {{kCommit, "abcdef12"}}},
      {"This was introduced by commit abcdef1 and abcdef2.", {{kCommit, "abcdef1"}, {kCommit, "abcdef2"}}},
      {"Commit abcdef1 introduced a regression.", {{kCommit, "abcdef1"}}},
      {"The leak was caused by change I0123abcd.", {{kChangeId, "0123abcd"}}},
      {"Broken since PR 12. It is a regression in #13.", {{kPullRequest, "12"}, {kPullRequest, "13"}}},
      {"Use the API introduced in abcdef1. See abcdef2. Fixes #12. Found a bug\n\nIn abcdef3 it works.", {}},
  };
  for (const auto& [message, causes] : table) EXPECT_EQ(causes_in(message), causes) << message;
}

TEST(Words, SplitIdentifiersAndDropEndings) {
  EXPECT_EQ(words_of("readPackets parse_header"), words_of("reading packet, parsed headers"));
}

}  // namespace
}  // namespace tracevic::change
