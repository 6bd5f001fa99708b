#include "lang/lines.h"

#include <gtest/gtest.h>

namespace tracevic::lang {
namespace {

/// For each line: `c` for code, `/` for a comment and `-` for neither.
std::string kinds_of(const Lines& lines) {
  std::string kinds;
  for (int line = 0; line < lines.size(); ++line)
    kinds += lines.is_code(line) ? 'c' : lines.is_comment(line) ? '/' : '-';
  return kinds;
}

std::string depths_of(const Lines& lines) {
  std::string depths;
  for (int line = 0; line < lines.size(); ++line) depths += std::to_string(lines.depth(line));
  return depths;
}

TEST(Lines, AnExcerptOfCGuessesAtComments) {
  EXPECT_EQ(
      kinds_of(Lines::as_excerpt("*p = 0;\n * a remark\n--i;\n/* open\nstill\n*/ x;\nrm dir/*\n{\nputs(\"// no\");",
                                 language_for("a.c"))),
      "c/c//cc-c");
}

TEST(Lines, AWholeFileOfCIsExact) {
  const Language& c = language_for("a.c");
  EXPECT_EQ(kinds_of(Lines("f(a\n * b,\nx/* open\ny();\n*/ R\"(\n// text\n)\" '\"' /* a\nb */", c)), "ccc/ccc/");
  EXPECT_EQ(depths_of(Lines("f()\n{\nif (a) {\ng('}'); // }\n} h();\n}\nx;", c)), "0112100");
}

}  // namespace
}  // namespace tracevic::lang
