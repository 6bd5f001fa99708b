#include <map>
#include <thread>

#include "lang/graphs.h"

namespace tracevic::lang {
namespace {

using Kind = Statement::Kind;
using Reach = MacroContext::Reach;

std::shared_ptr<const std::string> shared(const std::string& text) {
  return std::make_shared<const std::string>(text);
}

/// A source file and its headers, noting each request.
struct Files {
  std::map<std::string, std::string> headers;
  Texts requests;

  MacroContext context(const std::string& source) {
    return {shared(source), [this](std::string_view operand) {
              const auto found = headers.find(requests.emplace_back(operand));
              return found == headers.end() ? nullptr : shared(found->second);
            }};
  }
};

TEST(Macros, StatementsParseAndKeepTheirText) {
  const std::pair<const char*, Texts> table[] = {
      {"static __unused int x = 1;", {"x"}},
      {"int x __maybe_unused = 1;", {"x"}},
      {"u8 x[4] __aligned(4);", {"x"}},
      {"struct regs __iomem *x;", {"x"}},
      {"auto_free Item *x = NULL;", {"x"}},
      {"cleanup(item_free) Item *x = NULL;", {"x"}},
      {"LIST_OF(Item) x = NULL;", {"x"}},
      {"const LIST_OF(Item) *x = NULL;", {"x"}},
      {"typeof(a->b) x __attribute__((unused));", {"x"}},
      {"union { HANDLE(void) a; int b; } x;", {"x"}},
      {"int (WINAPI *x)(void);", {"x"}},
      {"x = (__force u32)y;", {"x"}},
      {"x = (u8 (*)[4])y;", {"x"}},
      {"x = container_of(p, struct item, link);", {"x"}},
      {"x = va_arg(list, const char *);", {"x"}},
      {"x = offsetof(struct item, a.b[1]);", {"x"}},
      {"x = compare(a, <, , .b = 1);", {"x"}},
      {"x = print(PREFIX \"%\" PRIu64 TEXT(N) \"\\n\", n);", {"x"}},
      {"x = ({ int t = 1; t; });", {"x", "t"}},
      {"static DEFINE_LOCK(lock);", {}},
      {"asm volatile(\"nop\" ::: \"memory\");", {}},
  };
  for (const auto& [statement, defines] : table) EXPECT_EQ(body(statement)[statement].defines, defines) << statement;
}

TEST(Macros, IteratorsAreLoops) {
  for (const std::string head : {"list_for_each(p, &items, link)", "WALK(items, p)", "for (ALL_ITEMS(items, p))"}) {
    for (const char* rest : {" { g(p); }\nz();", "\n  g(p);\nz();", " g(p);\nz();"}) {
      const Function f = body(head + rest);
      EXPECT_EQ(f[head].kind, Kind::kLoop) << head << rest;
      EXPECT_EQ(f.after(head), (Texts{"g(p);", "z();"}));
      EXPECT_EQ(f.after("g(p);"), Texts{head});
      EXPECT_EQ(f.sources("g(p);"), Texts{head});
    }
  }
}

TEST(Macros, SomeNeedNoSemicolon) {
  EXPECT_EQ(body("BEGIN_THREADS\nx = 1;\nTRACE(x)\nreturn;\nEND").texts(),
            (Texts{"void f(void)", "BEGIN_THREADS", "x = 1;", "TRACE(x)", "return;", "END"}));
}

TEST(Macros, TheFileDecidesWhereSyntaxCannot) {
  const std::string code = "ALL(i)\ng(i);\nz();";
  EXPECT_EQ(body(code).after("g(i);"), Texts{"z();"});
  const MacroContext macros(shared("#define ALL(i) \\\n  for (i = 0; i < 9; i++)\n"), nullptr);
  EXPECT_EQ(body(code, "a.c", macros).after("g(i);"), Texts{"ALL(i)"});
}

TEST(Macros, HeadersAreReadOnlyAfterAFailure) {
  Files files{{{"a.h", "#include <b.h>\n"}, {"b.h", "#define ON(x) case x\n#define AND &&\n"}}};
  const MacroContext macros = files.context("#include \"a.h\"\n#include <gone.h>\n");
  const Texts plain = body("FOREACH(p) { g(p); }\nON(1)\nz();", "a.c", macros).texts();
  EXPECT_EQ(files.requests, Texts{});

  const std::string code = "switch (x) { ON(1): if (a() AND b()) break; }";
  EXPECT_FALSE(Function("void f() {" + code + "}").graph.parsed);
  EXPECT_EQ(body(code, "a.c", macros).after("switch (x)"), Texts{"ON(1):"});
  EXPECT_EQ(files.requests, (Texts{"a.h", "gone.h", "b.h"}));
  EXPECT_EQ(body("FOREACH(p) { g(p); }\nON(1)\nz();", "a.c", macros).texts(), plain);
}

TEST(Macros, Kinds) {
  using enum Macro::Kind;
  const MacroContext macros(shared("#define EMPTY /* nothing */\n"
                                   "#define PACKED __attribute__((packed))\n"
                                   "#define ALIAS PACKED\n"
                                   "#define EACH(p) for (p = head; p; p = p->next)\n"
                                   "#define EACH_ODD(p) EACH(p)\n"
                                   "#define WHEN(c) if (c)\n"
                                   "#define LOCALS int a; int b;\n"
                                   "#define SWAP(a) do { g(a); } while (0)\n"
                                   "#define EXTRA , 0\n"
                                   "#define SELF SELF\n"
                                   "/*\n#define HIDDEN\n*/\n"),
                            nullptr);
  const std::pair<const char*, Macro::Kind> table[] = {
      {"EMPTY", kAttribute}, {"ALIAS", kAttribute},  {"EACH_ODD", kIterator},
      {"WHEN", kGuard},      {"LOCALS", kStatement}, {"SWAP", kValue},
      {"EXTRA", kListPart},  {"SELF", kValue},       {"HIDDEN", kUnknown},
  };
  for (const auto& [name, kind] : table) EXPECT_EQ(macros.find(name, Reach::kHeaders).kind, kind) << name;
}

TEST(Macros, HeaderReadingIsBoundedAndSharedByThreads) {
  for (const size_t width : {1, 20}) {
    size_t requests = 0;
    const auto header = [&](std::string_view name) {
      std::string text;
      for (size_t at = 0; at < width; ++at) text += "#include <" + std::string(name) + "/" + std::to_string(at) + ">\n";
      return shared(text);
    };
    const MacroContext macros(header("top"), [&](std::string_view name) { return ++requests, header(name); });
    const auto ask = [&] { EXPECT_EQ(macros.find("X", Reach::kHeaders).kind, Macro::Kind::kUnknown); };
    std::thread other(ask);
    ask();
    other.join();
    EXPECT_EQ(requests, width == 1 ? MacroContext::kDeepestInclude : MacroContext::kMostHeaders);
  }
}

TEST(Conditionals, ArmsOfWholeStatementsAreBranches) {
  const Function f = body("#ifdef A\nx = 1;\n#elif B /* old */\nx = 2;\n#else\nx = 3;\n#endif\ng(x);");
  EXPECT_EQ(f["#ifdef A"].kind, Kind::kDirective);
  EXPECT_EQ(f.after("#ifdef A"), (Texts{"x = 1;", "#elif B"}));
  EXPECT_EQ(f.sources("g(x);"), (Texts{"x = 1;", "x = 2;", "x = 3;"}));
  EXPECT_EQ(f["x = 2;"].parent, -1);
}

TEST(Conditionals, InsideAStatementTheyArePartOfIt) {
  const Function f = body("if (a\n#ifdef B\n&& b\n#else\n&& c\n#endif\n) g();");
  EXPECT_EQ(f.texts(), (Texts{"void f(void)", "if (a #ifdef B && b #else && c #endif )", "g();"}));
  EXPECT_EQ(f.graph.statement_at(5), 1);
  EXPECT_EQ(body("x = c ? 1 :\n#if A\n2;\n#else\n3;\n#endif").texts().size(), 3);
}

TEST(Conditionals, ArmsNotTakenKeepTheirLines) {
  const Function f = body("#if A\nif (a) {\n#else\nif (b) {\n#endif\ng();\n}\n#if 0\nit's junk (\n#endif\nz();");
  EXPECT_EQ(f.after("if (a)"), (Texts{"if (b) {", "g();", "#if 0", "z();"}));
  EXPECT_EQ(f["if (b) {"].uses, Texts{"b"});
  EXPECT_EQ(f["it's junk ("].first_line, 9);
}

TEST(Conditionals, AnElseMayCrossThem) {
  const Function f = body("#if A\nif (a) g(); else\n#endif\nh();\nif (b) i();\n#if C\nelse j();\n#endif");
  EXPECT_EQ(f.after("if (a)"), (Texts{"g();", "h();"}));
  EXPECT_THAT(f.after("if (b)"), testing::Contains("j();"));
}

}  // namespace
}  // namespace tracevic::lang
