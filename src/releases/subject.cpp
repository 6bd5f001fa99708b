#include "releases/subject.h"

#include <algorithm>
#include <set>

#include "base/keep_best.h"
#include "git/path.h"
#include "lang/language.h"

namespace tracevic::releases {
namespace {

constexpr size_t kMostFiles = 6;
constexpr size_t kHugeFile = 512U << 10U;  // It is most likely generated.
constexpr size_t kMostPaths = 8;
constexpr size_t kMostNewerPaths = 6;
constexpr size_t kMostTracedLines = 48;
constexpr int kLinesAround = 3;
constexpr int64_t kLongestLead = int64_t{180} * 86400;  // Of an upstream commit over a backport with a new date.

void add_path(std::vector<std::string>& paths, const std::string& path) {
  if (paths.size() < kMostPaths && std::ranges::count(paths, path) == 0) paths.push_back(path);
}

/// Adds the names that other branches gave the files. Each goes before the older names, whose files may live on as
/// the twins that it was copied from.
void add_newer_paths(const history::Ancestry& ancestry, history::PathAtlas& atlas, Subject& subject) {
  const history::CommitNumber commit = ancestry.number(subject.commit->id);
  BitSet renamers(ancestry.graph().size());  // On the branches that were still alive to take the change.
  for (history::CommitNumber other = 0; other < ancestry.graph().size(); ++other) {
    if (ancestry.is_covered(other) && subject.may_be_copied_at(ancestry.graph().time(other))) renamers.add(other);
  }
  renamers = ancestry.ancestors(std::move(renamers));
  renamers.remove(ancestry.ancestors(commit));
  renamers.remove(ancestry.descendants(commit));
  for (size_t i = 0; i < kMostPaths + kMostNewerPaths; ++i) {
    atlas.add(subject.paths());
    for (Subject::File& file : subject.files) {
      if (i >= file.paths.size()) continue;
      for (const std::string& name : atlas.next_names(file.paths[i], renamers)) {
        if (file.paths.size() < kMostPaths + kMostNewerPaths && std::ranges::count(file.paths, name) == 0)
          file.paths.insert(file.paths.begin() + i + 1, name);
      }
    }
  }
}

/// Keeps the files of the best class there is: sources before other files, and tests last. Huge files are
/// kept only if there are no others.
void keep_telling(history::History& history, std::vector<Subject::File>& files) {
  const auto rank = [&](const Subject::File& file) {
    return (lang::kind_of(file.change.path) == lang::FileKind::kTest ? 0 : 2) +
           (lang::language_for(file.change.path).is_known() ? 1 : 0);
  };
  int best = 0;
  for (const Subject::File& file : files) best = std::max(best, rank(file));
  std::erase_if(files, [&](const Subject::File& file) { return rank(file) < best; });
  keep_best(files, kMostFiles, [](const Subject::File& file) {
    return (file.change.before && file.change.after ? 2 : 0) +
           (git::extension_of(file.change.path).starts_with(".h") ? 0 : 1);
  });
  const auto is_huge = [&](const Subject::File& file) {
    return size_of(history.repository(), file.change) > kHugeFile;
  };
  if (!std::ranges::all_of(files, is_huge)) std::erase_if(files, is_huge);
}

/// The lines of code that the hunks remove, and then those around them.
std::vector<int> lines_to_trace(const lang::Lines& lines, const std::vector<git::Hunk>& hunks) {
  std::vector<int> chosen;
  const auto choose = [&](int line) {
    if (line >= 0 && line < lines.size() && lines.is_code(line) && chosen.size() < kMostTracedLines)
      chosen.push_back(line);
  };
  for (const git::Hunk& hunk : hunks) {
    for (int line = hunk.old_start; line < hunk.old_end(); ++line) choose(line);
  }
  for (int away = 0; away < kLinesAround; ++away) {
    for (const git::Hunk& hunk : hunks) {
      choose(hunk.old_start - 1 - away);
      choose(hunk.old_end() + away);
    }
  }
  return chosen;
}

}  // namespace

size_t size_of(git::Repository& repository, const git::Change& change) {
  const git::BlobPtr text = repository.blob(change.after ? change.after : change.before);
  return text ? text->size() : 0;
}

bool Subject::may_be_copied_at(int64_t time) const {
  return time >= commit->author_time - kLongestLead;
}

std::vector<std::string> Subject::paths() const {
  std::set<std::string> all;
  for (const File& file : files) all.insert(file.paths.begin(), file.paths.end());
  return {all.begin(), all.end()};
}

Lineage::Lineage(history::History& history, const history::Ancestry& ancestry, history::PathAtlas& atlas,
                 const std::vector<git::CommitPtr>& fix)
    : history_(history), ancestry_(ancestry), tracer_(history) {
  for (const git::CommitPtr& part : fix) {
    Subject& subject = fix_.emplace_back(Subject{part});
    for (const history::ChangesPtr changes = history.changes(*part); const git::Change& change : changes->files)
      subject.files.push_back({change, {change.path}});
    keep_telling(history, subject.files);
    for (Subject::File& file : subject.files) trace(*part, file);
    add_newer_paths(ancestry, atlas, subject);
  }
}

void Lineage::add_older_paths(const git::ObjectId& commit, Subject::File& file) {
  for (const std::string& path : tracer_.open({{commit, file.change.path}}).front()->paths) add_path(file.paths, path);
}

void Lineage::trace(const git::Commit& part, Subject::File& file) {
  const git::BlobPtr text = history_.repository().blob(file.change.before);
  if (!text || git::is_binary(*text)) return;
  add_older_paths(part.first_parent(), file);
  const history::FileHistory* past = tracer_.open({{part.first_parent(), file.change.path}}).front();
  if (past->revisions.empty()) return;
  const lang::Lines lines = lang::Lines::as_excerpt(*text, lang::language_for(file.change.path));
  for (const int line : lines_to_trace(lines, history_.delta(history::DeltaKey(file.change))->hunks())) {
    for (const history::Step& step : tracer_.trace({past, 0, line}, {&lines, line}).steps) {
      add_path(file.paths, step.place.path());
      if (!history::only_carries(step.kind)) writes_.push_back(step.place);
    }
  }
}

git::CommitPtr Lineage::writer_within(const git::CommitPtr& commit) {
  if (commit->parents.size() < 2) return commit;
  const BitSet brought = ancestry_.brought_by(ancestry_.number(commit->id));
  const auto write = std::ranges::find_if(
      writes_, [&](const history::LinePlace& place) { return brought[ancestry_.number(place.at().commit)]; });
  return write == writes_.end() ? commit : history_.repository().commit(write->at().commit);
}

Subject Lineage::inducing(const git::CommitPtr& named) {
  const git::CommitPtr commit = writer_within(named);
  std::vector<Subject::File> flawed, shared, others;
  for (const history::ChangesPtr changes = history_.changes(*commit); const git::Change& change : changes->files) {
    Subject::File file{change, {change.path}};
    for (const history::LinePlace& place : writes_) {
      if (place.at().commit == commit->id && place.path() == change.path) file.focus.push_back(place.line);
    }
    bool is_shared = false;
    for (const Subject& part : fix_) {
      for (const Subject::File& fixed : part.files) {
        if (std::ranges::count(fixed.paths, change.path) == 0) continue;
        is_shared = true;
        for (const std::string& path : fixed.paths) {
          if (std::ranges::count(file.paths, path) == 0) file.paths.push_back(path);
        }
      }
    }
    (!file.focus.empty() ? flawed : is_shared ? shared : others).push_back(std::move(file));
  }
  Subject subject{commit, !flawed.empty() ? flawed : !shared.empty() ? shared : others};
  keep_telling(history_, subject.files);
  for (Subject::File& file : subject.files) {
    if (file.paths.size() == 1 && file.change.after && flawed.empty() && shared.empty())
      add_older_paths(commit->id, file);
  }
  return subject;
}

}  // namespace tracevic::releases
