#include "flaw/flaw.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/parallel.h"
#include "flaw/sites.h"
#include "flaw/state.h"
#include "history/tracer.h"
#include "lang/conventions.h"

namespace tracevic::flaw {
namespace {

constexpr size_t kMostSites = 64;          // In one file. Each costs a search of every revision.
constexpr size_t kMostTokens = 3'000'000;  // In a larger file, only commits can show the repair.
constexpr size_t kMostTracedSites = 16;    // In one file. The others are known only in their form at the fix.
constexpr size_t kMostOldRevisions = 10;   // That are read for one site.
constexpr size_t kMostForms = 6;
constexpr int kLinesAround = 3;
constexpr float kKnownFit = 0.8F;  // Code that fits a form this well needs no form of its own.
constexpr size_t kMostDefinitions = 6;

/// The lower, the more surely a change is the repair. Only the best that a fix has become sites.
enum class Standing { kRepair, kBuild, kIncidental, kGenerated, kTest, kDocument };

Standing standing_of(std::string_view path) {
  switch (lang::kind_of(path)) {
    case lang::FileKind::kSource:
      return Standing::kRepair;
    case lang::FileKind::kOther:
      return lang::is_build_file(path) ? Standing::kBuild : Standing::kRepair;
    case lang::FileKind::kGenerated:
      return Standing::kGenerated;
    case lang::FileKind::kTest:
      return Standing::kTest;
    default:
      return Standing::kDocument;
  }
}

/// A file that the fix changes, with its sites.
struct ChangedFile {
  change::Edit edit;
  git::BlobPtr source;
  std::shared_ptr<const Text> before, after;  // Null if the file cannot be read as text.
  std::vector<CutSite> cuts;

  Standing standing(const CutSite& cut) const {
    return std::max(standing_of(edit.path), cut.is_incidental ? Standing::kIncidental : Standing::kRepair);
  }
};

void cut_file(history::History& history, ChangedFile& file) {
  git::Repository& repository = history.repository();
  const history::DeltaKey& key = file.edit.key;
  file.source = repository.blob(key.before);
  const git::BlobPtr after = key.after ? repository.blob(key.after) : std::make_shared<const std::string>();
  if (!file.source || !after || git::is_binary(*file.source) || git::is_binary(*after)) {
    file.cuts.push_back({.is_incidental = file.source && after});
    return;
  }
  file.before = std::make_shared<const Text>(file.source, file.edit.path);
  if (file.before->tokens().size() > kMostTokens) {
    file.before.reset();
    file.cuts.emplace_back();
    return;
  }
  file.after = std::make_shared<const Text>(after, file.edit.path);
  file.cuts = cut_sites(*file.before, *file.after, history.delta(key)->hunks(), kMostSites);
  // A change to nothing but comments or layout is known only by its commit.
  if (file.cuts.empty()) file.cuts.push_back({.is_incidental = true});
}

/// Follows data flow back from the operation.
void find_definitions(const history::SourceFile& source, const lang::Lines& text, Site& site) {
  const history::FunctionGraph function = source.function_at(site.operation.number - 1);
  const int start = function.statement_at(site.operation.number - 1);
  if (start < 0) return;
  const std::vector<lang::Statement>& statements = function.graph->statements;
  for (Operand& operand : site.operands) {
    const auto add = [&](int line) {
      if (operand.definitions.size() < kMostDefinitions && line + 1 != site.operation.number &&
          std::ranges::count(operand.definitions, line + 1, &SourceLine::number) == 0)
        operand.definitions.push_back(source_line(text, line));
    };
    const auto names_operand = [&](const std::string& defined) {
      return std::ranges::count(lang::names_in(defined), operand.name) > 0;
    };
    std::vector<int> found;
    for (const lang::FlowEdge& edge : function.graph->data) {
      if (edge.to == start && std::ranges::any_of(statements[edge.from].defines, names_operand))
        found.push_back(edge.from);
    }
    for (const int direct : std::vector(found)) {
      for (const lang::FlowEdge& edge : function.graph->data) {
        if (edge.to == direct && statements[edge.from].kind != lang::Statement::Kind::kSignature)
          found.push_back(edge.from);
      }
    }
    for (const int index : found) {
      add(function.first_line + statements[index].first_line);
      for (const std::string_view name : lang::names_in(statements[index].text)) {
        const auto callee = std::ranges::find(source.definitions(), name, &lang::Definition::name);
        if (callee == source.definitions().end() || name == site.function) continue;
        add(callee->first_line);
        for (int line = callee->body_line; line <= callee->last_line; ++line) {
          if (source_line(text, line).text.starts_with("return ")) add(line);
        }
      }
    }
  }
}

/// Learns the paths and the forms that a file's sites had, from the revisions that wrote the lines around them.
class OlderForms {
 public:
  OlderForms(history::History& history, history::Tracer& tracer, const ChangedFile& file)
      : repository_(history.repository()),
        tracer_(tracer),
        file_(file),
        lines_(lang::Lines::as_excerpt(*file.source, lang::language_for(file.edit.path))),
        past_(tracer.open({{file.edit.base, file.edit.path}}).front()) {}

