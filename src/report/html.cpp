#include "report/html.h"

#include "base/text.h"
#include "report/impact.h"
#include "report/page_template.h"

namespace tracevic::report {
namespace {

constexpr size_t kMostLines = 12;
constexpr size_t kSubjectWidth = 100;
constexpr size_t kLongestMessage = 2000;
constexpr size_t kLongestLine = 400;
constexpr size_t kTabWidth = 4;

/// A line of code that is safe to show, with its tabs as spaces.
std::string shown_code(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  std::string spaced;
  for (const char letter : line.substr(0, 4 * kLongestLine))
    spaced.append(letter == '\t' ? kTabWidth - spaced.size() % kTabWidth : 1, letter == '\t' ? ' ' : letter);
  return printable(spaced, kLongestLine);
}

Json diffs(const std::vector<Dossier::File>& files) {
  Json list = Json::array();
  for (const Dossier::File& file : files) {
    Json rows = Json::array();
    for (const auto& [sign, old_line, new_line, text] : file.rows)
      rows.push_back(Json::array({std::string(1, sign), old_line, new_line, shown_code(text)}));
    list.push_back({{"path", printable(file.path)}, {"rows", std::move(rows)}, {"cut", file.is_cut}});
  }
  return list;
}

/// Makes the data that the page's script draws. All text from the repository passes through `printable`.
class PageData {
 public:
  Json build(const Dossier& dossier, const std::vector<Subgraph>& graph) {
    const Findings& findings = dossier.findings;
    Json data{{"none", findings.none ? percent(*findings.none) : ""}, {"verdict", verdict_phrase(findings)}};
    for (const char* list : {"fix", "ranking", "declared", "lines", "notes"}) data[list] = Json::array();
    data["selected"] = findings.selected;
    for (const auto& [commit, files] : dossier.fix)
      data["fix"].push_back({{"commit", add(commit)}, {"files", diffs(files)}});
    for (const auto& [commit, files] : dossier.candidates) {
      const Findings::Candidate& candidate = findings.ranking[data["ranking"].size()];
      data["ranking"].push_back({{"commit", add(commit)},
                                 {"probability", candidate.probability},
                                 {"percent", findings.none ? percent(candidate.probability) : ""},
                                 {"trailer", fixes_trailer(commit.id, commit.subject)},
                                 {"evidence", Json::array()},
                                 {"files", diffs(files)}});
      for (const std::string& text : candidate.evidence) data["ranking"].back()["evidence"].push_back(printable(text));
    }
    for (const Commit& commit : dossier.declared) data["declared"].push_back(add(commit));
    for (size_t i = 0; i < std::min(kMostLines, findings.root_cause_lines.size()); ++i)
      data["lines"].push_back(chain(findings.root_cause_lines[i], i < graph.size() ? &graph[i] : nullptr));
    if (dossier.impact) data["releases"] = release_lines(*dossier.impact);
    for (const std::string& note : findings.notes) data["notes"].push_back(printable(note));
    for (const std::string& note : dossier.impact ? dossier.impact->release_notes : std::vector<std::string>())
      data["notes"].push_back(printable(note));
    data["commits"] = std::move(commits_);
    return data;
  }

 private:
  /// Lists the commit, and returns the id by which the page finds it.
  std::string add(const Commit& commit) {
    const std::string& id = commit.id;
    if (commits_.contains(id)) return id;
    std::string message;
    for (const std::string_view line : split(std::string_view(commit.message).substr(0, kLongestMessage), '\n'))
      message += shown_code(line) + '\n';
    commits_[id] = {{"subject", printable(commit.subject, kSubjectWidth)},
                    {"author", printable(commit.author)},
                    {"day", commit.date.substr(0, 10)},
                    {"time", commit.time},
                    {"message", message}};
    return id;
  }

  Json chain(const Findings::Line& line, const Subgraph* graph) {
    Json entry{{"path", printable(line.path)}, {"line", line.number},          {"text", shown_code(line.text)},
               {"score", line.score},          {"complete", line.is_complete}, {"steps", Json::array()}};
    for (const Findings::Step& step : line.chain) {
      entry["steps"].push_back({{"commit", add(step.commit)},
                                {"kind", step.kind},
                                {"carries", step.only_carries},
                                {"sure", step.is_sure},
                                {"path", printable(step.path)},
                                {"line", step.line},
                                {"before", shown_code(step.before)},
                                {"after", shown_code(step.after)}});
    }
    if (graph == nullptr) return entry;
    entry["graph"] = to_json(*graph);
    for (Json& node : entry["graph"]["nodes"]) node["text"] = printable(node["text"].get<std::string>());
    return entry;
  }

  Json release_lines(const Impact& impact) {
    const auto verdict = [](const Impact::Verdict& one) {
      return Json{{"name", printable(one.name)}, {"status", one.status}, {"reason", one.reason}};
    };
    Json data{{"source", source_phrase(impact)}, {"introduced", Json::array()}, {"lines", Json::array()},
              {"unfixed", Json::array()},        {"turns", Json::array()},      {"doubts", Json::array()}};
    for (const Commit& commit : impact.causes) data["introduced"].push_back(add(commit));
    for (const Impact::Line& line : impact.lines) {
      Json& tags = data["lines"].emplace_back(Json::array());
      for (size_t tag = line.begin; tag < line.end; ++tag) tags.push_back(verdict(impact.tag_verdicts[tag]));
    }
    for (const std::string& name : impact.branches) data["unfixed"].push_back(printable(name));
    for (const Impact::Event& event : impact.events) {
      if (event.basis != "original") data["turns"].push_back({{"commit", add(event.commit)}, {"text", event.text}});
    }
    for (const Impact::Doubt& doubt : impact.doubts)
      data["doubts"].push_back({{"commit", add(doubt.commit)}, {"text", doubt_phrase(impact, doubt)}});
    return data;
  }

  Json commits_ = Json::object();
};

}  // namespace

std::string to_html(const Dossier& dossier, const std::vector<Subgraph>& graph) {
  // Only "<" can end a script element or open a comment in it, and JSON has it only inside strings.
  std::string data;
  for (const char letter : to_line(PageData().build(dossier, graph)))
    letter == '<' ? data += "\\u003c" : data += letter;
  constexpr std::string_view kSlot = "{{data}}";
  std::string page(kPageTemplate);
  return page.replace(page.find(kSlot), kSlot.size(), data);
}

}  // namespace tracevic::report
