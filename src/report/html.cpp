#include "report/html.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "report/dossier.h"
#include "report/impact.h"
#include "report/page_template.h"

namespace tracevic::report {
namespace {

constexpr size_t kMostLines = 12;
constexpr size_t kSubjectWidth = 160;
constexpr size_t kLongestMessage = 4000;  // Of a commit that the dossier does not describe.

/// What a commit's id follows in a link to it; empty for a host whose addresses are not known.
std::string commit_link(std::string_view url) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kHosts{
      {{"github.com", "/commit/"},
       {"gitlab.", "/-/commit/"},
       {"codeberg.org", "/commit/"},
       {"bitbucket.org", "/commits/"},
       {"googlesource.com", "/+/"},
       {"git.kernel.org", ".git/commit/?id="}}};
  if (url.find("://") == std::string_view::npos) return "";
  url.remove_prefix(url.find("://") + 3);
  for (const std::string_view ending : {"/", ".git"}) {
    if (url.ends_with(ending)) url.remove_suffix(ending.size());
  }
  for (const auto& [host, middle] : kHosts) {
    if (url.substr(0, url.find('/')).find(host) != std::string_view::npos)
      return std::string("https://").append(url).append(middle);
  }
  return "";
}

/// Passes every line of every string through `shown_code`, so that no text from the repository escapes it.
void make_printable(Json& value) {
  if (value.is_structured()) std::for_each(value.begin(), value.end(), make_printable);
  if (!value.is_string()) return;
  std::string shown;
  for (const std::string_view line : split(value.get_ref<const std::string&>(), '\n')) shown += shown_code(line) + '\n';
  if (!shown.empty()) shown.pop_back();
  value = std::move(shown);
}

/// Makes the data that the page's script draws: the dossier's JSON, and what the page shows beyond it.
class PageData {
 public:
  Json build(const Page& page) {
    const Findings& findings = page.findings;
    Json data = to_json(page.dossier);
    data.update({{"none", findings.none ? percent(*findings.none) : ""},
                 {"verdict", verdict_phrase(findings)},
                 {"selected", findings.selected},
                 {"notes", findings.notes},
                 {"link", commit_link(page.repository_url)},
                 {"lines", Json::array()}});
    if (findings.review) data["review"] = to_json(findings)["review"];
    for (const Dossier::Change& part : page.dossier.fix) add(part.commit, part.is_message_cut);
    for (size_t i = 0; i < page.dossier.candidates.size(); ++i) {
      const Dossier::Candidate& candidate = page.dossier.candidates[i];
      Json& entry = data["candidates"][i];
      add(candidate.commit, candidate.is_message_cut);
      entry["percent"] = candidate.probability ? percent(*candidate.probability) : "";
      if (page.impacts.contains(candidate.commit.id)) entry["impact"] = releases(page.impacts.at(candidate.commit.id));
    }
    for (size_t i = 0; i < std::min(kMostLines, findings.root_cause_lines.size()); ++i)
      data["lines"].push_back(chain(findings.root_cause_lines[i], i < page.graph.size() ? &page.graph[i] : nullptr));
    if (page.impact) data["impact"] = releases(*page.impact);
    for (const Commit& commit : page.dossier.declared) add(commit);
    for (const auto* leads : {&page.dossier.origins, &page.dossier.further}) {
      for (const Dossier::Lead& lead : *leads) add(lead.commit);
    }
    data["commits"] = std::move(commits_);
    data.erase("chains");
    make_printable(data);
    return data;
  }

 private:
  /// Lists the commit, and returns the id by which the page finds it.
  std::string add(const Commit& commit, std::optional<bool> was_cut = {}) {
    if (commits_.contains(commit.id)) return commit.id;
    commits_[commit.id] = {{"subject", printable(commit.subject, kSubjectWidth)},
                           {"author", printable(commit.author, kSubjectWidth)},
                           {"day", commit.date.substr(0, 10)},
                           {"time", commit.time},
                           {"trailer", fixes_trailer(commit.id, commit.subject)},
                           {"message", was_cut ? commit.message : commit.message.substr(0, kLongestMessage)},
                           {"cut", was_cut.value_or(commit.message.size() > kLongestMessage)}};
    return commit.id;
  }

  Json chain(const Findings::Line& line, const Subgraph* graph) {
    Json entry{{"path", line.path},   {"line", line.number},          {"text", line.text},
               {"score", line.score}, {"complete", line.is_complete}, {"steps", Json::array()}};
    for (const Findings::Step& step : line.chain) {
      entry["steps"].push_back({{"commit", add(step.commit)},
                                {"kind", step.kind},
                                {"carries", step.only_carries},
                                {"sure", step.is_sure},
                                {"path", step.path},
                                {"line", step.line},
                                {"before", step.before},
                                {"after", step.after}});
    }
    if (graph != nullptr) entry["graph"] = to_json(*graph);
    return entry;
  }

  Json releases(const Impact& impact) {
    Json data{{"source", source_phrase(impact)}, {"unfixed", impact.branches}, {"notes", impact.release_notes}};
    for (const char* list : {"introduced", "lines", "events", "doubts"}) data[list] = Json::array();
    for (const Commit& commit : impact.causes) data["introduced"].push_back(add(commit));
    const auto shown = [](const Impact::Verdict& it) {
      return Json{{"name", it.name}, {"status", it.status}, {"reason", it.reason}};
    };
    for (const Impact::Line& line : impact.lines) {
      Json& tags = data["lines"].emplace_back(Json::array());
      for (size_t tag = line.begin; tag < line.end; ++tag) tags.push_back(shown(impact.tag_verdicts[tag]));
    }
    // The tags that are no releases come last, and each stands alone.
    for (const Impact::Verdict& tag : impact.tag_verdicts) {
      if (tag.version.empty()) data["lines"].push_back(Json::array({shown(tag)}));
    }
    for (const Impact::Event& event : impact.events) {
      if (event.basis != "original") data["events"].push_back({{"commit", add(event.commit)}, {"text", event.text}});
    }
    for (const Impact::Doubt& doubt : impact.doubts)
      data["doubts"].push_back(
          {{"commit", add(doubt.commit)}, {"more", doubt.also_affected}, {"fewer", doubt.not_affected}});
    return data;
  }

  Json commits_ = Json::object();
};

}  // namespace

std::string to_html(const Page& page) {
  // Only "<" can end a script element or open a comment in it, and JSON has it only inside strings.
  std::string data;
  for (const char letter : to_line(PageData().build(page))) letter == '<' ? data += "\\u003c" : data += letter;
  constexpr std::string_view kSlot = "{{data}}";
  std::string text(kPageTemplate);
  return text.replace(text.find(kSlot), kSlot.size(), data);
}

}  // namespace tracevic::report