  void learn(CutSite& cut, bool traces_lines) {
    const auto add_path = [&](const std::string& path) {
      if (std::ranges::count(cut.site.paths, path) == 0) cut.site.paths.push_back(path);
    };
    std::ranges::for_each(past_->paths, add_path);
    if (!traces_lines || !cut.forms) return;
    for (const history::LinePlace& place : revisions_of(cut.site)) {
      add_path(place.path());
      const Text* text = cut.forms->known.size() < kMostForms ? text_of(place) : nullptr;
      const std::vector<Match> copies =
          text ? match_site(*cut.forms, *text, Search::kUsualPlace) : std::vector<Match>();
      if (copies.empty() || !copies[0].lacks_repair) continue;
      if (copies[0].state == State::kVulnerable && copies[0].is_named && copies[0].alignment->fit >= kKnownFit)
        continue;
      Forms wider = *cut.forms;
      const Form& older = wider.known.emplace_back(form_at(copies[0], *text));
      std::ranges::move(twins_in(older, *text, copies[0].place.range.begin + copies[0].gap.begin),
                        std::back_inserter(wider.twins));
      // An older form may fit some other place in today's code better than the site's.
      if (tell_apart(wider, *file_.before, *file_.after)) cut.forms = std::move(wider);
    }
  }

 private:
  /// Newest first; of too many, an even choice.
  std::vector<history::LinePlace> revisions_of(const Site& site) {
    std::vector<history::LinePlace> places;
    // The history is that of the base, which a later part of an uncommitted fix has left behind.
    if (past_->revisions.empty() || past_->revisions.front().blob != site.blobs.before) return places;
    const int operation = site.operation.number - 1;
    for (int line = std::max(0, operation - kLinesAround); line <= operation + kLinesAround && line < lines_.size();
         ++line) {
      if (!lines_.is_code(line)) continue;
      for (const history::Step& step : tracer_.trace({past_, 0, line}, {&lines_, line}).steps) {
        const auto is_same = [&](const history::LinePlace& other) { return other.at().blob == step.place.at().blob; };
        if (std::ranges::none_of(places, is_same)) places.push_back(step.place);
      }
    }
    std::ranges::stable_sort(places, std::greater(), [](const history::LinePlace& place) { return place.at().time; });
    if (places.size() <= kMostOldRevisions) return places;
    std::vector<history::LinePlace> chosen(kMostOldRevisions);
    for (size_t i = 0; i < chosen.size(); ++i) chosen[i] = places[i * (places.size() - 1) / (chosen.size() - 1)];
    return chosen;
  }

  const Text* text_of(const history::LinePlace& place) {
    const auto [known, is_new] = texts_.try_emplace(place.at().blob);
    if (const git::BlobPtr source = is_new ? repository_.blob(place.at().blob) : nullptr)
      known->second = std::make_unique<const Text>(source, place.path());
    return known->second.get();
  }

