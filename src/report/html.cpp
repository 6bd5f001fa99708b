#include "report/html.h"

#include <map>

#include "base/text.h"
#include "report/diff_rows.h"
#include "report/graph.h"
#include "report/page_template.h"
#include "report/printable.h"
#include "report/releases_text.h"

namespace tracevic::report {
namespace {

constexpr size_t kMostLines = 12;
constexpr size_t kLinesInDiff = 4;  // These are shown even where the fix changes nothing.
constexpr size_t kSubjectWidth = 100;
constexpr size_t kMostFiles = 24;
constexpr size_t kMostExcerpts = 10;  // Candidates whose own diff is shown.
constexpr size_t kMostExcerptFiles = 3;
constexpr size_t kMostExcerptRows = 48;
constexpr size_t kLongestMessage = 2000;

/// Makes the data that the page's script draws. All text from the repository passes through `printable`.
class PageData {
 public:
  PageData(history::History& history, const rank::Ranking& ranking)
      : history_(history),
        ranking_(ranking),
        lines_(std::span(ranking.lines).first(std::min(kMostLines, ranking.lines.size()))) {}

  Json build(const std::optional<releases::Releases>& releases) {
    Json data{{"fix", Json::array()},
              {"ranking", Json::array()},
              {"selected", ids_to_json(ranking_.selected)},
              {"declared", Json::array()},
              {"none", ranking_.none ? percent(*ranking_.none) : ""},
              {"verdict", verdict_phrase(ranking_)},
              {"lines", Json::array()},
              {"notes", Json::array()}};
    for (const change::Part& part : ranking_.fix.parts)
      data["fix"].push_back({{"commit", add(*part.commit)}, {"files", fix_diff(part)}});
    for (const rank::RankedCommit& ranked : ranking_.commits) data["ranking"].push_back(candidate(ranked));
    for (const git::CommitPtr& commit : history_.repository().commits(ranking_.declared))
      data["declared"].push_back(add(*commit));
    for (const rank::RootCauseLine& line : lines_) data["lines"].push_back(chain(line));
    for (const std::string& note : ranking_.notes) data["notes"].push_back(printable(note));
    if (releases) {
      data["releases"] = release_lines(*releases);
      for (const std::string& note : releases->notes) data["notes"].push_back(printable(note));
    }
    data["commits"] = std::move(commits_);
    return data;
  }

 private:
  /// Lists the commit, and returns the id by which the page finds it.
  std::string add(const git::Commit& commit) {
    std::string id = commit.id.hex();
    if (commits_.contains(id)) return id;
    std::string message;
    for (const std::string_view line : split(std::string_view(commit.message).substr(0, kLongestMessage), '\n'))
      message += shown_code(line) + '\n';
    commits_[id] = {{"subject", printable(commit.subject(), kSubjectWidth)},
                    {"author", printable(commit.author_name)},
                    {"day", commit.date().substr(0, 10)},
                    {"time", commit.commit_time},
                    {"message", message}};
    return id;
  }

  Json fix_diff(const change::Part& part) {
    std::vector<git::Change> files = part.changes->files;
    std::ranges::stable_partition(files, [&](const git::Change& file) {
      return std::ranges::count(lines_, file.path, &rank::RootCauseLine::path) > 0;
    });
    Json diff = Json::array();
    for (const git::Change& file : files) {
      RowChoice choice{.changes = true};
      if (diff.size() >= kMostFiles) choice.most = 0;
      for (const rank::RootCauseLine& line : lines_.first(std::min(kLinesInDiff, lines_.size()))) {
        if (line.path == file.path) choice.old_lines.push_back(line.line);
      }
      diff.push_back(diff_rows(history_.repository(), file, choice));
    }
    return diff;
  }

  /// What a candidate did around the traced lines, or if it touched none, in their files.
  Json excerpt(const git::Commit& commit) {
    std::map<std::string, std::vector<int>> touched;
    for (const rank::RootCauseLine& line : lines_) {
      for (const rank::TimelineStep& step : line.timeline) {
        if (step.commit->id == commit.id) touched[step.path].push_back(step.line);
      }
    }
    const bool is_in_chain = !touched.empty();
    for (const rank::RootCauseLine& line : is_in_chain ? lines_.first(0) : lines_) {
      touched[line.path];
      for (const rank::TimelineStep& step : line.timeline) touched[step.path];
    }
    Json diff = Json::array();
    for (const history::ChangesPtr changes = history_.changes(commit); const git::Change& file : changes->files) {
      if (!touched.contains(file.path) || diff.size() == kMostExcerptFiles) continue;
      diff.push_back(diff_rows(history_.repository(), file,
                               {.changes = !is_in_chain, .new_lines = touched[file.path], .most = kMostExcerptRows}));
    }
    return diff;
  }

