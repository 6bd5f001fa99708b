#include "lang/graphs.h"

namespace tracevic::lang {
namespace {

TEST(DataFlow, ReachingDefinitions) {
  const struct {
    const char* code;
    const char* statement;
    Texts expected;
    const char* path = "a.c";
  } table[] = {
      {"x = 1; x = 2; g(x);", "g(x);", {"x = 2;"}},
      {"x = 1; if (c) x = 2; g(x);", "g(x);", {"x = 1;", "x = 2;"}},
      {"x = 1; if (c) { x = 2; return; } g(x);", "g(x);", {"x = 1;"}},
      {"x = 1; while (c) { g(x); x += 2; }", "g(x);", {"x = 1;", "x += 2;"}},
      {"x = 1; if (c) goto out; x = 2; out: g(x);", "g(x);", {"x = 1;", "x = 2;"}},
      {"int x; read(&x); g(x);", "g(x);", {"int x;", "read(&x);"}},
      {"if ((n = read()) < 0) return; g(n);", "g(n);", {"if ((n = read()) < 0)"}},
      {"p = q; p->a = 1; p->b = 2; g(p->a);", "g(p->a);", {"p = q;", "p->a = 1;"}},
      {"p->a = 1; p = q; g(p->a);", "g(p->a);", {"p = q;"}},
      {"p->a = 1; p->b = 2;", "p->b = 2;", {}},
      {"s.a = 1; g(&s);", "g(&s);", {"s.a = 1;"}},
      {"a[0] = 1; a[1] = 2; g(a[i]);", "g(a[i]);", {"a[0] = 1;", "a[1] = 2;"}},
      {"p = q; *p = 1; g(*p);", "g(*p);", {"p = q;", "*p = 1;"}},
      {"for (auto& x : xs) g(x);", "g(x);", {"for (auto& x : xs)"}, "a.cpp"},
      {"v.push_back(1); g(v.size());", "g(v.size());", {"v.push_back(1);"}, "a.cpp"},
      {"this->n = 1; g(n);", "g(n);", {"this->n = 1;"}, "a.cpp"},
  };
  for (const auto& [code, statement, expected, path] : table) {
    EXPECT_EQ(body(code, path).sources(statement), expected) << code;
  }
}

TEST(DataFlow, DefinesAndUses) {
  const struct {
    const char* statement;
    Texts defines;
    Texts uses;
    const char* path = "a.c";
  } table[] = {
      {"p->len = n + MAX_SIZE;", {"p->len"}, {"p", "n"}},
      {"n += a->b.c;", {"n"}, {"n", "a", "a->b", "a->b.c"}},
      {"buf[i++] = (u8)*s;", {"i", "buf[]"}, {"i", "buf", "s", "*s"}},
      {"struct item *a = b, c[n];", {"a", "c"}, {"b", "n"}},
      {"int (*handler)(int code) = h;", {"handler"}, {"h"}},
      {"g((char *)&p->out, sizeof(struct item));", {"p->out"}, {"p", "p->out"}},
      {"auto [key, value] = *it;", {"key", "value"}, {"it", "*it"}, "a.cpp"},
      {"std::vector<Item> items(count);", {"items"}, {"count"}, "a.cpp"},
      {"delete[] items;", {}, {"items"}, "a.cpp"},
  };
  for (const auto& [statement, defines, uses, path] : table) {
    const Function f = body(statement, path);
    EXPECT_EQ(f[statement].defines, defines) << statement;
    EXPECT_EQ(f[statement].uses, uses) << statement;
  }
}

TEST(DataFlow, TheSignatureDefinesTheParameters) {
  const std::pair<std::string, Texts> table[] = {
      {"int f(void)", {}},
      {"int f(const char *s, size_t n, ...)", {"s", "n"}},
      {"int f(struct a *, item_t, u8 buf[4], void (*done)(int code))", {"buf", "done"}},
      {"__printf(1, 2) int f(char __user *to, int flags UNUSED)", {"to", "flags"}},
      {"int f(a, b) int a; char *b;", {"a", "b"}},
      {"int A::f(const std::map<int, B> &m, ns::C c = {}) const", {"m", "c"}},
  };
  for (const auto& [head, parameters] : table) {
    const Function f(head + " { return 0; }", "a.h");
    EXPECT_TRUE(f.graph.parsed) << head;
    EXPECT_EQ(f[head].defines, parameters) << head;
  }
}

}  // namespace
}  // namespace tracevic::lang
