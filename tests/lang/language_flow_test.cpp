// Control and data flow in each language but C.

#include "lang/graphs.h"

namespace tracevic::lang {
namespace {

struct Row {
  std::string path;
  std::string code;
  const char* statement;
  Texts expected;
};

Function function_of(const std::string& path, std::string code) {
  if (path == "a.py") {
    for (size_t at = 0; (at = code.find('\n', at)) != std::string::npos;) code.insert(++at, " ");
  }
  const char* head = path == "a.py"     ? "def f(p):\n "
                     : path == "a.java" ? "void f(int p) {\n"
                     : path == "a.go"   ? "func f(p int) {\n"
                     : path == "a.rs"   ? "fn f(p: u8) {\n"
                                        : "async function f(p) {\n";
  Function function(head + code + (path == "a.py" ? "" : "\n}"), path);
  EXPECT_EQ(function.graph.limit, "") << code;
  return function;
}

TEST(LanguageFlow, Successors) {
  const Row table[] = {
      {"a.py", "if c: a()\nelif d: b()\nelse: e()\nz()", "if c:", {"a()", "elif d:"}},
      {"a.py", "if c: a()\nelif d: b()\nz()", "elif d:", {"b()", "z()"}},
      {"a.py", "if c: a()\nelif d: b()\nelse: e()\nz()", "a()", {"z()"}},
      {"a.py", "for x in p:\n if c: break\nelse: e()\nz()", "break", {"z()"}},
      {"a.py", "for x in p: a()\nelse: e()\nz()", "for x in p:", {"a()", "e()"}},
      {"a.py", "while True: a()\nz()", "while True:", {"a()"}},
      {"a.py", "try: a()\nexcept E: h()\nelse: e()\nz()", "a()", {"except E:", "e()"}},
      {"a.py", "try: a()\nexcept E: h()\nelse: e()\nz()", "h()", {"z()"}},
      {"a.py", "try: return 1\nfinally: c()\nz()", "return 1", {"c()"}},
      {"a.py", "try: return 1\nfinally: c()\nz()", "c()", {}},
      {"a.py", "async with lock: await a()\nz()", "async with lock:", {"await a()"}},
      {"a.py", "match p:\n case 1: a()\n case _: b()\nz()", "match p:", {"case 1:", "case _:"}},
      {"a.py", "match p:\n case 1: a()\n case 2: b()\nz()", "a()", {"z()"}},
      {"a.py", "def g():\n return 1\nz()", "def g():", {"return 1", "z()"}},
      {"a.py", "if c: raise E\nz()", "raise E", {}},
      {"a.java", "while (c) { try { break; } finally { c(); } a(); } z();", "c();", {"z();"}},
      {"a.java", "try (var r = o()) { a(); } catch (E e) { h(); } z();", "a();", {"catch (E e)", "z();"}},
      {"a.java", "out: for (;;) { for (int x : p) continue out; }", "continue out;", {"for (;;)"}},
      {"a.java", "out: while (c) { while (d) break out; a(); } z();", "break out;", {"z();"}},
      {"a.java", "switch (p) { case 1: a(); case 2: b(); } z();", "a();", {"case 2:"}},
      {"a.java", "switch (p) { case 1 -> a(); default -> b(); } z();", "a();", {"z();"}},
      {"a.java", "synchronized (p) { a(); } z();", "synchronized (p)", {"a();"}},
      {"a.java", "run(() -> { if (c) return; a(); }); z();", "return;", {"z();"}},
      {"a.java", "if (c); z();", "if (c);", {"z();"}},
      {"a.go", "if err := g(); err != nil { return }\nz()", "if err := g(); err != nil", {"return", "z()"}},
      {"a.go", "defer c()\nif d { return }\nz()", "return", {"c()"}},
      {"a.go", "defer b()\ndefer c()\nz()", "z()", {"c()"}},
      {"a.go", "defer b()\ndefer c()\nz()", "c()", {"b()"}},
      {"a.go", "switch p {\ncase 1: a()\ncase 2: fallthrough\ndefault: b()\n}\nz()", "a()", {"z()"}},
      {"a.go", "switch p {\ncase 1: fallthrough\ndefault: b()\n}", "fallthrough", {"default:"}},
      {"a.go", "for { select {\ncase <-c: break\n}\na() }\nz()", "break", {"a()"}},
      {"a.go", "for { a() }\nz()", "for", {"a()"}},
      {"a.go", "go func() { a() }()\nz()", "go func()", {"a()", "z()"}},
      {"a.go", "if c { panic(p) }\nz()", "panic(p)", {}},
      {"a.rs", "match p { 1 => a(), _ => return } z();", "match p", {"1 =>", "_ =>"}},
      {"a.rs", "match p { 1 => a(), _ => return } z();", "a()", {"z();"}},
      {"a.rs", "'o: loop { while c { break 'o; } } z();", "break 'o", {"z();"}},
      {"a.rs", "let Some(x) = p else { return; }; z();", "let Some(x) = p else", {"return", "z();"}},
      {"a.rs", "let x = if c { a() } else { panic!() }; z();", "if c", {"a()", "panic!()"}},
      {"a.rs", "let x = if c { a() } else { panic!() }; z();", "panic!()", {}},
      {"a.rs", "spawn(async { g()?; a(); }); z();", "g()?;", {"a();", "z();"}},
      {"a.js", "try { await a() } catch { h() } finally { c() } z()", "await a()", {"catch", "c()"}},
      {"a.js", "p.then(x => { a() }).catch(e => { h() }); z()", "a()", {"e =>"}},
      {"a.ts", "for (const x of p as T[]) { if (c) continue; a() }", "continue;", {"for (const x of p as T[])"}},
      {"a.ts", "do { a() } while (c); z()", "while (c)", {"a()", "z()"}},
  };
  for (const auto& [path, code, statement, expected] : table)
    EXPECT_EQ(function_of(path, code).after(statement), expected) << code;
}

TEST(LanguageFlow, AQuestionMarkMayReturn) {
  const Function f = function_of("a.rs", "let n = read(p)?; g(n);");
  EXPECT_TRUE(f["let n = read(p)?;"].may_return);
  EXPECT_FALSE(f["g(n);"].may_return);
}

TEST(LanguageFlow, ReachingDefinitions) {
  const Row table[] = {
      {"a.py", "a, b = p\nb = 1\ng(a, b)", "g(a, b)", {"a, b = p", "b = 1"}},
      {"a.py", "x = 1\ng(x=p)", "g(x=p)", {"def f(p):"}},
      {"a.py", "with o() as h: g(f'{h.name}')", "g(f'{h.name}')", {"with o() as h:"}},
      {"a.py", "try: a()\nexcept E as e: g(e)", "g(e)", {"except E as e:"}},
      {"a.py", "self.n = 1\nself.m = 2\ng(self.n)", "g(self.n)", {"self.n = 1"}},
      {"a.py", "if (n := r()) > 0: g(n)", "g(n)", {"if (n := r()) > 0:"}},
      {"a.java", "int n = p, m; this.k = n; g(k);", "g(k);", {"this.k = n;"}},
      {"a.java", "int size = 1; var l = o(); l.add(1); g(l.size());", "g(l.size());", {"var l = o();", "l.add(1);"}},
      {"a.java", "for (int x : p) run(y -> { g(x, y); });", "g(x, y);", {"for (int x : p)", "run(y ->"}},
      {"a.go", "n, err := r()\nn += p\ng(n, err)", "g(n, err)", {"n, err := r()", "n += p"}},
      {"a.go", "n := 1\nn += 2", "n += 2", {"n := 1"}},
      {"a.go", "var x T\nread(&x)\nfor _, v := range x { g(v) }", "for _, v := range x", {"var x T", "read(&x)"}},
      {"a.rs", "let (a, mut b) = p; s(&a, &mut b); g(a, b);", "g(a, b);", {"let (a, mut b) = p;", "s(&a, &mut b);"}},
      {"a.rs", "let a = 1; s(&a); g(a);", "g(a);", {"let a = 1;"}},
      {"a.rs", "if let Some(x) = p { println!(\"{}\", x); }", "println!(\"{}\", x);", {"if let Some(x) = p"}},
      {"a.js", "const { a, k: b } = p; g(`${b}`);", "g(`${b}`);", {"const { a, k: b } = p;"}},
      {"a.ts",
       "let o: T = p; o.n = 1; g(o?.n, { p });",
       "g(o?.n, { p });",
       {"async function f(p)", "let o: T = p;", "o.n = 1;"}},
  };
  for (const auto& [path, code, statement, expected] : table)
    EXPECT_EQ(function_of(path, code).sources(statement), expected) << code;
}

}  // namespace
}  // namespace tracevic::lang
