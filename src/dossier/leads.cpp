#include "dossier/leads.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "base/keep_best.h"
#include "base/text.h"
#include "dossier/diffs.h"
#include "git/path.h"

namespace tracevic::dossier {
namespace {

using evidence::TermUse;

constexpr size_t kMostNamesInLead = 4;
constexpr int kMostAdders = 30;  // A name that more commits added is no feature's own.
constexpr size_t kLongestLine = 90;
constexpr size_t kMostFixedFiles = 2, kMostNamedFiles = 2;
constexpr size_t kMostSubjects = 3000;
constexpr const char* kNewestAncestors = "--max-count=1500";

/// How each of the fix's terms is spelled; empty for one that is no name or is only nearby.
std::vector<std::string_view> spell_terms(const evidence::Evidence& evidence) {
  std::vector<std::string_view> spellings(evidence.terms.all().size());
  const auto read = [&](std::string_view text) {
    for (const std::string_view name : lang::names_in(text)) {
      if (const int term = evidence.terms.find(lang::name_token(name)); term >= 0) spellings[term] = name;
    }
  };
  read(evidence.fix.message);
  for (const auto& file : evidence.fix.files) {
    if (!file->delta) continue;
    read(file->delta->removed_text());
    read(file->delta->added_text());
    for (const git::Hunk& hunk : file->delta->hunks()) {
      if (const lang::Definition* around = file->source.definition_at(hunk.old_start)) read(around->name);
    }
  }
  return spellings;
}

struct FirstUse {
  const history::Revision* revision = nullptr;
  std::string_view path, line;
  int commits = 0;  // That added a use.
};

std::vector<FirstUse> first_uses(const evidence::Evidence& evidence) {
  std::vector<FirstUse> uses(evidence.terms.all().size());
  std::vector<const history::Revision*> counted(uses.size());
  for (const history::FileHistoryPtr& file : evidence.tracer.files()) {
    for (int number = 0; number < std::ssize(file->revisions); ++number) {
      const history::Revision& revision = file->revisions[number];
      const lang::Lines& added = revision.delta().added().lines;
      for (int line = 0; line < added.size() && !revision.is_merge; ++line) {
        for (const lang::Token token : added.is_code(line) ? added.tokens(line) : std::span<const lang::Token>()) {
          const int term = evidence.terms.find(token);
          if (term < 0 || std::exchange(counted[term], &revision) == &revision) continue;
          FirstUse& use = uses[term];
          ++use.commits;
          if (use.revision == nullptr || revision.time <= use.revision->time)
            use = {&revision, file->path_of(number), added.text(line), use.commits};
        }
      }
    }
  }
  return uses;
}

std::vector<Lead> origins_of_names(const evidence::Evidence& evidence, size_t most) {
  const std::vector<std::string_view> spellings = spell_terms(evidence);
  const std::vector<FirstUse> uses = first_uses(evidence);
  std::vector<size_t> terms;
  for (size_t term = 0; term < uses.size(); ++term) {
    const bool is_rare = uses[term].commits <= (evidence.terms.all()[term].is(TermUse::kNamed) ? 2 : 1) * kMostAdders;
    if (spellings[term].size() > 2 && uses[term].revision != nullptr && is_rare) terms.push_back(term);
  }
  keep_best(terms, terms.size(), [&](size_t index) {
    const evidence::Term& term = evidence.terms.all()[index];
    const double use = term.is(TermUse::kRemoved) || term.is(TermUse::kImported) ? 1
                       : term.is(TermUse::kAdded) || term.is(TermUse::kFunction) ? 0.8
                       : term.is_changed()                                       ? 0.6
                                                                                 : 0.3;
    return use * (term.is(TermUse::kNamed) ? 1.5 : 1) / std::sqrt(3 + uses[index].commits);
  });
  std::vector<Lead> leads;
  for (const size_t term : terms) {
    const FirstUse& use = uses[term];
    if (leads.size() == most || std::ranges::count(leads, use.revision->commit, &Lead::commit) > 0) continue;
    std::vector<std::string> names;
    for (const size_t other : terms) {
      if (uses[other].revision->commit == use.revision->commit && names.size() < kMostNamesInLead)
        names.push_back(clipped(spellings[other], kLongestLine));
    }
    leads.push_back({use.revision->commit, fmt::format("first use of {}; {}: {}", fmt::join(names, ", "),
                                                       git::name_of(use.path), clipped(trim(use.line), kLongestLine))});
  }
  return leads;
}

/// The files beside the main fixed one whose names are words of the message, those of its subject first.
std::vector<std::string> named_files(git::Repository& repository, const evidence::FixedCode& fix) {
  const history::SourceFile& main = fix.files.front()->source;
  const std::string_view folder = git::folder_of(main.path());
  std::vector<std::string> paths;
  const std::shared_ptr<const git::Tree> tree = repository.folder(main.commit(), folder);
  for (const change::TokenSet* words : {&fix.wording.subject, &fix.wording.words}) {
    for (const git::TreeEntry& entry : tree->entries) {
      const std::vector<lang::Token> parts = change::words_of(git::stem_of(entry.name));
      const std::string path = git::join_path(folder, entry.name);
      if (!entry.is_folder && git::extension_of(path) == git::extension_of(main.path()) && !parts.empty() &&
          std::ranges::all_of(parts, [&](lang::Token part) { return words->contains(part); }) &&
          paths.size() < kMostNamedFiles && path != main.path() && std::ranges::count(paths, path) == 0)
        paths.push_back(path);
    }
  }
  return paths;
}

}  // namespace

std::vector<Lead> find_origins(history::History& history, const evidence::Evidence& evidence, size_t most) {
  if (evidence.fix.files.empty()) return {};
  std::vector<Lead> leads = origins_of_names(evidence, most);
  const auto add_creation = [&](const history::FileHistory& file) {
    const auto first = std::ranges::find_if(file.revisions, &history::Revision::creates_file);
    if (first == file.revisions.end()) return;
    const std::string why = "created " + clipped(file.paths.front(), kLongestLine);
    const auto known = std::ranges::find(leads, first->commit, &Lead::commit);
    if (known == leads.end()) return leads.push_back({first->commit, why});
    if (known->why.find(why) == std::string::npos) known->why = why + "; " + known->why;
  };
  for (size_t i = 0; i < std::min(kMostFixedFiles, evidence.fix.files.size()); ++i) {
    if (evidence.fix.files[i]->delta) add_creation(*evidence.fix.files[i]->history);
  }
  for (const std::string& path : named_files(history.repository(), evidence.fix))
    add_creation(*history::load_file_history(history, evidence.fix.files.front()->source.commit(), path));
  std::erase_if(leads, [&](const Lead& lead) { return evidence.fix.change.has_commit(lead.commit); });
  return leads;
}

std::vector<Lead> find_like_subjects(git::Repository& repository, const evidence::Evidence& evidence,
                                     const std::set<git::ObjectId>& known, size_t most) {
  if (evidence.fix.files.empty()) return {};
  std::set<git::ObjectId> pool;
  for (const evidence::Candidate& candidate : evidence.candidates) {
    if (pool.size() < kMostSubjects) pool.insert(candidate.id);
  }
  const std::string base = evidence.fix.files.front()->source.commit().hex();
  const std::string newest = repository.run({"rev-list", "--no-merges", kNewestAncestors, base, "--"});
  for (const std::string_view id : split(newest, '\n')) pool.insert(git::ObjectId::from_git(id));

  // What each word is worth: most in the fix's subject, and then in its message or in the names that it changes.
  std::map<lang::Token, double> worth;
  for (const std::string_view name : spell_terms(evidence)) {
    for (const lang::Token word : change::words_of(name)) worth[word] = 0.3;
  }
  for (const lang::Token word : evidence.fix.wording.words) worth[word] += 0.3;
  for (const lang::Token word : evidence.fix.wording.subject) worth[word] += 0.7;

  std::vector<std::pair<git::ObjectId, change::TokenSet>> subjects;
  std::map<lang::Token, double> uses;
  for (const git::CommitPtr& commit : repository.commits(std::vector(pool.begin(), pool.end()))) {
    change::TokenSet words(change::words_of(clipped(commit->subject(), 200)));
    for (const lang::Token word : words) ++uses[word];
    if (!known.contains(commit->id) && !evidence.fix.change.has_commit(commit->id))
      subjects.emplace_back(commit->id, std::move(words));
  }
  const auto likeness = [&](const auto& subject) {
    double sum = 0;
    for (const lang::Token word : subject.second) {
      if (worth.contains(word))
        sum += worth[word] * std::pow(std::log(static_cast<double>(pool.size()) / uses[word]), 2);
    }
    return sum / std::sqrt(6 + subject.second.size());
  };
  keep_best(subjects, most, likeness);
  std::vector<Lead> leads;
  for (const auto& subject : subjects) {
    if (likeness(subject) > 0) leads.push_back({subject.first, "its subject is like the fix's"});
  }
  return leads;
}

}  // namespace tracevic::dossier
