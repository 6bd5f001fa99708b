// Lexing, outlines, imports and kinds of file, in each language but C.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>
#include <set>

#include "git/line_diff.h"
#include "git/path.h"
#include "lang/code_graph.h"
#include "lang/conventions.h"
#include "lang/outline.h"

namespace tracevic::lang {
namespace {

using Texts = std::vector<std::string>;

struct Row {
  const char* path;
  const char* text;
  const char* expected;
};

/// One character for each line.
template <class Mark>
std::string marks(const Row& row, const Mark& mark) {
  const Lines lines(row.text, language_for(row.path));
  std::string all;
  for (int line = 0; line < lines.size(); ++line) all += mark(lines, line);
  return all;
}

std::vector<Token> tokens_of(const char* path, std::string_view text) {
  const Lines lines = Lines::as_excerpt(text, language_for(path));
  return {lines.tokens(0, lines.size()).begin(), lines.tokens(0, lines.size()).end()};
}

TEST(Languages, TellCodeFromComments) {
  const Row table[] = {
      {"a.py", "# a\nx = (a\n  // b)\ns = '''\n# text\n'''\ndef f():\n  \"\"\"Doc\n  x = 1\n  \"\"\"\n  '#'",
       "/cccccc///c"},
      {"a.java", "// a \\\nf();\ns = \"\"\"\n  // text\n  \"\"\";\n/* a\n * b */\n * c;", "/cccc//c"},
      {"a.go", "s := `a\\\n/* text\n\\`\n// a\nc := '\"' /* b\nc */", "ccc/c/"},
      {"a.rs", "/* a /* b */\nc */\nfn f<'a>(x: &'a u8) /* d\ne */\nr#\"\"\n// text\n\"#; '\"'\n// f", "//c/ccc/"},
      {"a.js", "r = /[/*'`]/;\nf();\nt = `${g(`}`)}\n// text\n`; a / b /* c\nd */", "ccccc/"},
      {"a.sh", "# a\nrm dir/*\n// b\n * c\n/* d */", "ccccc"},
  };
  for (const Row& row : table) {
    EXPECT_EQ(marks(row,
                    [](const Lines& lines, int line) {
                      return lines.is_code(line) ? 'c' : lines.is_comment(line) ? '/' : '-';
                    }),
              row.expected)
        << row.text;
  }
}

TEST(Languages, KnowTheDepthOfEachLine) {
  const Row table[] = {
      {"a.py", "def f(a,\n      b):\n  if a:  # \\\n\tg({\n})\n  x = \\\n      1\ny", "00122110"},
      {"a.go", "func f() {\n\tif a {\n\t\tg(`}`)\n\t}\n}", "01210"},
  };
  for (const Row& row : table)
    EXPECT_EQ(marks(row, [](const Lines& lines, int line) { return static_cast<char>('0' + lines.depth(line)); }),
              row.expected)
        << row.text;
}

TEST(Languages, TellLayoutFromChange) {
  const std::tuple<const char*, const char*, const char*, bool> table[] = {
      {"a.py", "if a:\n  b()\n  c()\n", "if a:\n  b()\nc()\n", false},
      {"a.py", "if a:\n  b(1,\n    'x')\n", "\xef\xbb\xbfif a:  # why\r\n\tb(1, \"x\") \r\n", true},
      {"a.py", "n = size // BLOCK", "n = size // width", false},
      {"a.py", "x = {a}", "x = a", false},
      {"a.js", "r = /a.b/", "r = /a\\.b/", false},
      {"a.java", "if (a) b();", "if (a) {\n  b();\n}", true},
  };
  for (const auto& [path, a, b, is_same] : table) EXPECT_EQ(tokens_of(path, a) == tokens_of(path, b), is_same) << b;
}

TEST(Languages, OutlineTheirDefinitions) {
  const Row table[] = {
      {"a.py",
       "import a\nLIMIT = (\n  1)\n@cache\ndef f(a,\n      b):\n  def g(): pass\n\n# end\nclass C(B):\n  n: int\n  "
       "async def m(self):\n    '''Doc.\n    '''\nif X:\n  def h(): pass",
       "declaration LIMIT 1-1-2, function f 3-5-6, type C 9-9-9, declaration n 10-10-10, function m 11-11-13, function "
       "h 15-15-15"},
      {"a.java",
       "package a;\nimport b.C;\n@Tag(x = 1)\npublic class A<T> extends B {\n  int[] n = {1};\n  @Override\n  public "
       "<U> List<U> f(int a) throws E {\n  }\n  static {\n  }\n  Runnable r = new Runnable() {\n    public void run() "
       "{}\n  };\n  enum E {\n    ONE(1),\n    TWO(2);\n    E(int n) {}\n  }\n  abstract void g();\n}",
       "type A 2-3-3, declaration n 4-4-4, function f 5-6-7, function static 8-8-9, function run 11-11-11, type E "
       "13-13-13, declaration ONE 14-14-15, function E 16-16-16, declaration g 18-18-18"},
      {"a.go",
       "package a\nimport (\n\t\"b\"\n)\nconst (\n\tA = 1\n\tB\n)\ntype T struct {\n}\nfunc (t *T) M(a int) "
       "interface{} {\n}\nvar c = Command{\n\tAction: func() error {\n\t},\n}\nfunc F[K any]() {}",
       "declaration A 5-5-5, declaration B 6-6-6, type T 8-8-9, function M 10-10-11, function Action 13-13-14, "
       "function F 16-16-16"},
      {"a.rs",
       "#![no_std]\nuse a::{b, c};\npub(crate) const N: u8 = 1;\n#[derive(Debug)]\nstruct S {\n}\nimpl<T> Read for S "
       "{\n  pub fn f<I: Iterator<Item = u8>>(&self) -> u8\n  where T: X,\n  {\n  }\n}\nmacro_rules! m {\n}\ncfg_io! "
       "{\n  fn g() {}\n}",
       "declaration N 2-2-2, type S 3-4-5, type S 6-6-6, function f 7-9-10, macro m 12-12-13, function g 15-15-15"},
      {"a.js",
       "import { a } from 'a'\nconst n = 1\nexport async function f() {\n}\nconst g = (a) => {\n}\nA.prototype.h = "
       "function () {\n};\nmodule.exports = {\n  k(a) {\n  },\n  n: 1,\n}\nsocket.on('data', (d) => {\n  use(d)\n})",
       "declaration n 1-1-1, function f 2-2-3, function g 4-4-5, function h 6-6-7, function k 9-9-10, function on "
       "13-13-15"},
      {"a.js", "(function () {\n  var n = 1;\n  function f() {\n  }\n  function g() {\n  }\n})();",
       "declaration n 1-1-1, function f 2-2-3, function g 4-4-5"},
      {"a.ts",
       "interface I {\n}\n@Component({})\nexport class C<T = any> implements I {\n  @Input()\n  done: (x: T) => "
       "void;\n  get size(): { n: number } {\n  }\n  private go = () => {\n  }\n}",
       "type I 0-0-1, type C 2-3-3, declaration done 4-4-5, function size 6-6-7, function go 8-8-9"},
  };
  constexpr const char* kKinds[] = {"function", "type", "macro", "declaration"};
  for (const Row& row : table) {
    std::string found;
    for (const Definition& each : outline(row.text, language_for(row.path))) {
      found += fmt::format("{}{} {} {}-{}-{}", found.empty() ? "" : ", ", kKinds[static_cast<int>(each.kind)],
                           each.name, each.first_line, each.body_line, each.last_line);
      if (each.kind != Definition::Kind::kFunction) continue;
      EXPECT_EQ(build_code_graph(text_of(each, row.text), language_for(row.path)).limit, "") << each.name;
    }
    EXPECT_EQ(found, row.expected);
  }
}

TEST(Languages, RustMarksItsInlineTests) {
  const char* text =
      "fn f() {}\n#[cfg(test)]\nmod tests {\n}\n#[cfg(any(test, unix))]\nfn g() {}\n#[cfg(not(test))]\nfn h() "
      "{}\n#[tokio::test]\nfn t() {}";
  std::string found;
  for (const bool inactive : inactive_lines(text, language_for("a.rs"))) found += inactive ? 'x' : '.';
  EXPECT_EQ(found, ".xxx....xx");
}

TEST(Languages, FindWhatAFileImports) {
  const std::set<std::string> paths{
      "m/src/a/b/Near.java", "m/src/a/b/Unused.java", "m/src/a/c/Far.java", "p/util.py",    "p/sub/__init__.py",
      "p/sub/deep.py",       "net/conn.go",           "net/conn_test.go",   "util/util.go", "c/src/lib.rs",
      "c/src/io/mod.rs",     "c/src/io/buf.rs",       "c/src/net/tcp.rs",   "lib/util.ts",  "lib/x/index.js"};
  const FileTree tree{[&](const std::string& path) { return paths.contains(path); },
                      [&](std::string_view folder) {
                        Texts names;
                        for (const std::string& path : paths) {
                          if (git::folder_of(path) == folder) names.emplace_back(git::name_of(path));
                        }
                        return names;
                      }};
  const std::tuple<const char*, const char*, Texts> table[] = {
      {"m/src/a/b/A.java",
       "package a.b;\nimport static a.c.Far.go;\nimport java.util.List;\nclass A { Near n; }",
       {"m/src/a/b/Near.java", "m/src/a/c/Far.java"}},
      {"p/x/a.py",
       "import os\nfrom ..util import f\nfrom p.sub import deep as d\n",
       {"p/util.py", "p/sub/__init__.py", "p/sub/deep.py"}},
      {"net/dial.go",
       "package net\nimport (\n\t\"util\"\n\tu \"example.org/m/util\"\n)\n",
       {"net/conn.go", "util/util.go"}},
      {"c/src/net.rs",
       "use std::io;\nmod tcp;\nuse crate::{io::buf::Buf, gone};",
       {"c/src/net/tcp.rs", "c/src/io/mod.rs", "c/src/io/buf.rs"}},
      {"lib/y/a.ts",
       "import { f } from '../util.js'\nconst x = require(\"../x\"), fs = require('fs')",
       {"lib/util.ts", "lib/x/index.js"}},
  };
  for (const auto& [path, text, expected] : table) EXPECT_EQ(imported_files(path, text, tree), expected) << path;
}

TEST(Conventions, TellKindsOfFile) {
  using enum FileKind;
  const std::pair<FileKind, Texts> table[] = {
      {kSource,
       {"version.c", "src/main/java/o/test/MockTest.java", "spec/Key.java", "key_gen.go", "a/version.py",
        "contest.rs"}},
      {kOther, {"parse.y", "install.sh", "news.php", "CMakeLists.txt", "requirements.txt", "package.json"}},
      {kTest,
       {"src/test/java/A.java", "ATests.java", "p/test_a.py", "a_test.go", "x/testdata/a.go", "src/tests.rs",
        "a.spec.ts", "__tests__/a.js"}},
      {kGenerated, {"Cargo.lock", "package-lock.json", "go.sum", "a.min.js", "dist/a.js", "a.pb.go", "a_pb2.py"}},
      {kDocument, {"AUTHORS", "CHANGELOG.md", "VERSION", "p/_version.py", "doc/a.txt", "newsfragments/12.bugfix"}},
  };
  for (const auto& [kind, paths] : table) {
    for (const std::string& path : paths) EXPECT_EQ(kind_of(path), kind) << path;
  }
}

TEST(Conventions, TellAVersionBumpFromARepair) {
  const std::tuple<const char*, const char*, const char*, bool> table[] = {
      {"version.py", "__version__ = '1.2'\nRELEASE_HEAD = 'fffffffffffffffffffffffffffffffffffffff1'",
       "__version__ = '1.3'\nRELEASE_HEAD = '6aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'", true},
      {"VERSION", "1.2.3", "1.2.4", true},
      {"package.json", R"("version": "1.2.3-rc.1",)", R"("version": "1.2.3",)", true},
      {"ver.h", "#define X_VERSION \"8.1.0-DEV\"\n#define X_PATCH 0", "#define X_VERSION \"8.1.1\"\n#define X_PATCH 1",
       true},
      {"a.c", "#define TLS_VERSION 0x0301", "#define TLS_VERSION 0x0303", false},
      {"a.py", "MIN_VERSION = '1.2'", "MIN_VERSION = '1.3'", false},
      {"a.go", "ok := version < 1.2", "ok := version < 1.3", false},
      {"version.c", "char version[16];", "char version[32];", false},
      {"a.c", "version = \"1.2\";\nn = 4;", "version = \"1.3\";\nn = 5;", false},
  };
  for (const auto& [path, before, after, bumps] : table)
    EXPECT_EQ(bumps_version(path, Lines(before, language_for(path)), Lines(after, language_for(path))), bumps) << after;
}

TEST(Languages, AnyBytesGiveASoundResult) {
  constexpr std::string_view kParts[] = {
      "(",     ")",     "{",    "}",   "()",    "{}",      "[",        "]",      ";",    ":",     ",",      "=",
      "<",     ">",     "\"",   "'",   "`",     "\"\"\"",  "${",       "/",      "/*",   "#",     "@",      "\\",
      "\n",    "\n",    "\n  ", "x",   "x",     "f(x)",    "=>",       "->",     "?",    ".",     "if",     "else",
      "for",   "while", "do",   "try", "catch", "finally", "switch",   "match",  "case", "break", "return", "defer",
      "class", "enum",  "impl", "def", "func",  "fn",      "function", "import", "from", "use",   "var",    "package"};
  const std::tuple<const char*, const char*, const char*> frames[] = {
      {"a.java", "void f() {", "}"}, {"a.py", "def f():\n  ", ""},    {"a.go", "func f() {", "}"},
      {"a.rs", "fn f() {", "}"},     {"a.js", "function f() {", "}"}, {"a.ts", "f() {", "}"}};
  const FileTree empty{[](const std::string&) { return false; }, [](std::string_view) { return Texts(); }};
  std::mt19937 random(1);
  int parsed = 0;
  for (int round = 0; round < 12000; ++round) {
    const auto& [path, before, after] = frames[round % std::size(frames)];
    std::string text;
    for (size_t left = random() % 10; left > 0; --left)
      text.append(kParts[random() % std::size(kParts)]).append(random() % 2, ' ');
    if (random() % 2 == 0) text.insert(0, before).append(after);
    SCOPED_TRACE(text);
    const Language& language = language_for(path);
    const int count = git::count_lines(text);
    ASSERT_EQ(Lines::as_excerpt(text, language).size(), count);
    ASSERT_EQ(inactive_lines(text, language).size(), count);
    ASSERT_THAT(imported_files(path, text, empty), testing::IsEmpty());
    int line = -1;
    for (const Definition& each : outline(text, language)) {
      ASSERT_TRUE(line < each.first_line && each.first_line <= each.body_line && each.body_line <= each.last_line &&
                  each.last_line < count);
      line = each.last_line;
    }
    const CodeGraph graph = build_code_graph(text, language);
    parsed += graph.parsed ? 1 : 0;
    line = 0;
    for (const Statement& each : graph.statements) {
      ASSERT_TRUE(line <= each.first_line && each.first_line <= each.last_line && each.last_line < count);
      line = each.last_line;
    }
  }
  EXPECT_GT(parsed, 300);
}

}  // namespace
}  // namespace tracevic::lang
