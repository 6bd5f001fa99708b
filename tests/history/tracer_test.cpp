#include "history/tracer.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "support/scripted_repository.h"

namespace tracevic::history {
namespace {

/// The steps of the last revision's line that holds "TRACED", newest first, as "kind@revision".
std::string steps_of(const std::vector<Files>& revisions, const std::string& path = "a.c") {
  ScriptedRepository script;
  std::vector<git::ObjectId> ids;
  ids.reserve(revisions.size());
  for (const Files& files : revisions) ids.push_back(script.commit("Change", files));
  SharedHistory shared;
  History history(script.path(), shared);
  const git::BlobPtr text = history.repository().blob(history.repository().file(ids.back(), path));
  const lang::Lines lines = lang::Lines::as_excerpt(*text, lang::language_for(path));
  const int line = git::count_lines(text->substr(0, text->find("TRACED") + 1)) - 1;
  Tracer tracer(history);
  std::string steps;
  for (const Step& step : tracer.trace({tracer.open({{ids.back(), path}}).front(), 0, line}, {&lines, line}).steps) {
    steps += std::string(name_of(step.kind)) + "@" +
             std::to_string(std::ranges::find(ids, step.place.at().commit) - ids.begin()) + " ";
  }
  return std::string(trim(steps));
}

std::string after_edit(const std::string& before, const std::string& after) {
  return steps_of({{{"a.c", "begin();\n" + before + "\nend();\n"}}, {{"a.c", "begin();\n" + after + "\nend();\n"}}});
}

const std::string kBlock =
    "size = read_size(stream);\nbuffer = allocate(pool, TRACED);\ncopy_bytes(buffer, stream, size);\n";
const std::string kOther = "one(1);\ntwo(2);\nthree(3);\nfour(4);\nfive(5);\nsix(6);\nseven(7);\neight(8);\nnine(9);\n";

TEST(Tracer, TellsWhatEachEditDid) {
  const std::vector<std::array<std::string, 3>> table{
      {"f(TRACED, n);", "\tf (TRACED,n); /* why */", "reformatted@1 created@0"},
      {"if (TRACED)\n{", "if (TRACED) {", "reformatted@1 created@0"},
      {"x = f(a, TRACED, b);", "x = f(a,\n  TRACED, b);", "reformatted@1 created@0"},
      {"x = f(a,\n  TRACED, b);", "x = f(a, TRACED, b);", "reformatted@1 created@0"},
      {"unsigned int TRACED;", "int TRACED;", "edited@1 created@0"},
      {"out = copy(source, count);", "dest = copy(TRACED, length);", "edited@1 created@0"},
      {"return total;", "sleep(TRACED);", "rewritten@1 created@0"},
      {"release(one);", "release(one);\nrelease(TRACED);", "created@1"},
  };
  for (const auto& [before, after, steps] : table) EXPECT_EQ(after_edit(before, after), steps) << after;
}

TEST(Tracer, FollowsMoves) {
  EXPECT_EQ(steps_of({{{"a.c", kBlock + kOther}}, {{"a.c", kOther + kBlock}}}), "moved@1 created@0");
  EXPECT_EQ(
      steps_of({{{"b.c", kBlock + kOther}, {"a.c", "start();\n"}}, {{"b.c", kOther}, {"a.c", "start();\n" + kBlock}}}),
      "moved@1 created@0");
}

TEST(Tracer, TakesNoCommonLineForAMove) {
  EXPECT_EQ(steps_of({{{"b.c", "return TRACED;\n" + kOther}, {"a.c", "start();\n"}},
                      {{"b.c", kOther}, {"a.c", "start();\nreturn TRACED;\n"}}}),
            "created@1");
}

TEST(Tracer, FollowsRenamedSplitAndCopiedFiles) {
  EXPECT_EQ(steps_of({{{"b.c", kBlock}}, {{"b.c", std::nullopt}, {"a.c", kBlock + "more();\n"}}}),
            "renamed@1 created@0");
  EXPECT_EQ(steps_of({{{"b.c", kOther + kBlock}}, {{"b.c", kOther}, {"a.c", kBlock}}}), "renamed@1 created@0");
  EXPECT_EQ(steps_of({{{"b.c", kBlock}}, {{"a.c", kBlock + "more();\n"}}}), "copied@1 created@0");
}

TEST(Tracer, FollowsALineThatComesBack) {
  EXPECT_EQ(steps_of({{{"a.c", kOther + kBlock}},
                      {{"a.c", kOther}},
                      {{"a.c", "top();\n" + kOther}},
                      {{"a.c", "top();\n" + kOther + kBlock}}}),
            "restored@3 created@0");
}

TEST(Tracer, LexesAHunkAsItIsInTheWholeFile) {
  const auto revision = [](const std::string& remark) {
    return Files{{"a.py", "s = '''\ntext\n'''; n = TRACED  # " + remark + "\n"}};
  };
  EXPECT_EQ(steps_of({revision("a"), revision("b")}, "a.py"), "reformatted@1 created@0");
}

}  // namespace
}  // namespace tracevic::history
