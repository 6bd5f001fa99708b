// Real git is the oracle: a chain's first step is the commit that `git blame` names.

#include <gmock/gmock.h>

#include "base/text.h"
#include "history/tracer.h"
#include "support/random_history.h"

namespace tracevic::history {
namespace {

class BlameOracle : public testing::TestWithParam<unsigned> {};

TEST_P(BlameOracle, FirstStepIsWhatBlameSays) {
  ScriptedRepository script;
  const git::ObjectId head = write_random_history(script, GetParam(), 40).back();
  const TemporaryFolder cache;
  for (const bool indexed : {false, true}) {
    SharedHistory shared{.cache_dir = cache.path()};
    History history(script.path(), shared);
    if (indexed) history.update_index();
    Tracer tracer(history);
    for (const std::string& path : files_in(script, head)) {
      const FileHistory* file = tracer.open({{head, path}}).front();
      const std::string blame = script.git({"blame", "-l", "-s", "--root", head.hex(), "--", path});
      int line = 0;
      for (const std::string_view blamed : split(blame, '\n')) {
        const Chain chain = tracer.trace({file, 0, line++}, {});
        const auto first = std::ranges::find_if(chain.steps, [](const Step& step) { return step.delta != nullptr; });
        ASSERT_NE(first, chain.steps.end());
        EXPECT_EQ(first->place.at().commit.hex(), blamed.substr(0, 40))
            << path << ':' << line << " indexed " << indexed;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, BlameOracle, testing::Range(0U, 12U));

}  // namespace
}  // namespace tracevic::history
