// Draws the page in Chromium, with a script that acts as a reader and writes down what it sees.

#include <fmt/core.h>
#include <unistd.h>

#include <set>
#include <sstream>

#include "base/file.h"
#include "releases/project.h"
#include "report/findings.h"
#include "report/html.h"
#include "support/program.h"

namespace tracevic::report {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

const std::string kMarkup = R"(</script><!-- <b id="leak">{{data}}&amp;\N)";

constexpr const char* kScriptStart = R"js(<script>
const seen = {};
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent).join("|");
const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
)js";
constexpr const char* kScriptEnd = R"js(
document.body.replaceChildren("SEEN" + [...new TextEncoder().encode(JSON.stringify(seen))].join(" ") + " END");
</script></body>)js";

constexpr const char* kFirstLook = R"js(
seen.verdict = texts("#verdict h1");
seen.leaks = document.querySelectorAll("#leak").length;
seen.hidden = [...document.querySelectorAll("section[hidden], aside[hidden]")].map((node) => node.id).join(" ");
seen.background = getComputedStyle(document.body).backgroundColor;
seen.added = texts("#fix .added .text");
if (one("#chains .dot")) {
  seen.marked = texts("#fix tr:has(.rank) .text");
  seen.runs = texts("#releases-body > .release-line .run");
  one(".run.affected").click();
  seen.reasons = texts(".reasons li");
  one("#chains tbody .dot").focus();
  press("ArrowRight");
  seen.words = texts("#step del") + " > " + texts("#step ins");
  seen.chosen = texts("#commit-body > b");
  seen.traced_nodes = document.querySelectorAll("#graph .corresponds").length;
})js";

// Doubts the answer, and follows each kind of choice. Something is in view if it is what a tap on its corner would hit.
constexpr const char* kDoubter = R"js(
seen.out_of_view = [];
const check = (name, node) => {
  const box = node.getBoundingClientRect();
  if (!node.contains(document.elementFromPoint(box.left + 6, box.top + 6))) seen.out_of_view.push(name);
};
const tap = (node) => { node.scrollIntoView({ block: "end", inline: "nearest" }); node.focus(); node.click(); };
const candidate = (subject) => all("button.candidate").find((row) => row.textContent.includes(subject));
seen.width = innerWidth;
seen.overflow = document.documentElement.scrollWidth - document.documentElement.clientWidth;
seen.narrowest_subject = Math.min(...all(".subject").map((node) => node.clientWidth));
tap(candidate("Read chunks directly"));
check("candidate", one("#commit-body b"));
seen.first = texts("#trailers pre, #in-brief, #releases-body .run.affected");
tap(candidate("Step 30"));
seen.second = texts("#trailers pre, #in-brief, #releases-body .run.affected");
seen.functions = texts("#commit-body > .file .function");
seen.link = [one("#commit-body a").href, one("#commit-body a").textContent];
seen.cut = texts("#commit-body .message .cut");
one("#tag").scrollIntoView({ block: "end" });
one("#tag").value = "2_17";
one("#tag").dispatchEvent(new Event("input"));
seen.tag = texts("#tag-result");
check("tag", one("#tag-result"));
tap(one(".run.affected"));
check("reasons", one(".reasons ul"));
tap(one("#fix button.rank"));
check("badge", one("#step"));
tap(all("#chains tbody tr").sort((a, b) => b.querySelectorAll(".dot").length - a.querySelectorAll(".dot").length)[0].querySelector(".dot"));
seen.steps = [];
for (const key of [...Array(60).fill("ArrowRight"), ...Array(60).fill("ArrowLeft"), "ArrowDown", "ArrowUp"]) {
  press(key);
  check(key, document.activeElement);
  check("step", one("#step"));
  seen.steps.push(texts("#step h3"));
}
seen.says_more = /and \d+ more(?! files)/.test(one("main").innerText);)js";

class Report : public releases::Project {
 protected:
  Report() {
    inducing = change("Shorten " + kMarkup + "\xff", {{"SCRATCH_SIZE", "length"}});
    release("v1.1<i>");
    fix = change("Bound the copy", {{"file, length);", "file, MIN(length, LIMIT)); // " + kMarkup}});
    release("v1.2<i>");
  }