  Json candidate(const rank::RankedCommit& ranked) {
    Json entry{{"commit", add(*ranked.commit)},
               {"probability", ranked.probability.value_or(0)},
               {"percent", ranked.probability ? percent(*ranked.probability) : ""},
               {"trailer", fixes_trailer(*ranked.commit)},
               {"evidence", Json::array()},
               {"files", &ranked - ranking_.commits.data() < kMostExcerpts ? excerpt(*ranked.commit) : Json::array()}};
    for (const rank::Reason& reason : ranked.evidence) entry["evidence"].push_back(printable(reason.text));
    return entry;
  }

  Json chain(const rank::RootCauseLine& line) {
    Json entry{{"path", printable(line.path)},
               {"line", line.line},
               {"text", shown_code(line.text)},
               {"score", line.score},
               {"complete", line.end == history::Chain::End::kOrigin},
               {"steps", Json::array()}};
    for (const rank::TimelineStep& step : line.timeline) {
      entry["steps"].push_back({{"commit", add(*step.commit)},
                                {"kind", name_of(step.kind)},
                                {"carries", history::only_carries(step.kind)},
                                {"sure", step.confidence >= 1},
                                {"path", printable(step.path)},
                                {"line", step.line},
                                {"before", shown_code(step.before)},
                                {"after", shown_code(step.after)}});
    }
    if (!ranking_.graph) return entry;
    entry["graph"] = subgraph_to_json(ranking_, line);
    for (Json& node : entry["graph"]["nodes"]) node["text"] = printable(node["text"].get<std::string>());
    return entry;
  }

  Json release_lines(const releases::Releases& releases) {
    const auto verdict = [](const releases::Verdict& one) {
      return Json{{"name", printable(one.name)},
                  {"status", releases::kStatusNames[static_cast<size_t>(one.status)]},
                  {"reason", one.reason}};
    };
    Json data{{"source", source_phrase(ranking_, releases)},
              {"introduced", Json::array()},
              {"lines", Json::array()},
              {"unfixed", Json::array()},
              {"turns", Json::array()},
              {"doubts", Json::array()}};
    for (const git::CommitPtr& commit : releases.introduced) data["introduced"].push_back(add(*commit));
    for (const releases::ReleaseLine& line : releases.lines) {
      Json& tags = data["lines"].emplace_back(Json::array());
      for (size_t tag = line.begin; tag < line.end; ++tag) tags.push_back(verdict(releases.tags[tag]));
    }
    for (const std::string& name : releases::affected_names(releases.branches))
      data["unfixed"].push_back(printable(name));
    for (const releases::Turn& turn : releases.turns) {
      if (turn.basis != releases::Basis::kOriginal)
        data["turns"].push_back({{"commit", add(*turn.commit)}, {"text", releases::describe(turn)}});
    }
    for (const releases::Doubt& doubt : releases.doubts)
      data["doubts"].push_back({{"commit", add(*doubt.commit)}, {"text", doubt_phrase(releases, doubt)}});
    return data;
  }

  history::History& history_;
  const rank::Ranking& ranking_;
  std::span<const rank::RootCauseLine> lines_;
  Json commits_ = Json::object();
};

}  // namespace

std::string to_html(history::History& history, const rank::Ranking& ranking,
                    const std::optional<releases::Releases>& releases) {
  // Only "<" can end a script element or open a comment in it, and JSON has it only inside strings.
  std::string data;
  for (const char letter : to_line(PageData(history, ranking).build(releases)))
    letter == '<' ? data += "\\u003c" : data += letter;
  constexpr std::string_view kSlot = "{{data}}";
  std::string page(kPageTemplate);
  return page.replace(page.find(kSlot), kSlot.size(), data);
}

}  // namespace tracevic::report
