#include "evidence/evidence.h"

#include <fmt/core.h>

#include <set>

#include "base/keep_best.h"
#include "base/parallel.h"
#include "evidence/candidate.h"
#include "evidence/frames.h"
#include "evidence/shortlist.h"
#include "evidence/traced_line.h"

namespace tracevic::evidence {
namespace {

// The most important lines, for which other files are opened.
constexpr size_t kFarFollowedLines = 24;

}  // namespace

Evidence::Evidence(history::History& history, history::SharedParses& parses, const change::Fix& given,
                   const Options& options)
    : is_vulnerability(options.is_vulnerability),
      fix(history.shared().work.timed(history::Stage::kFix, [&] { return read_fixed_code(history, parses, given); })),
      terms(fix),
      tracer(history) {
  if (fix.files.empty()) return;
  history::Work& work = history.shared().work;
  TermsByFile terms_by_file;
  side_by_side([&] { work.timed(history::Stage::kHistories, [&] { open_files(0); }); },
               [&] {
                 work.timed(history::Stage::kFix, [&] {
                   lines = choose_lines(fix, terms, fix.notes);
                   terms_by_file = find_included(history, parses, fix, terms);
                   recent = read_recent_commits(history, fix);
                 });
               });
  work.timed(history::Stage::kLineage, [&] { trace_lines(0); });

  const size_t changed_files = fix.files.size();
  const size_t changed_lines = lines.size();
  work.timed(history::Stage::kHistories, [&] {
    add_changed_together(tracer, terms, lines, terms_by_file);
    std::ranges::move(read_related_files(history, parses, fix, terms_by_file), std::back_inserter(fix.files));
    add_frame_files(history, parses, fix);
    side_by_side([&] { open_files(changed_files); },
                 [&] {
                   for (const auto& file : std::span(fix.files).subspan(changed_files))
                     std::ranges::move(choose_related_lines(*file, terms), std::back_inserter(lines));
                 });
  });
  add_frame_lines(fix, terms, lines);
  work.timed(history::Stage::kLineage, [&] { trace_lines(changed_lines); });
  note_broken_chains();

  work.timed(history::Stage::kCandidates, [&] {
    flaw.resize(fix.regions.size());
    parallel_for(flaw.size(), [&](size_t i) { flaw[i] = read_flaw_history(history, fix.regions[i], lines); });
    weigh_candidates();
    shortlisted = std::min(options.most_shortlisted, candidates.size());
    if (!options.with_details) return;
    side_by_side([&] { add_details(history, fix, terms, std::span(candidates).first(shortlisted)); },
                 [&] {
                   for (FlawHistory& past : flaw) {
                     for (const Candidate& candidate : shortlist()) past.read_states(candidate.id);
                   }
                 });
  });
}

double Evidence::key_share(const std::function<bool(const TracedLine&)>& holds) const {
  double sum = 0;
  double total = 1e-6;
  for (const TracedLine& line : lines) {
    if (!line.is_key() || line.chain.steps.empty()) continue;
    total += line.importance();
    sum += holds(line) ? line.importance() : 0;
  }
  return sum / total;
}

double Evidence::most_undone() const {
  float most = 0;
  for (const Candidate& candidate : shortlist()) most = std::max(most, candidate.undone());
  return most;
}

void Evidence::open_files(size_t first) {
  std::vector<std::pair<git::ObjectId, std::string>> paths;
  for (const auto& file : std::span(fix.files).subspan(first))
    paths.emplace_back(file->source.commit(), file->source.path());
  for (const history::FileHistory* history : tracer.open(paths)) fix.files[first++]->history = history;
}

void Evidence::trace_lines(size_t first) {
  const auto trace = [&] {
    for (size_t i = first; i < lines.size(); ++i) {
      TracedLine& line = lines[i];
      const int neighbour_distance = line.is_key()                    ? 3
                                     : line.role(Role::kFunction) > 0 ? 1
                                     : line.role(Role::kCallee) > 0   ? 0
                                                                      : -1;
      line.chain =
          tracer.trace({line.file->history, 0, line.line}, line.text(), {i < kFarFollowedLines, neighbour_distance});
    }
  };
  // Tracing takes one thread. The others meanwhile lex the deltas, whose tokens are all counted later.
  side_by_side(trace, [files = tracer.files()] {
    parallel_for(files.size(), [&](size_t i) {
      for (const Revision& revision : files[i]->revisions) {
        revision.delta().added();
        revision.delta().removed();
      }
    });
  });
}

void Evidence::weigh_candidates() {
  CandidateTable table;
  const auto add_touch = [&](const history::FileHistory& file, int revision, bool is_changed) {
    // Histories overlap where files have a common past.
    std::vector<Candidate::Touch>& touches = table[file.revisions[revision]].touches;
    const auto is_same = [&](const Candidate::Touch& touch) { return touch.path() == file.path_of(revision); };
    if (std::ranges::none_of(touches, is_same)) touches.push_back({&file, revision, is_changed});
  };
  for (const history::FileHistoryPtr& file : tracer.files()) {
    const bool is_changed =
        std::ranges::any_of(fix.files, [&](const auto& own) { return own->delta && own->history == file.get(); });
    for (int revision = 0; revision < file->revisions.size(); ++revision) add_touch(*file, revision, is_changed);
  }
  for (size_t since = 0; since < recent.size(); ++since) {
    for (const history::FileHistory& file : recent[since].changes) {
      add_touch(file, 0, false);
      table[file.revisions.front()].recency = 1 / static_cast<float>(1 + since);
    }
  }
  add_chain_evidence(terms, lines, table);
  add_removal_evidence(terms, lines, table);
  for (const FlawHistory& past : flaw) {
    for (int version = 0; version + 1 < past.entries.size(); ++version)
      table[*past.versions.all[version].made_by].changes.push_back({&past, version});
  }
  candidates = std::move(table.all());
  // A merge that wrote no traced line only passes other commits' work on.
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return fix.change.has_commit(candidate.id) || (candidate.touches.front().at().is_merge && candidate.steps.empty());
  });
  add_pickaxe_evidence(fix, terms, candidates);
  add_first_uses(fix, terms, tracer, candidates);
  keep_best(candidates, candidates.size(), [&](const Candidate& candidate) {
    return shortlist_score({*this, candidate});
  });
}

void Evidence::note_broken_chains() {
  std::set<std::string> notes;
  for (const TracedLine& line : lines) {
    const std::string& path = line.file->source.path();
    if (line.chain.end == history::Chain::End::kUnreadable) {
      notes.insert(
          fmt::format("the history of {} stops at a revision that the repository lacks or that is over {} MiB, or "
                      "after {} MiB of changes",
                      path, git::kLargestFile >> 20U, history::kMostChangedBytes >> 20U));
    } else if (line.chain.end == history::Chain::End::kCutOff) {
      notes.insert(
          "this shallow clone's history ends before some lines' origins; deepen it with `git fetch --unshallow`");
    } else if (line.chain.end == history::Chain::End::kLimit && line.is_key()) {
      notes.insert(fmt::format("a line of {} was followed through only {} steps or {} other files", path,
                               history::Tracer::kMostSteps, history::Tracer::kMostOpenedFiles));
    }
  }
  fix.notes.insert(fix.notes.end(), notes.begin(), notes.end());
}

}  // namespace tracevic::evidence
