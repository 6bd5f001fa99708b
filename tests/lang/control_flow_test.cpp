#include "lang/graphs.h"

namespace tracevic::lang {
namespace {

using Kind = Statement::Kind;

struct Successors {
  const char* code;
  const char* statement;
  Texts expected;
  const char* path = "a.c";
};

TEST(ControlFlow, Successors) {
  const Successors table[] = {
      {"a(); b();", "void f(void)", {"a();"}},
      {"if (c) a(); z();", "if (c)", {"a();", "z();"}},
      {"if (c) a(); else b(); z();", "if (c)", {"a();", "b();"}},
      {"if (c) a(); else b(); z();", "a();", {"z();"}},
      {"if (c) a(); else if (d) b(); z();", "if (d)", {"b();", "z();"}},
      {"if (c) return; z();", "return;", {}},
      {"while (c) a(); z();", "a();", {"while (c)"}},
      {"while (c) a(); z();", "while (c)", {"a();", "z();"}},
      {"while (c); z();", "while (c)", {"while (c)", "z();"}},
      {"while (1) { if (c) break; } z();", "while (1)", {"if (c)"}},
      {"for (;;) { if (c) break; } z();", "for (;;)", {"if (c)"}},
      {"for (;;) { if (c) break; } z();", "break;", {"z();"}},
      {"for (i = 0; i < n; i++) { if (c) continue; a(); }", "continue;", {"for (i = 0; i < n; i++)"}},
      {"while (c) { while (d) break; a(); } z();", "break;", {"a();"}},
      {"do { a(); b(); } while (c); z();", "while (c)", {"a();", "z();"}},
      {"do { continue; } while (c); z();", "continue;", {"while (c)"}},
      {"do { a(); } while (0); z();", "while (0)", {"z();"}},
      {"switch (x) { case 1: a(); case 2: b(); } z();", "switch (x)", {"case 1:", "case 2:", "z();"}},
      {"switch (x) { case 1: a(); case 2: b(); } z();", "a();", {"case 2:"}},
      {"switch (x) { case 1: break; default: b(); } z();", "switch (x)", {"case 1:", "default:"}},
      {"switch (x) { case 1 ... 5: break; default: } z();", "break;", {"z();"}},
      {"while (c) switch (x) { case 1: continue; } z();", "continue;", {"while (c)"}},
      {"switch (x) { case 0: do { a(); case 1: b(); } while (c); }", "switch (x)", {"case 0:", "case 1:"}},
      {"goto out; a(); out: z();", "goto out;", {"out:"}},
      {"again: a(); if (c) goto again; out:", "goto again;", {"again:"}},
      {"for (auto& x : xs) a(); z();", "for (auto& x : xs)", {"a();", "z();"}, "a.cpp"},
      {"if (int n = g(); n > 0) a(); z();", "if (int n = g(); n > 0)", {"a();", "z();"}, "a.cpp"},
      {"if constexpr (c) a(); z();", "if constexpr (c)", {"a();", "z();"}, "a.cpp"},
      {"try { a(); b(); } catch (E& e) { h(); } z();", "a();", {"b();", "catch (E& e)"}, "a.cpp"},
      {"try { a(); } catch (...) { h(); } z();", "h();", {"z();"}, "a.cpp"},
      {"try { throw e; } catch (...) { h(); } z();", "throw e;", {"catch (...)"}, "a.cpp"},
      {"auto g = [&] { return 1; }; z();", "auto g = [&] { return 1; };", {"z();"}, "a.cpp"},
  };
  for (const auto& [code, statement, expected, path] : table) {
    EXPECT_EQ(body(code, path).after(statement), expected) << code;
  }
}

TEST(ControlFlow, StatementsKeepTheirLinesKindsAndParents) {
  const Function f(
      "static int\r\nf(int n)\r\n{\r\n"
      "  int i = 0; // start\r\n"
      "  if (n /* count */ >\r\n      0) {\r\n"
      "    do\r\n      i++;\r\n    while (g(i));\r\n  }\r\n"
      "  return i;\r\n}\r\n");
  std::vector<std::tuple<std::string, Kind, int, int, int>> found;
  found.reserve(f.graph.statements.size());
  for (const Statement& each : f.graph.statements) {
    found.emplace_back(each.text, each.kind, each.first_line, each.last_line, each.parent);
  }
  const decltype(found) expected = {
      {"static int f(int n)", Kind::kSignature, 0, 1, -1},
      {"int i = 0;", Kind::kDeclaration, 3, 3, -1},
      {"if (n > 0)", Kind::kCondition, 4, 5, -1},
      {"i++;", Kind::kAssignment, 7, 7, 4},
      {"while (g(i))", Kind::kLoop, 8, 8, 2},
      {"return i;", Kind::kReturn, 10, 10, -1},
  };
  EXPECT_EQ(found, expected);
  EXPECT_EQ(f.graph.statement_at(5), 2);
  for (const int line : {-1, 2, 9, 99}) EXPECT_EQ(f.graph.statement_at(line), -1);
}

TEST(ControlFlow, MemberInitializersAreStatements) {
  const Function f("Box::Box(int n) : size_(n), data_{nullptr} {}", "a.cpp");
  EXPECT_TRUE(f.graph.parsed) << f.graph.limit;
  EXPECT_EQ(f.texts(), (Texts{"Box::Box(int n)", "size_(n)", "data_{nullptr}"}));
  EXPECT_EQ(f["size_(n)"].defines, Texts{"size_"});
  EXPECT_EQ(f.sources("size_(n)"), Texts{"Box::Box(int n)"});
}

TEST(Language, HeadersMayHoldEither) {
  EXPECT_EQ(body("int new = 1, class = 2;", "a.h")["int new = 1, class = 2;"].defines, (Texts{"new", "class"}));
  EXPECT_EQ(body("delete p;", "a.h")["delete p;"].uses, Texts{"p"});
  EXPECT_FALSE(language_for("a.pl").is_known());
  EXPECT_FALSE(language_for("a.c/Makefile").is_known());
}

}  // namespace
}  // namespace tracevic::lang