  /// With the inducing commit selected and the deleted line first, whatever the model thinks.
  Page investigate() const {
    const Investigation open = Analyzer().open({repo.path(), {fix.hex()}, true, 0});
    Page page{open.findings(), open.dossier({}), open.graph(), open.impact({{inducing.hex()}})};
    page.findings.selected = {inducing.hex()};
    std::vector<Findings::Line>& lines = page.findings.root_cause_lines;
    const size_t deleted = std::ranges::find(lines, "deleted", &Findings::Line::role) - lines.begin();
    std::swap(lines.at(0), lines.at(deleted));
    std::swap(page.graph.at(0), page.graph.at(deleted));
    return page;
  }
};

class Drawn : public Report {
 protected:
  void SetUp() override {
    if (run_program({"sh", "-c", "command -v chromium"}).status != 0) GTEST_SKIP() << "no chromium is on PATH";
  }

  static Json read(const std::string& page, const std::string& script, const std::vector<std::string>& options = {}) {
    const TemporaryFolder folder;
    write_file(folder.path() / "page.html", replaced(page, "</body>", kScriptStart + script + kScriptEnd));
    std::vector<std::string> command{"chromium",
                                     "--headless",
                                     "--dump-dom",
                                     "--disable-background-networking",
                                     "--host-resolver-rules=MAP * ~NOTFOUND",
                                     "--user-data-dir=" + (folder.path() / "profile").string()};
    if (geteuid() == 0) command.emplace_back("--no-sandbox");
    command.insert(command.end(), options.begin(), options.end());
    command.push_back("file://" + (folder.path() / "page.html").string());
    const ProgramRun run = run_program(command);
    const size_t start = run.out.find(">SEEN");
    if (start == std::string::npos) throw std::runtime_error("the page was not drawn: " + run.err);
    std::istringstream numbers(run.out.substr(start + 5));
    std::string text;
    for (int byte = 0; numbers >> byte;) text += static_cast<char>(byte);
    return Json::parse(text);
  }
};

TEST_F(Drawn, ShowsTheAnswerAndKeepsRepositoryTextAsText) {
  const Json seen = read(to_html(investigate()), kFirstLook);
  EXPECT_EQ(seen["verdict"], "Shorten " + kMarkup + "\uFFFD");
  EXPECT_EQ(seen["leaks"], 0);
  EXPECT_EQ(seen["hidden"], "");
  EXPECT_THAT(seen["added"].get<std::string>(), HasSubstr(kMarkup));
  EXPECT_THAT(seen["marked"].get<std::string>(), HasSubstr("copy_bounded(chunk->data, reader->file, length);"));
  EXPECT_EQ(seen["runs"], "v1.1<i> affected");
  EXPECT_THAT(seen["reasons"].get<std::string>(), HasSubstr("the fix is missing"));
  EXPECT_EQ(seen["words"], "SCRATCH_SIZE > length");
  EXPECT_EQ(seen["chosen"], seen["verdict"]);
  EXPECT_EQ(seen["traced_nodes"], 3);
  EXPECT_EQ(seen["background"], "rgb(244, 245, 247)");
}

TEST_F(Drawn, SaysSoWhenThereIsNoAnswerAndFollowsTheDarkScheme) {
  const Json seen = read(to_html({.dossier = {.fix = investigate().dossier.fix}}), kFirstLook,
                         {"--blink-settings=preferredColorScheme=0"});
  EXPECT_EQ(seen["verdict"], "No inducing commit can be named.");
  EXPECT_EQ(seen["hidden"], "chains releases leads graph commit");
  EXPECT_EQ(seen["background"], "rgb(14, 17, 22)");
}