  git::Repository& repository_;
  history::Tracer& tracer_;
  const ChangedFile& file_;
  lang::Lines lines_;
  const history::FileHistory* past_;
  std::map<git::ObjectId, std::unique_ptr<const Text>> texts_;
};

void complete_sites(history::History& history, history::SharedParses& parses, ChangedFile& file,
                    const std::shared_ptr<const std::set<std::string>>& neighbours) {
  const change::Edit& edit = file.edit;
  for (CutSite& cut : file.cuts) {
    cut.site.base = edit.base;
    cut.site.path = edit.path;
    cut.site.blobs = edit.key;
    cut.site.paths = {edit.path};
  }
  if (!file.before || file.cuts.empty()) return;
  const history::SourceFile source(history, parses, edit.base, edit.path, edit.key.before, file.source);
  history::Tracer tracer(history);
  OlderForms older(history, tracer, file);
  for (size_t i = 0; i < file.cuts.size(); ++i) {
    CutSite& cut = file.cuts[i];
    older.learn(cut, i < kMostTracedSites);
    if (cut.forms) cut.forms->neighbours = neighbours;
    if (!cut.site.operands.empty() && i < kMostTracedSites) find_definitions(source, file.before->lines(), cut.site);
    if (cut.forms) cut.site.forms = std::make_shared<const Forms>(std::move(*cut.forms));
  }
}

}  // namespace

Flaw read_flaw(history::History& history, history::SharedParses& parses, const change::Fix& fix) {
  std::map<Standing, std::vector<ChangedFile>> by_standing;
  for (change::Edit& edit : change::edits_of(history, fix)) {
    const Standing standing = standing_of(edit.path);
    if (edit.key.before != edit.key.after) by_standing[standing].push_back({std::move(edit)});
  }
  Standing best = Standing::kDocument;
  std::vector<ChangedFile> files;
  for (auto& [standing, own] : by_standing) {
    if (standing > best) break;
    std::vector<history::DeltaKey> keys;
    for (const ChangedFile& file : own) keys.push_back(file.edit.key);
    history.repository().prefetch(history::blobs_of(keys));
    parallel_for(own.size(), [&, &own = own](size_t i) { cut_file(history, own[i]); });
    for (ChangedFile& file : own) {
      for (const CutSite& cut : file.cuts) best = std::min(best, file.standing(cut));
      files.push_back(std::move(file));
    }
  }

  // Changes that the code cannot show, such as those to comments, give way to any that it can.
  const auto is_visible = [&](const ChangedFile& file) {
    return std::ranges::any_of(file.cuts, [&](const CutSite& cut) { return file.standing(cut) == best && cut.forms; });
  };
  const bool needs_forms = best > Standing::kBuild && std::ranges::any_of(files, is_visible);
  const auto neighbours = std::make_shared<std::set<std::string>>();
  for (const ChangedFile& file : files) {
    for (const Scope& scope : file.before ? file.before->scopes() : std::span<const Scope>())
      neighbours->insert(scope.name);
  }
  parallel_for(files.size(), [&](size_t i) {
    std::erase_if(files[i].cuts,
                  [&](const CutSite& cut) { return files[i].standing(cut) != best || (needs_forms && !cut.forms); });
    complete_sites(history, parses, files[i], neighbours);
  });

  Flaw flaw;
  for (ChangedFile& file : files) {
    if (std::ranges::any_of(file.cuts, [](const CutSite& cut) { return !cut.site.forms; }))
      flaw.notes.push_back(
          fmt::format("a change to {} cannot be recognised in code, so only commits can show it", file.edit.path));
    for (CutSite& cut : file.cuts) flaw.sites.push_back(std::move(cut.site));
  }
  return flaw;
}

std::vector<Site> sites_in_excerpt(const history::SourceFile& source, const lang::Lines& lines, int first_line,
                                   std::string before, std::string after, size_t most) {
  std::vector<git::Hunk> hunks;
  std::ranges::copy(git::diff_lines(before, after), std::back_inserter(hunks));
  const Text old_text(std::make_shared<const std::string>(std::move(before)), source.path());
  const Text new_text(std::make_shared<const std::string>(std::move(after)), source.path());
  std::vector<Site> sites;
  for (CutSite& cut : cut_sites(old_text, new_text, hunks, 2 * most)) {
    if (cut.is_incidental || cut.site.operation.number == 0 || sites.size() == most) continue;
    Site& site = sites.emplace_back(std::move(cut.site));
    site.path = source.path();
    site.operation.number += first_line;
    for (SourceLine& line : site.removed) line.number += first_line;
    for (SourceLine& line : site.added) line.number += first_line;
    if (!site.operands.empty()) find_definitions(source, lines, site);
    if (!cut.forms) continue;
    cut.forms->neighbours = std::make_shared<const std::set<std::string>>();
    site.forms = std::make_shared<const Forms>(std::move(*cut.forms));
  }
  return sites;
}

}  // namespace tracevic::flaw
