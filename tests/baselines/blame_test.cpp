// Real git is the oracle.

#include "baselines/blame.h"

#include <gmock/gmock.h>

#include <numeric>

#include "base/text.h"
#include "support/random_history.h"

namespace tracevic::baselines {
namespace {

class BlameAsGit : public testing::TestWithParam<unsigned> {};

TEST_P(BlameAsGit, NamesTheSameCommitsThroughMergesAndRenames) {
  ScriptedRepository script;
  const git::ObjectId head = write_random_history(script, GetParam(), 40).back();
  history::SharedHistory shared;
  history::History history(script.path(), shared);
  for (const std::string& path : files_in(script, head)) {
    const std::string listing = script.git({"blame", "-w", "-l", "-s", "--root", head.hex(), "--", path});
    const std::vector<std::string_view> expected = split(listing, '\n');
    std::vector<int> lines(expected.size());
    std::iota(lines.begin(), lines.end(), 0);
    const std::vector<Blamed> blamed = blame(history, head, path, lines, {BlameDepth::kPastSpace});
    for (const int line : lines) EXPECT_EQ(blamed[line].commit->id.hex(), expected[line].substr(0, 40)) << path << line;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, BlameAsGit, testing::Range(0U, 6U));

}  // namespace
}  // namespace tracevic::baselines
