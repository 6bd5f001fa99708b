#include "graph/related_files.h"

#include <map>
#include <set>

#include "base/keep_best.h"
#include "git/path.h"

namespace tracevic {
namespace {

constexpr size_t kMostRelatedFiles = 2;
constexpr size_t kMostSearchedSteps = 8;
constexpr float kLeastRelevance = 0.5F;

}  // namespace

std::vector<std::unique_ptr<FixFile>> find_related_files(History& history, SharedParses& parses, Tracer& tracer,
                                                         const Fix& fix, const Terms& terms,
                                                         const std::vector<TracedLine>& lines) {
  std::map<std::string, std::set<int>> found;
  std::set<const Revision*> searched;
  for (const TracedLine& line : lines) {
    for (const Step& step : line.chain.steps) {
      if (!line.is_key() || only_carries(step.kind) || searched.size() >= kMostSearchedSteps ||
          !searched.insert(&step.place.at()).second)
        continue;
      for (const Tracer::Donor& donor : tracer.donors_of(step.place)) {
        const Lines& added = donor.delta->added().lines;
        for (const Token token : added.tokens(0, added.size())) {
          if (const int term = terms.find(token); term >= 0 && class_of(token) == TokenClass::kName)
            found[donor.path].insert(term);
        }
      }
    }
  }
  const ObjectId& commit = fix.files.front()->source.commit();
  std::vector<std::pair<std::string, float>> paths;
  for (const auto& [path, held] : found) {
    float relevance = 0;
    for (const int term : held)
      relevance += terms.all()[term].is(TermUse::kFunction) ? 0.5F : terms.all()[term].weight();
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
