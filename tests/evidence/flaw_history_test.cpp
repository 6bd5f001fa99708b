#include <random>

#include "support/history_fixture.h"

namespace tracevic::evidence {
namespace {

class FlawHistories : public HistoryFixture {
 protected:
  const FlawHistory& read(const git::ObjectId& fix) {
    history_ = session_.open(script.path());
    evidence_.emplace(*history_, session_.parses(), change::fix_of(*history_, std::vector{fix}), Evidence::Options());
    return evidence_->flaw.at(0);
  }
  static const FlawHistory::Entry& entry(const FlawHistory& past, const git::ObjectId& commit) {
    return past.entries.at(past.made_by(commit));
  }

  const std::string kCheck = "\tif (length > available - HEADER_SIZE)\n\t\treturn -EINVAL;\n";

 private:
  history::Session session_;
  std::shared_ptr<history::History> history_;
  std::optional<Evidence> evidence_;
};

TEST_F(FlawHistories, TheStateTurnsWhereTheCheckWasRemoved) {
  const git::ObjectId root = start();
  const git::ObjectId elsewhere = bystander();
  const git::ObjectId inducing = edit(kCheck, "");
  const git::ObjectId later = edit("-EBADF", "-ENOTCONN");
  const FlawHistory& past = read(edit("\tpayload = malloc", kCheck + "\tpayload = malloc"));
  EXPECT_EQ(past.made_by(elsewhere), -1);
  EXPECT_EQ(entry(past, root).state, flaw::State::kFixed);
  EXPECT_TRUE(past.turns_vulnerable(past.made_by(inducing)));
  EXPECT_FALSE(past.turns_vulnerable(past.made_by(later)));
  EXPECT_GT(entry(past, inducing).effect.lowered.of(Part::kRepair), 0.8);
  EXPECT_TRUE(past.is_complete());
}

TEST_F(FlawHistories, ARenamingRaisesNothing) {
  start();
  const git::ObjectId inducing = edit("malloc(length + 1)", "malloc(length)");
  const git::ObjectId renaming = rename("length", "size");
  const FlawHistory& past = read(edit("malloc(size)", "malloc(size + 1)"));
  const Effect& effect = entry(past, renaming).effect;
  EXPECT_FALSE(effect.changes_meaning());
  EXPECT_EQ(effect.raised.of(Part::kFlawed), 0);
  EXPECT_GT(effect.spelled.of(Part::kFlawed), 0.5);
  EXPECT_GT(entry(past, inducing).effect.raised.of(Part::kFlawed), 0.5);
}

TEST_F(FlawHistories, FollowsTheCodeIntoTheFileThatItCameFrom) {
  const git::ObjectId root = start();
  const git::ObjectId inducing = edit(kCheck, "");
  write({{"src/io.c", "int open_socket(void)\n{\n\treturn socket(AF_INET, SOCK_STREAM, 0);\n}\n"}});
  write({{path, kHelpers}, {"src/io.c", files["src/io.c"] + replaced(kReader, kCheck, "")}});
  path = "src/io.c";
  const FlawHistory& past = read(edit("\tpayload = malloc", kCheck + "\tpayload = malloc"));
  EXPECT_GT(entry(past, inducing).effect.lowered.of(Part::kRepair), 0.8);
  EXPECT_GT(entry(past, root).effect.raised.of(Part::kOperation), 0.9);
}

// The versions are made from deltas alone, so the committed texts are the oracle.
TEST_F(FlawHistories, EachVersionIsPartOfItsCommitsFile) {
  start();
  std::mt19937 random(7);
  std::map<git::ObjectId, std::string> texts{{script.head(), files[path]}};
  for (int i = 0; i < 40; ++i) {
    std::string text = files[path];
    const size_t at = text.find("\n\t", random() % (text.size() - 80)) + 1;
    const size_t end = text.find('\n', at) + 1;
    const bool removes = random() % 3 == 0 && text.substr(at, end - at).find("malloc") == std::string::npos;
    text.replace(at, removes ? end - at : 0,
                 random() % 4 == 0 && removes ? "" : "\tstep(" + std::to_string(i) + ");\n");
    texts[write({{path, text}})] = text;
  }
  const FlawHistory& past = read(edit("malloc(length + 1)", "malloc(length + 2)"));
  ASSERT_GT(past.versions.all.size(), 10);
  for (const Version& version : past.versions.all) {
    if (version.made_by == nullptr) continue;
    EXPECT_THAT(texts.at(version.made_by->commit), testing::HasSubstr(text_of(version.code)));
  }
}

}  // namespace
}  // namespace tracevic::evidence
