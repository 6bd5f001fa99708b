#include "lang/outline.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "lang/c/directives.h"

namespace tracevic::lang {
namespace {

/// "kind name first-body-last" for each definition.
std::string describe(std::string_view source) {
  constexpr const char* kKinds[] = {"function", "type", "macro", "declaration"};
  std::string text;
  for (const Definition& each : outline(source, language_for("a.h"))) {
    text += fmt::format("{}{} {} {}-{}-{}", text.empty() ? "" : ", ", kKinds[static_cast<int>(each.kind)], each.name,
                        each.first_line, each.body_line, each.last_line);
  }
  return text;
}

TEST(Outline, Definitions) {
  const std::pair<const char*, const char*> table[] = {
      {"", ""},
      {"/* f */\nstatic int\nf(void)\n{\n}", "function f 1-3-4"},
      {"int f(void)\r\n{\r\n}\r\n#define A \\\r\n 1\r\nint x;\r\n",
       "function f 0-1-2, macro A 3-3-4, declaration x 5-5-5"},
      {"int f(a, b)\nint a;\nchar *b;\n{\n}\nint g(int);", "function f 0-3-4, declaration g 5-5-5"},
      {"void f() { g('}', \"}\\\"\"); /* } */ // }\n}", "function f 0-0-1"},
      {"void f() { g(R\"x(\")}\n)x\", 1'000);\n}", "function f 0-0-2"},
      {"void f() {\n#if A\n if (a) {\n#else\n if (b) {\n#endif\n }\n}\nint x;",
       "function f 0-0-7, declaration x 8-8-8"},
      {"void f() {\n#if A\n if (a) {\n#endif\n#if B\n if (b) {\n#endif\n }\n}\nvoid g() {}",
       "function f 0-0-8, function g 9-9-9"},
      {"void f() {\n#if 0\n {\n#endif\n }", "function f 0-0-4"},
      {"#if A\nint f(int a) {\n#else\nint f(void) {\n#endif\n}\nint x;", "function f 1-1-5, declaration x 6-6-6"},
      {"#if A\nvoid f() {}\n#else\nvoid f() {}\n#endif", "function f 1-1-1, function f 3-3-3"},
      {"void f() {\n {\n}\nvoid g() {\n}", "function f 0-0-2, function g 3-3-4"},
      {"DEFUN (show_ip,\n cmd, \"a (b\")\n{\n}", "function show_ip 0-2-3"},
      {"static PHP_FUNCTION(strlen)\n{\n}", "function strlen 0-1-2"},
      {"int API(inflate)(int x) {}\nint MD5(char *s) {}", "function inflate 0-0-0, function MD5 1-1-1"},
      {"DECLARE(a)\n\nint f(void) {}", "declaration a 0-0-0, function f 2-2-2"},
      {"__printf(1, 2) int f(char *s) __releases(lock) {}", "function f 0-0-0"},
      {"void (*signal(int n))(int) {}", "function signal 0-0-0"},
      {"struct a *f(void) {}", "function f 0-0-0"},
      {"struct a {\n int (*f)(void);\n union { int b; };\n} __packed;", "type a 0-0-3"},
      {"typedef struct {\n int b;\n} a_t;\ntypedef int (*fn)(int);", "type a_t 0-0-2, type fn 3-3-3"},
      {"static const struct a table[] =\n{\n {1}, {2}\n};", "declaration table 0-1-3"},
      {"extern \"C\" {\nLOG(x)\nnamespace a::b {\nvoid C::f() const {}\n}\n}", "function f 3-3-3"},
      {"class A : public B {\npublic:\n A() : x_{1}, y_(2) {\n }\n ~A() {}\n int x_;\n};\nint z;",
       "type A 0-0-0, function A 2-2-3, function ~A 4-4-4, declaration x_ 5-5-5, declaration z 7-7-7"},
      {"template <class T = int>\nbool operator==(T a, T b) {}\nint A::operator()(int) {}",
       "function operator== 0-1-1, function operator() 2-2-2"},
  };
  for (const auto& [source, expected] : table) EXPECT_EQ(describe(source), expected) << source;
}

TEST(Outline, InactiveLines) {
  const std::pair<const char*, const char*> table[] = {
      {"a\n#if 0 // old\nb\n#if X\n#else\n#endif\n#else\nc\n#endif\n", ".xxxxxx.."},
      {"#if (1)\na\n#elif X\nb\n#else\nc\n#endif\nd", "..xxxxx."},
      {"#if 0 || X\na\n#elif 0\nb\n#elif Y\nc\n#endif", "..xx..."},
      {"/*\n#if 0\n*/\na\n#if 0\nb", "....xx"},
  };
  for (const auto& [text, expected] : table) {
    std::string marks;
    for (const bool inactive : inactive_lines(text, language_for("a.c"))) marks += inactive ? 'x' : '.';
    EXPECT_EQ(marks, expected) << text;
  }
}

TEST(Outline, IncludedPaths) {
  EXPECT_EQ(
      included_paths("#include <a/b.h>\n # include \"c.h\" // d\r\n/*\n#include <e.h>\n*/\n#include F\n#include <g"),
      (std::vector<std::string>{"a/b.h", "c.h"}));
}

}  // namespace
}  // namespace tracevic::lang
