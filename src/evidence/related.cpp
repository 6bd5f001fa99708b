#include <set>

#include "base/keep_best.h"
#include "evidence/evidence.h"
#include "git/path.h"

namespace tracevic::evidence {
namespace {

constexpr size_t kMostRelatedFiles = 4;
constexpr size_t kMostSearchedSteps = 8;
constexpr size_t kMostSearchedHeaders = 24;
constexpr float kLeastRelevance = 0.3F;

/// The source of the same name as a header, beside it or beside the file that includes it; else the header.
std::string implementation_of(git::Repository& repository, const history::SourceFile& includer,
                              const std::string& header) {
  const std::string name = std::string(git::stem_of(header)).append(git::extension_of(includer.path()));
  for (const std::string_view folder : {git::folder_of(header), git::folder_of(includer.path())}) {
    if (std::string path = git::join_path(folder, name); repository.file(includer.commit(), path)) return path;
  }
  return header;
}

/// The names that the fix starts to use and that no changed file had, such as a field or an option that it now checks.
std::map<std::string_view, int> foreign_names(const FixedCode& fix, const Terms& terms) {
  constexpr size_t kMost = 4;
  constexpr size_t kShortest = 6;  // Shorter names stand in many headers, with other meanings.
  std::map<std::string_view, int> names;
  for (const Region& region : fix.regions) {
    for (const flaw::Site& site : region.sites) {
      for (const flaw::SourceLine& line : site.added) {
        for (const std::string_view name : lang::names_in(line.text)) {
          const int term = terms.find(lang::name_token(name));
          const bool is_called = std::string_view(name.end(), line.text.data() + line.text.size()).starts_with('(');
          if (term >= 0 && !is_called && name.size() >= kShortest && names.size() < kMost &&
              terms.all()[term].is(TermUse::kImported) && terms.all()[term].lines == 0)
            names.emplace(name, term);
        }
      }
    }
  }
  return names;
}

constexpr size_t kMostCommits = 16;
constexpr size_t kMostVisited = 40;
constexpr size_t kMostFiles = 3;

/// The newest commits by their dates, never a parent before the child that led to it.
std::vector<git::CommitPtr> walk_back(git::Repository& repository, const git::ObjectId& start) {
  std::vector<git::CommitPtr> found;
  std::vector<git::CommitPtr> open{repository.commit(start)};
  std::set<git::ObjectId> seen{start};
  while (!open.empty() && found.size() < kMostCommits && seen.size() < kMostVisited) {
    const auto newest =
        std::ranges::max_element(open, {}, [](const git::CommitPtr& commit) { return commit->commit_time; });
    const git::CommitPtr commit = *newest;
    open.erase(newest);
    if (commit->parents.size() == 1) found.push_back(commit);
    for (const git::ObjectId& parent : commit->parents) {
      if (seen.insert(parent).second) open.push_back(repository.commit(parent));
    }
  }
  return found;
}

}  // namespace

TermsByFile find_included(history::History& history, history::SharedParses& parses, const FixedCode& fix,
                          const Terms& terms) {
  TermsByFile terms_by_file;
  git::Repository& repository = history.repository();
  std::set<std::string> searched;
  std::map<std::string_view, int> foreign = foreign_names(fix, terms);
  for (const auto& file : fix.files) {
    const history::SourceFile& source = file->source;
    for (const std::string& header :
         lang::imported_files(source.path(), source.text(), history::tree_of(repository, source.commit()))) {
      if (searched.size() == kMostSearchedHeaders) return terms_by_file;
      if (!searched.insert(header).second) continue;
      const git::ObjectId blob = repository.file(source.commit(), header);
      // An outline lists neither fields nor the members of an enum.
      if (const git::BlobPtr text = foreign.empty() ? nullptr : repository.blob(blob)) {
        std::erase_if(foreign, [&](const auto& name) {
          if (text->find(name.first) == std::string::npos) return false;
          terms_by_file[header][name.second] = terms.all()[name.second].weight();
          return true;
        });
      }
      for (const auto outline = parses.outline_of(repository, blob, source.language());
           const lang::Definition& definition : outline->definitions) {
        const int term = terms.find(lang::name_token(definition.name));
        if (term < 0 || !(terms.all()[term].is_changed() || terms.all()[term].is(TermUse::kNamed))) continue;
        const bool is_prototype = definition.kind == lang::Definition::Kind::kDeclaration;
        terms_by_file[is_prototype ? implementation_of(repository, file->source, header) : header][term] =
            1.5F * terms.all()[term].weight();
      }
    }
  }
  return terms_by_file;
}

void add_changed_together(history::Tracer& tracer, const Terms& terms, const std::vector<TracedLine>& lines,
                          TermsByFile& terms_by_file) {
  std::set<const Revision*> searched;
  for (const TracedLine& line : lines) {
    for (const Step& step : line.chain.steps) {
      if (searched.size() == kMostSearchedSteps) return;
      if (!line.is_key() || only_carries(step.kind) || !searched.insert(&step.place.at()).second) continue;
      for (const history::Tracer::Donor& donor : tracer.donors_of(step.place)) {
        const Lines& added = donor.delta->added().lines;
        for (const Token token : added.tokens(0, added.size())) {
          const int term = terms.find(token);
          if (term < 0 || lang::class_of(token) != TokenClass::kName) continue;
          terms_by_file[donor.path].try_emplace(
              term, terms.all()[term].is(TermUse::kFunction) ? 0.5F : terms.all()[term].weight());
        }
      }
    }
  }
}

std::vector<std::unique_ptr<FixFile>> read_related_files(history::History& history, history::SharedParses& parses,
                                                         const FixedCode& fix, const TermsByFile& terms_by_file) {
  const git::ObjectId& commit = fix.files.front()->source.commit();
  std::vector<std::pair<std::string, float>> paths;
  for (const auto& [path, held] : terms_by_file) {
    float relevance = 0;
    for (const auto& [term, weight] : held) relevance += weight;
    const bool is_product =
        lang::kind_of(path) == lang::FileKind::kSource || lang::kind_of(path) == lang::FileKind::kOther;
    if (relevance < kLeastRelevance || !is_product || std::ranges::binary_search(fix.changed_paths, path)) continue;
    if (history.repository().file(commit, path)) paths.emplace_back(path, relevance);
  }
  keep_best(paths, kMostRelatedFiles, [](const auto& path) { return path.second; });

  std::vector<std::unique_ptr<FixFile>> files;
  for (const auto& [path, relevance] : paths) {
    const git::ObjectId blob = history.repository().file(commit, path);
    if (git::BlobPtr text = history.repository().blob(blob)) {
      files.push_back(std::make_unique<FixFile>(
          history::SourceFile(history, parses, commit, path, blob, std::move(text)), nullptr));
    }
  }
  return files;
}

std::vector<RecentCommit> read_recent_commits(history::History& history, const FixedCode& fix) {
  const history::SourceFile& main = fix.files.front()->source;
  std::vector<RecentCommit> recent;
  std::vector<history::DeltaKey> keys;
  for (const git::CommitPtr& commit : walk_back(history.repository(), main.commit())) {
    const history::ChangesPtr changes = history.changes(*commit);
    std::vector<const git::Change*> files;
    for (const git::Change& change : changes->files) files.push_back(&change);
    keep_best(files, kMostFiles,
              [&](const git::Change* change) { return git::path_affinity(change->path, main.path()); });
    RecentCommit& added = recent.emplace_back(RecentCommit{commit->id});
    for (const git::Change* change : files) {
      added.changes.push_back(
          {{change->path}, {{.commit = commit->id, .blob = change->after, .time = commit->commit_time}}});
      // Files in other languages share no terms with the fix, and may be huge or binary. They count as changed, with no
      // lines.
      const lang::Language& language = lang::language_for(change->path);
      const bool is_read =
          language.is_known() && (language.family == main.language().family || !main.language().is_known());
      keys.push_back(is_read ? history::DeltaKey(*change) : history::DeltaKey());
    }
  }
  const std::vector<history::DeltaPtr> deltas = history.deltas(keys);
  auto delta = deltas.begin();
  for (RecentCommit& commit : recent) {
    for (history::FileHistory& file : commit.changes)
      file.revisions.front().parents.push_back({history::kNoRevision, *delta++});
  }
  return recent;
}

}  // namespace tracevic::evidence
