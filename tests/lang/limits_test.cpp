#include <random>

#include "lang/graphs.h"
#include "lang/outline.h"
#include "lang/syntax.h"

namespace tracevic::lang {
namespace {

std::string repeat(std::string_view text, size_t times) {
  std::string repeated;
  while (times-- > 0) repeated.append(text);
  return repeated;
}

TEST(Limits, ASyntaxErrorLeavesLineNodes) {
  const Function f("void f(void)\n{\n  // note\n  p->n = 1;\n  a b + + ? ;\n  g(p->n);\n}");
  EXPECT_FALSE(f.graph.parsed);
  EXPECT_EQ(f.graph.limit, "a syntax error near line 5 of the function");
  EXPECT_EQ(f.texts(), (Texts{"void f(void)", "p->n = 1;", "a b + + ? ;", "g(p->n);"}));
  EXPECT_EQ(f.after("p->n = 1;"), Texts{"a b + + ? ;"});
  EXPECT_EQ(f.sources("g(p->n);"), Texts{"p->n = 1;"});
}

TEST(Limits, EachIsNamed) {
  const std::pair<std::string, const char*> table[] = {
      {"g(;", "brackets do not balance"},
      {repeat("{", kDeepestBrackets) + repeat("}", kDeepestBrackets), "brackets nest too deep"},
      {repeat("#if A\n", kDeepestConditionals + 1), "conditional directives nest too deep"},
      {repeat("if (a) ", kDeepestSyntax) + ";", "the syntax nests too deep"},
      {repeat("a +", kMostFunctionTokens / 2), "the function has too many tokens"},
      {repeat("g();", kMostStatements), "the function has too many statements"},
      {repeat("again: goto again;", 600), "control flow has too many edges"},
      {repeat("g(&x);", 800), "data flow has too many edges"},
      {repeat("x = 1;", 7800), "data flow takes too many steps"},
  };
  for (const auto& [code, limit] : table) {
    const Function f("void f(void) {\n" + code + "\n}");
    EXPECT_FALSE(f.graph.parsed) << limit;
    EXPECT_EQ(f.graph.limit, limit);
    EXPECT_FALSE(f.graph.statements.empty());
  }
  EXPECT_EQ(Function("int x = 1;").graph.limit, "the text is not a function");
}

TEST(Limits, AnAbandonedParseLeavesNoTrace) {
  EXPECT_FALSE(Function("void f() { ? ? ?" + repeat(" ? x", 2000) + "; }").graph.parsed);
  EXPECT_EQ(body("a();").texts(), (Texts{"void f(void)", "a();"}));
}

void expect_sound(const CodeGraph& graph) {
  const int count = static_cast<int>(graph.statements.size());
  EXPECT_EQ(graph.parsed, graph.limit.empty());
  int line = 0;
  for (const Statement& statement : graph.statements) {
    EXPECT_TRUE(line <= statement.first_line && statement.first_line <= statement.last_line) << statement.text;
    EXPECT_TRUE(statement.parent >= -1 && statement.parent < count);
    line = statement.last_line;
  }
  for (const auto* edges : {&graph.control, &graph.data}) {
    for (const auto [from, to] : *edges) EXPECT_TRUE(from >= 0 && from < count && to >= 0 && to < count);
  }
}

TEST(Limits, AnyBytesGiveASoundResult) {
  constexpr std::string_view kParts[] = {
      "(",   ")",     "{",   "}",     "()",      "{}",        "(x)",        "[]",      ";",      ";",     ":",
      ",",   "*",     "=",   "<",     "\"",      "'",         "/*",         "\\",      "\n",     "x",     "X(a)",
      "if",  "else",  "do",  "while", "for",     "switch",    "case",       "goto x;", "struct", "class", "static",
      "try", "catch", "asm", "\"s\"", "\n#if\n", "\n#else\n", "\n#endif\n", "x = 1;",  "break;", "int",   "\n#define X",
  };
  std::mt19937 random(1);
  int parsed = 0;
  for (int round = 0; round < 4000; ++round) {
    std::string text;
    for (size_t left = random() % 12; left > 0; --left) {
      if (round % 4 == 0) {
        text.push_back(static_cast<char>(random()));
      } else {
        text.append(kParts[random() % std::size(kParts)]).push_back(' ');
      }
    }
    if (round % 3 != 0) text.insert(0, "f() {").push_back('}');
    SCOPED_TRACE(text);
    const Function f(text, "a.h", MacroContext(std::make_shared<const std::string>(text), nullptr));
    expect_sound(f.graph);
    parsed += static_cast<int>(f.graph.parsed);
    int line = -1;
    for (const Definition& each : outline(text, language_for("a.h"))) {
      EXPECT_TRUE(line < each.first_line && each.first_line <= each.body_line && each.body_line <= each.last_line);
      line = each.last_line;
    }
  }
  EXPECT_GT(parsed, 100);
}

}  // namespace
}  // namespace tracevic::lang
