#include "change/trace.h"

#include "dossier/parser_project.h"

namespace tracevic {
namespace {

using testing::HasSubstr;

/// "path:line" for each frame, with " |" after each stack.
std::string places_in(std::string_view trace) {
  std::string text;
  for (const auto& stack : change::parse_trace(trace)) {
    for (const change::PrintedFrame& frame : stack) text += frame.path + ':' + std::to_string(frame.line) + ' ';
    text += '|';
  }
  return text;
}

TEST(ParseTrace, ReadsEachToolsFramesInnermostFirst) {
  const std::vector<std::pair<std::string_view, std::string_view>> table{
      {"==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x60 at pc 0x4f\n"
       "    #0 0x4f in ns::f(int, char*) /b/a.cc:12:5\n    #1 0x5f in _start (/bin/a+0x10)\n\n"
       "\x1b[1m\x1b[35mfreed by thread T0 here:\x1b[0m\n    #0 0x6f in g ../b.c:3\n",
       "/b/a.cc:12 |../b.c:3 |"},
      {"==7== Invalid read of size 4\n==7==    at 0x401: f (a.c:12)\n==7==    by 0x402: main (b.c:3)\n"
       "==7==  Address 0x4a is 0 bytes inside a block\n==7==    at 0x403: g (a.c:5)\n",
       "a.c:12 b.c:3 |a.c:5 |"},
      {"#0  f (url=0x5 \"example.org:80\") at src/a.c:12\n#1  0x4 in main (count=1)\n    at b.c:3\n",
       "src/a.c:12 b.c:3 |"},
      {"java.lang.NullPointerException\n\tat app//org.x.Reader$1.read(Reader.java:12)\n\tat Main.main(Main.java:3)\n"
       "\tat java.base/a.B.c(Native Method)\n",
       "org/x/Reader.java:12 Main.java:3 |"},
      {"Traceback (most recent call last):\n  File \"/my app/main.py\", line 3, in <module>\n    f()\n"
       "  File \"C:\\app\\a.py\", line 12, in f\nKeyError: 1\n",
       "C:/app/a.py:12 /my app/main.py:3 |"},
      {"goroutine 1 [running]:\nmain.(*T).f(0x1)\n\t/go/a.go:12 +0x1d\nmain.main()\n\t/go/b.go:3 +0x2\n",
       "/go/a.go:12 /go/b.go:3 |"},
      {"thread 'main' panicked at src/a.rs:12:5:\n   2: app::main\n             at ./src/main.rs:3:5\n",
       "src/a.rs:12 ./src/main.rs:3 |"},
      {"\xef\xbb\xbfsrc/a.c:12 \r\nb.c:3\r\n", "src/a.c:12 b.c:3 |"},
      {"It crashed at 12:30 on 10.0.0.1:80.\n", ""},
  };
  for (const auto& [trace, places] : table) EXPECT_EQ(places_in(trace), places) << trace;
}

using Trace = ParserProject;

TEST_F(Trace, AFrameInAnotherFileIsTracedAndIsASite) {
  const std::string trace =
      file("trace",
           "#0 0x1 in memcpy ../sanitizer/interceptors.inc:827\n"
           "#1 0x2 in read_name /build/p/src/parser.c:14\n#2 0x3 in main /build/p/src/main.c:3\n");
  EXPECT_THAT(json({"find", "main"})["root_cause_lines"].dump(), testing::Not(HasSubstr("serve_again")));
  Json lines = json({"find", "main", "--trace", trace})["root_cause_lines"];
  const auto line = std::ranges::find(lines, Json("src/main.c"), [](const Json& it) { return it["path"]; });
  ASSERT_NE(line, lines.end());
  EXPECT_EQ((*line)["role"], "frame");
  EXPECT_EQ((*line)["chain"][0]["commit"], caller.hex());
  const Json site = json({"dossier", "main", "--trace", trace})["sites"].back();
  EXPECT_EQ(site["kind"], "frame");
  EXPECT_EQ(site["operation"], "return serve_again(2);");
}

TEST_F(Trace, AFrameFromAnotherRevisionIsFoundByItsFunction) {
  const Json dossier = json({"dossier", "main", "--trace", file("trace", "==1== at 0x1: checksum (parser.c:13)\n")});
  EXPECT_EQ(dossier["sites"].back()["function"], "checksum");
  EXPECT_THAT(dossier["notes"].dump(), HasSubstr("elsewhere"));
}

TEST_F(Trace, OneThatSaysNothingIsRefused) {
  for (const auto& [trace, error] :
       {std::pair("", "no frame with a file"), {"other.c:3\n", "no frame of the trace lies"}}) {
    const ProgramRun run = tracevic({"find", "main", "--trace", file("trace", trace)});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, HasSubstr(error));
  }
}

}  // namespace
}  // namespace tracevic
