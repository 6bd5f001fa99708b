#include <sys/mman.h>
#include <unistd.h>

#include "base/text.h"
#include "change/markers.h"
#include "change/message.h"
#include "change/trace.h"
#include "dataset/case_file.h"
#include "fuzz/targets.h"
#include "history/delta.h"
#include "lang/c/directives.h"
#include "lang/code_graph.h"
#include "lang/outline.h"
#include "tracevic/investigation.h"

namespace tracevic {
namespace {

const std::string kCode = R"(#include "list.h"
#define each(p) for (p = head; p; p = p->next)
static int __init f(struct s *p, int n) /* A
 * comment. */
{
#if A
	each(p) { if (!p->a[n++]) goto out; }
#else
	switch (n) { case 1: do { g("x\"", 'y'); } while (--n); break; }
#endif
out:	return n ? *p : R"x(raw)x"; // End
}
template <class T> struct C : B<T> { C() : a(1) { try { for (auto& x : y) [&] {}(); } catch (...) {} } };
)";

void read_message(std::string_view message) {
  const std::string blinded = change::blind(message);
  require(blinded.size() <= message.size() + 1, "blinding only takes away");
  const change::Wording wording(blinded);
  const change::Markers markers(message);
  require(printable(message, 40).find_first_of("\x1b\n\r\a") == std::string::npos, "no control character is shown");
}

void read_trace(std::string_view text) {
  for (const std::vector<change::PrintedFrame>& stack : change::parse_trace(text)) {
    require(!stack.empty(), "no stack is empty");
    for (const change::PrintedFrame& frame : stack) require(frame.line > 0, "lines count from 1");
  }
}

void read_case_file(std::string_view bytes) {
  for (const dataset::Case& one : dataset::read_cases(as_file(bytes))) {
    one.id_as_written();
    if (!one.error.empty()) continue;
    require(!one.fix.empty() && !one.repo.empty(), "a good case names a repository and a fix");
    require(one.repo[0] != '/' && std::ranges::count(split(one.repo, '/'), "..") == 0, "no case leaves --repos");
  }
}

/// Two revisions of a file, with a form feed between them.
void read_revisions(std::string_view after) {
  const std::string_view before = take_until(after, '\f');
  std::string rebuilt;
  const char* copied = before.data();
  const char* line_start = before.data();
  int line = 0;
  for (const git::TextHunk& hunk : git::diff_lines(before, after)) {
    std::string_view rest = before.substr(line_start - before.data());
    for (; line < hunk.old_start; ++line) take_until(rest, '\n');
    line_start = rest.data();
    rebuilt.append(copied, line_start).append(hunk.added);
    copied = line_start + hunk.removed.size();
  }
  require(rebuilt.append(copied, before.data() + before.size()) == after, "the hunks turn one text into the other");

  const lang::Language& language = lang::language_for("a.c");
  const history::Delta delta(history::delta_record(before, after, language), language);
  for (int index = 0; index < std::min(delta.added().lines.size(), 50); ++index) {
    const int hunk = delta.added().hunk_of(index);
    const int new_line = delta.hunks()[hunk].new_start + index - delta.added().starts[hunk];
    require(delta.place_of(new_line).added, "an added line lies in a hunk");
    for (const history::Reach reach : {history::Reach::kSameDelta, history::Reach::kOtherDelta}) {
      const history::LineMatch match = history::match_line(delta.added(), index, delta.removed(), reach);
      if (match.quality != history::LineMatch::Quality::kNone)
        require(delta.old_line_of(match.index) < git::count_lines(before), "a match is a line of the old text");
    }
  }
}

void read_code(std::string_view text) {
  for (const lang::Definition& definition : lang::outline(text, lang::language_for("a.c")))
    require(definition.first_line <= definition.last_line, "a definition ends after it starts");

  lang::included_paths(text);
  const lang::MacroContext macros(std::make_shared<const std::string>(text), nullptr);
  for (const char* path : {"a.c", "a.cpp"}) {
    const lang::CodeGraph graph = lang::build_code_graph(text, lang::language_for(path), macros);
    const auto is_node = [&](int index) { return index >= 0 && index < graph.statements.size(); };
    for (const lang::Statement& statement : graph.statements) {
      require(statement.first_line >= 0 && statement.last_line < git::count_lines(text),
              "a statement lies in the text");
      require(statement.parent == -1 || is_node(statement.parent), "a parent is a statement");
    }
    for (const auto* edges : {&graph.control, &graph.data}) {
      for (const lang::FlowEdge& edge : *edges)
        require(is_node(edge.from) && is_node(edge.to), "an edge joins statements");
    }
  }
}

}  // namespace

std::string as_file(std::string_view bytes) {
  static const int file = memfd_create("input", MFD_CLOEXEC);
  require(ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == bytes.size(),
          "the file is written");
  return "/proc/self/fd/" + std::to_string(file);
}

std::vector<FuzzTarget> text_targets() {
  const size_t head = kCode.find("static");
  const size_t tail = kCode.find("template");
  return {
      {"message",
       read_message,
       {"net: Revert \"fix readPacket()\"\n\ncommit 0123456789ab upstream.\nSee https://example.org/a, abcdef12 (\"x "
        "y\").\n\n"
        "Fixes: abcdef123456 (\"a b\")\n(cherry picked from commit 0123456789abcdef0123456789abcdef01234567)\n"}},
      {"trace",
       read_trace,
       {"\x1b[1m    #0 0x4f in f(int) /a/b.c:12:5\n==1==    at 0x40: g (b.c:3)\n\tat m/a.b.C.f(C.java:7)\n"
        "  File \"a.py\", line 3, in f\nmain.f()\n\t/a/b.go:12 +0x1d\n"}},
      {"cases",
       read_case_file,
       {R"({"id": 1, "repo": "a/b", "fix": ["abcd", "https://example.org/commit/abcdef12"], "kind": "bug"})"
        "\n",
        R"([{"repo_name": "a", "fix_commit_hash": "abcd", "earliest_issue_date": "2020-01-02T03:04:05"}])",
        "\xef\xbb\xbfId;Repo;Fix;Introduced\r\n\"x\"\"y\";a;ABCD;abce abcf\r\n"}},
      {"revisions",
       read_revisions,
       {kCode + '\f' + kCode.substr(tail) + kCode.substr(0, tail),
        "f(a,\n  b);\nx = 1;\f/* c */\nf(a, b);\r\nx = 2;\n"}},
      {"code", read_code, {kCode, kCode.substr(head, tail - head), "f() {\n  g(R\"(open\n}\n"}},
  };
}

}  // namespace tracevic
