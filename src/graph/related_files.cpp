#include "graph/related_files.h"

#include <set>

#include "base/keep_best.h"
#include "git/path.h"

namespace tracevic {
namespace {

constexpr size_t kMostRelatedFiles = 4;
constexpr size_t kMostSearchedSteps = 8;
constexpr size_t kMostSearchedHeaders = 24;
constexpr float kLeastRelevance = 0.3F;

/// The source of the same name as a header, beside it or beside the file that includes it; else the header.
std::string implementation_of(Repository& repository, const SourceFile& includer, const std::string& header) {
  const std::string name = std::string(stem_of(header)).append(extension_of(includer.path()));
  for (const std::string_view folder : {folder_of(header), folder_of(includer.path())}) {
    if (std::string path = join_path(folder, name); repository.file(includer.commit(), path)) return path;
  }
  return header;
}

}  // namespace

Holdings find_included(History& history, SharedParses& parses, const Fix& fix, const Terms& terms) {
  Holdings holdings;
  Repository& repository = history.repository();
  std::set<std::string> searched;
  for (const auto& file : fix.files) {
    for (const std::string& operand :
         file->source.has_front_end() ? included_paths(file->source.text()) : std::vector<std::string>()) {
      if (searched.size() == kMostSearchedHeaders) return holdings;
      const std::string header = find_header(repository, file->source.commit(), file->source.path(), operand);
      if (header.empty() || !searched.insert(header).second) continue;
      for (const auto outline = parses.outline_of(repository, repository.file(file->source.commit(), header));
           const Definition& definition : outline->definitions) {
        const int term = terms.find(name_token(definition.name));
        if (term < 0 || !(terms.all()[term].is_changed() || terms.all()[term].is(TermUse::kNamed))) continue;
        const bool is_prototype = definition.kind == Definition::Kind::kDeclaration;
        holdings[is_prototype ? implementation_of(repository, file->source, header) : header][term] =
            1.5F * terms.all()[term].weight();
      }
    }
  }
  return holdings;
}

void add_changed_together(Tracer& tracer, const Terms& terms, const std::vector<TracedLine>& lines,
                          Holdings& holdings) {
  std::set<const Revision*> searched;
  for (const TracedLine& line : lines) {
    for (const Step& step : line.chain.steps) {
      if (searched.size() == kMostSearchedSteps) return;
      if (!line.is_key() || only_carries(step.kind) || !searched.insert(&step.place.at()).second) continue;
      for (const Tracer::Donor& donor : tracer.donors_of(step.place)) {
        const Lines& added = donor.delta->added().lines;
        for (const Token token : added.tokens(0, added.size())) {
          const int term = terms.find(token);
          if (term < 0 || class_of(token) != TokenClass::kName) continue;
          holdings[donor.path].try_emplace(
              term, terms.all()[term].is(TermUse::kFunction) ? 0.5F : terms.all()[term].weight());
        }
      }
    }
  }
}

std::vector<std::unique_ptr<FixFile>> read_related_files(History& history, SharedParses& parses, const Fix& fix,
                                                         const Holdings& holdings) {
  const ObjectId& commit = fix.files.front()->source.commit();
  std::vector<std::pair<std::string, float>> paths;
  for (const auto& [path, held] : holdings) {
    float relevance = 0;
    for (const auto& [term, weight] : held) relevance += weight;
    if (relevance < kLeastRelevance || is_test_path(path) || std::ranges::binary_search(fix.changed_paths, path))
      continue;
    if (history.repository().file(commit, path)) paths.emplace_back(path, relevance);
  }
  keep_best(paths, kMostRelatedFiles, [](const auto& path) { return path.second; });

  std::vector<std::unique_ptr<FixFile>> files;
  for (const auto& [path, relevance] : paths) {
    const ObjectId blob = history.repository().file(commit, path);
    if (BlobPtr text = history.repository().blob(blob)) {
      files.push_back(
          std::make_unique<FixFile>(SourceFile(history, parses, commit, path, blob, std::move(text)), nullptr));
    }
  }
  return files;
}

}  // namespace tracevic