class LargePage : public Drawn {
 protected:
  /// A line that is edited 40 times and moved once, among 160 tags. Each edit also changes an earlier function.
  LargePage() {
    repo.git({"remote", "add", "origin", "https://github.com/maker/reader.git"});
    change("Read chunks directly", {{"MIN(length, LIMIT)", "length + 0"}});
    std::string message, tags;
    for (int line = 0; line < 4000; ++line) message += "It needs a long explanation.\n";
    for (int step = 1; step <= 40; ++step) {
      if (step == 20) move_file("lib/chunks.c");
      const std::string edited =
          replaced(text(), fmt::format("length + {})", step - 1), fmt::format("length + {})", step));
      repo.commit(
          fmt::format("Step {} of making the reader fit for the larger files of the new format\n\n{}", step, message),
          {{path, fmt::format("int version{0}(void) {{\n  return {0};\n}}\n{1}", step, edited)}});
      for (const char* patch : {"", ".1", ".2", ".3"})
        tags += fmt::format("create refs/tags/v2.{}{} {}\n", step, patch, repo.head().hex());
    }
    repo.git({"update-ref", "--stdin"}, tags);
    fix = change("Bound the copy again", {{"length + 40)", "MIN(length, LIMIT))"}});
  }
};

TEST_F(LargePage, AReaderWhoDoubtsTheAnswerCanFinishOnAnyScreen) {
  const std::string page = Analyzer().open({repo.path(), {fix.hex()}, true, 0}).findings_as("html");
  const std::string step = repo.git({"rev-parse", ":/^Step 30 "}).substr(0, 40);
  for (const int width : {1280, 500}) {
    SCOPED_TRACE(width);
    const Json seen = read(page, kDoubter, {"--window-size=" + std::to_string(width) + ",800"});
    const auto text_of = [&](const char* name) { return seen[name].dump(); };
    EXPECT_EQ(seen["width"], width);
    EXPECT_EQ(seen["out_of_view"], Json::array());
    EXPECT_EQ(seen["overflow"], 0);
    EXPECT_GT(seen["narrowest_subject"], 300);
    EXPECT_THAT(text_of("first"), AllOf(HasSubstr("Read chunks directly"), HasSubstr("Affected: v2.1 to v2.40.3")));
    EXPECT_THAT(text_of("second"),
                AllOf(HasSubstr("Fixes: " + step.substr(0, 12)), HasSubstr("v2.30 to v2.40.3 affected")));
    EXPECT_EQ(seen["functions"], "reader_next");
    EXPECT_EQ(seen["link"], Json::array({"https://github.com/maker/reader/commit/" + step, step}));
    EXPECT_THAT(text_of("cut"), HasSubstr("not shown"));
    EXPECT_THAT(text_of("tag"), AllOf(HasSubstr("v2.17.3: unaffected"), HasSubstr("; affected if ")));
    EXPECT_THAT(text_of("steps"), HasSubstr("renamed from src/reader.c"));
    EXPECT_EQ(seen["says_more"], false);
  }
}

TEST_F(Report, TheGraphJoinsTheTracedStatementAcrossRevisions) {
  const Page page = investigate();
  const Json line = graph_to_json(page.findings, page.graph)["lines"][0];
  std::vector<std::pair<Json, Json>> steps;
  std::set<std::string> types;
  for (const Json& edge : line["edges"]) {
    types.insert(edge["type"].get<std::string>());
    if (edge["type"] == "temporal_forward")
      steps.emplace_back(line["nodes"][edge["from"].get<int>()]["commit"],
                         line["nodes"][edge["to"].get<int>()]["commit"]);
  }
  EXPECT_EQ(types, (std::set<std::string>{"control", "data", "line_map", "temporal_backward", "temporal_forward"}));
  ASSERT_EQ(steps.size(), 2);
  EXPECT_EQ(steps[0], std::pair(Json(inducing.hex()), Json()));
  EXPECT_EQ(steps[1].second, inducing.hex());
}

TEST_F(Report, DotLabelsAreEscaped) {
  const Page page = investigate();
  const std::string dot = graph_to_dot(page.findings, page.graph);
  EXPECT_THAT(dot, HasSubstr(R"(<b id=\"leak\">)"));
  EXPECT_THAT(dot, Not(HasSubstr("\xff")));
  EXPECT_THAT(dot, HasSubstr("[class=line_map"));
}

}  // namespace
}  // namespace tracevic::report
