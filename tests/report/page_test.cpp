// Draws the page in Chromium, with a script that acts as a reader and writes down what it sees.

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

using ::testing::HasSubstr;
using ::testing::Not;

const std::string kMarkup = R"(</script><!-- <b id="leak">{{data}}&amp;\N)";

constexpr const char* kReaderScript = R"js(<script>
const seen = {};
const one = (selector) => document.querySelector(selector);
const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent).join("|");
const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
seen.verdict = texts("#verdict h1");
seen.leaks = document.querySelectorAll("#leak").length;
seen.hidden = [...document.querySelectorAll("section[hidden]")].map((node) => node.id).join(" ");
seen.background = getComputedStyle(document.body).backgroundColor;
seen.added = texts("#fix .added .text");
if (one("#chains .dot")) {
  seen.marked = texts("#fix tr:has(.rank) .text");
  seen.runs = texts("#releases > .release-line .run");
  one(".run.affected").click();
  seen.reasons = texts("#release-reasons li");
  one("#chains tbody .dot").focus();
  press("ArrowRight");
  seen.words = texts("#step del") + " > " + texts("#step ins");
  seen.chosen = texts("#commit-body b");
  seen.traced_nodes = document.querySelectorAll("#graph .corresponds").length;
}
document.body.replaceChildren("SEEN" + [...new TextEncoder().encode(JSON.stringify(seen))].join(" ") + " END");
</script></body>)js";

class Report : public releases::Project {
 protected:
  Report() {
    inducing = change("Shorten " + kMarkup + "\xff", {{"SCRATCH_SIZE", "length"}});
    release("v1.1<i>");
    fix = change("Bound the copy", {{"file, length);", "file, MIN(length, LIMIT)); // " + kMarkup}});
    release("v1.2<i>");
  }

  /// With the inducing commit selected and the deleted line first, whatever the model thinks.
  std::pair<Dossier, std::vector<Subgraph>> investigate() const {
    const Investigation open = Analyzer().open({repo.path(), {fix.hex()}, true, 0});
    Dossier dossier = open.dossier();
    std::vector<Subgraph> graph = open.graph();
    dossier.findings.selected = {inducing.hex()};
    dossier.impact = open.impact({{inducing.hex()}});
    std::vector<Findings::Line>& lines = dossier.findings.root_cause_lines;
    const size_t deleted = std::ranges::find(lines, "deleted", &Findings::Line::role) - lines.begin();
    std::swap(lines.at(0), lines.at(deleted));
    std::swap(graph.at(0), graph.at(deleted));
    return {dossier, graph};
  }
};

class Page : public Report {
 protected:
  void SetUp() override {
    if (run_program({"sh", "-c", "command -v chromium"}).status != 0) GTEST_SKIP() << "no chromium is on PATH";
  }

  static Json read(const std::string& page, const std::vector<std::string>& options = {}) {
    const TemporaryFolder folder;
    write_file(folder.path() / "page.html", replaced(page, "</body>", kReaderScript));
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
    const size_t start = run.out.find("<body>SEEN");
    if (start == std::string::npos) throw std::runtime_error("the page was not drawn: " + run.err);
    std::istringstream numbers(run.out.substr(start + 10));
    std::string text;
    for (int byte = 0; numbers >> byte;) text += static_cast<char>(byte);
    return Json::parse(text);
  }
};

TEST_F(Page, ShowsTheAnswerAndKeepsRepositoryTextAsText) {
  const auto [dossier, graph] = investigate();
  const Json seen = read(to_html(dossier, graph));
  EXPECT_EQ(seen["verdict"], "Shorten " + kMarkup + "\uFFFD");
  EXPECT_EQ(seen["leaks"], 0);
  EXPECT_EQ(seen["hidden"], "");
  EXPECT_THAT(seen["added"].get<std::string>(), HasSubstr(kMarkup));
  EXPECT_THAT(seen["marked"].get<std::string>(), HasSubstr("copy_bounded(chunk->data, reader->file, length);"));
  EXPECT_EQ(seen["runs"], "v1.0 unaffected|v1.1<i> affected|v1.2<i> fixed");
  EXPECT_THAT(seen["reasons"].get<std::string>(), HasSubstr("the fix is missing"));
  EXPECT_EQ(seen["words"], "SCRATCH_SIZE > length");
  EXPECT_EQ(seen["chosen"], seen["verdict"]);
  EXPECT_EQ(seen["traced_nodes"], 3);
  EXPECT_EQ(seen["background"], "rgb(244, 245, 247)");
}

TEST_F(Page, SaysSoWhenThereIsNoAnswerAndFollowsTheDarkScheme) {
  const Json seen = read(to_html({.fix = investigate().first.fix}, {}), {"--blink-settings=preferredColorScheme=0"});
  EXPECT_EQ(seen["verdict"], "No inducing commit can be named.");
  EXPECT_EQ(seen["hidden"], "commit chains releases graph");
  EXPECT_EQ(seen["background"], "rgb(14, 17, 22)");
}

TEST_F(Report, TheGraphJoinsTheTracedStatementAcrossRevisions) {
  const auto [dossier, graph] = investigate();
  const Json line = graph_to_json(dossier.findings, graph)["lines"][0];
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
  const auto [dossier, graph] = investigate();
  const std::string dot = graph_to_dot(dossier.findings, graph);
  EXPECT_THAT(dot, HasSubstr(R"(<b id=\"leak\">)"));
  EXPECT_THAT(dot, Not(HasSubstr("\xff")));
  EXPECT_THAT(dot, HasSubstr("[class=line_map"));
}

}  // namespace
}  // namespace tracevic::report
