#include "dossier/dossier.h"

#include <fmt/format.h>

#include <climits>
#include <map>
#include <set>

#include "base/keep_best.h"
#include "base/parallel.h"
#include "base/text.h"
#include "dossier/candidates.h"
#include "dossier/diffs.h"
#include "dossier/leads.h"
#include "dossier/sites.h"
#include "rank/find.h"

namespace tracevic::dossier {
namespace {

// Shares of the whole. The candidates get all that the rest leaves.
constexpr double kFixMessageShare = 0.055, kFixDiffShare = 0.17, kChainsShare = 0.08;
constexpr size_t kFixedTextBytes = 2400;  // The headings and advice that report/ adds.
constexpr size_t kMostCandidates = 40, kMostParts = 8, kMostFixFiles = 32;
constexpr size_t kMostChains = 6, kMostOrigins = 8, kMostFurther = 28, kMostLikeSubjects = 7;
constexpr size_t kLongestSubject = 90, kLongestLine = 110;

/// The fix's changes weigh most, and then the rest of each changed function, from the nearest line outward.
void weigh_fix(WeighedDiff& diff, const evidence::Evidence& evidence, const rank::Ranking& ranking,
               bool is_first_part) {
  const auto traced = std::ranges::find_if(
      evidence.fix.files, [&](const auto& file) { return file->delta && file->source.path() == diff.change.path; });
  const bool is_traced = traced != evidence.fix.files.end();
  const bool is_source = is_traced || lang::kind_of(diff.change.path) == lang::FileKind::kSource;
  std::map<const lang::Definition*, std::vector<int>> changed;
  for (int i = 0; i < std::ssize(diff.rows); ++i) {
    WeighedDiff::Row& row = diff.rows[i];
    if (row.sign == ' ') continue;
    row.weight = is_traced ? 0.55F : is_source ? 0.3F : 0.075F;
    // A removed line is in the old text's outline, so its function is looked up by the line below the change.
    const auto kept = std::find_if(diff.rows.begin() + i, diff.rows.begin() + std::min<int>(i + 50, diff.rows.size()),
                                   [](const WeighedDiff::Row& it) { return it.sign != '-'; });
    if (is_traced && kept != diff.rows.end() && kept->sign != '-') changed[diff.definition_of(*kept)].push_back(i);
  }
  for (int i = 0; i < std::ssize(diff.rows); ++i) {
    WeighedDiff::Row& row = diff.rows[i];
    const lang::Definition* around = row.sign == ' ' ? diff.definition_of(row) : nullptr;
    if (around == nullptr || !changed.contains(around)) continue;
    const std::vector<int>& places = changed[around];
    const auto next = std::ranges::lower_bound(places, i);
    const int distance =
        std::min(next == places.end() ? INT_MAX : *next - i, next == places.begin() ? INT_MAX : i - next[-1]);
    if (row.new_line <= around->body_line + 1) {
      row.weight = 0.3F;
    } else if (around->kind == lang::Definition::Kind::kFunction) {
      row.weight = 0.075F + 5 / static_cast<float>(25 + distance) + 0.06F * relevance_of(evidence.terms, row.text);
    }
  }
  if (!is_first_part || !is_traced) return;
  for (const evidence::TracedLine& line : evidence.lines) {
    if (line.file == traced->get() && (line.is_key() || line.role(evidence::Role::kFlow) > 0))
      diff.raise_old(line.line + 1, (line.is_key() ? 1 : 0.6F) * line.importance() / (line.importance() + 4));
  }
  for (size_t i = 0; i < std::min<size_t>(4, ranking.lines.size()); ++i) {
    if (ranking.lines[i].path == diff.change.path) diff.raise_old(ranking.lines[i].line, 0.6F);
  }
}

class Assembler {
 public:
  Assembler(history::History& history, history::SharedParses& parses, const rank::Ranking& ranking,
            const DossierOptions& options)
      : history_(history),
        parses_(parses),
        ranking_(ranking),
        options_(options),
        // A variant of SZZ ranks without evidence.
        evidence_(ranking.facts ? ranking.facts
                                : std::make_shared<evidence::Evidence>(history, parses, ranking.fix,
                                                                       evidence::Evidence::Options())),
        made_{.none = ranking.none, .notes = ranking.notes} {}

  Dossier assemble(const flaw::Flaw& flaw, const std::vector<git::ObjectId>& first) {
    add_fix();
    add_chains();
    const std::vector<Lead> origins = find_origins(history_, *evidence_, kMostOrigins);
    std::set<git::ObjectId> likely;
    for (const auto& chance : std::span(ranking_.shortlist).first(std::min(rankers_share(), ranking_.shortlist.size())))
      likely.insert(chance.commit);
    const std::vector<Lead> alike = find_like_subjects(history_.repository(), *evidence_, likely, kMostLikeSubjects);
    const Sites sites(history_.repository(), flaw, *evidence_);
    const std::vector<git::ObjectId> leading = choose_leading(first, origins, alike);
    for (const Lead& lead : origins) made_.origins.push_back(to_lead(lead));
    made_.sites = sites.shown();
    made_.sites_cut = sites.cut();
    made_.candidates.resize(leading.size());
    side_by_side([&] { add_further(leading, origins, alike); },
                 [&] { count_releases(history_, ranking_.fix, leading, made_.candidates); });
    add_candidates(leading, sites);
    for (const git::CommitPtr& commit : history_.repository().commits(ranking_.declared)) {
      if (!options_.is_blind) made_.declared.push_back(briefly(commit));
    }
    return std::move(made_);
  }

 private:
  size_t share(double of_all) const { return static_cast<size_t>(of_all * static_cast<double>(options_.bytes)); }

  size_t rankers_share() const { return std::min(options_.candidates - options_.candidates / 3, kMostCandidates); }

  static Commit briefly(const git::CommitPtr& commit) {
    return {commit->id.hex(),   clipped(commit->subject(), kLongestSubject), commit->date(), commit->author_name, "",
            commit->commit_time};
  }

  std::optional<double> probability_of(const git::ObjectId& id) const {
    const auto found = std::ranges::find(ranking_.shortlist, id, &rank::Ranking::Chance::commit);
    return found == ranking_.shortlist.end() || !ranking_.none ? std::nullopt : std::optional(found->probability);
  }

  Dossier::Lead to_lead(const Lead& lead) {
    Dossier::Lead shown{briefly(history_.repository().commit(lead.commit)), probability_of(lead.commit), lead.why};
    used_ += 36 + shown.commit.subject.size() + shown.why.size();
    return shown;
  }

  void add_fix() {
    const size_t parts = std::min(kMostParts, ranking_.fix.parts.size());
    if (parts < ranking_.fix.parts.size())
      made_.notes.push_back(
          fmt::format("only the first {} of the fix's {} parts are shown", parts, ranking_.fix.parts.size()));
    for (const change::Part& part : std::span(ranking_.fix.parts).first(parts)) {
      std::vector<git::Change> files = part.changes->files;
      keep_best(files, kMostFixFiles, [&](const git::Change& file) {
        const auto best = std::ranges::find(ranking_.lines, file.path, &rank::RootCauseLine::path);
        return (best == ranking_.lines.end() ? 0 : 2 + best->score) +
               (lang::kind_of(file.path) == lang::FileKind::kSource ? 1 : 0);
      });
      std::vector<WeighedDiff> diffs;
      diffs.reserve(files.size());
      for (const git::Change& file : files)
        weigh_fix(diffs.emplace_back(history_.repository(), parses_, file), *evidence_, ranking_, made_.fix.empty());
      Commit commit = to_commit(part.commit);
      if (options_.is_blind) {
        commit.message = change::blind(commit.message);
        commit.subject = commit.message.substr(0, commit.message.find('\n'));
      }
      made_.fix.push_back(describe(std::move(commit), share(kFixMessageShare) / parts, *part.changes, diffs,
                                   share(kFixDiffShare) / parts));
      used_ += bytes_of(made_.fix.back());
    }
  }

  void add_chains() {
    std::vector<rank::RootCauseLine> lines = ranking_.lines;
    // The lines that the fix changes say most about when the flaw began, whichever the ranker leans on.
    keep_best(lines, lines.size(), [](const rank::RootCauseLine& line) {
      return line.score + (line.role == evidence::Role::kDeleted  ? 0.3
                           : line.role == evidence::Role::kAnchor ? 0.1
                                                                  : 0);
    });
    std::set<std::vector<git::ObjectId>> seen;
    std::set<std::string> counted;  // A subject is printed once.
    size_t bytes = 0;
    for (const rank::RootCauseLine& line : lines) {
      std::vector<git::ObjectId> commits;
      for (const rank::TimelineStep& step : line.timeline) {
        if (!history::only_carries(step.kind)) commits.push_back(step.commit->id);
      }
      const auto is_comment = [&](const evidence::TracedLine& it) {
        return it.line + 1 == line.line && it.file->source.path() == line.path && !it.file->lines.is_code(it.line);
      };
      if (!made_.chains.empty() && std::ranges::any_of(evidence_->lines, is_comment)) continue;
      if (made_.chains.size() == kMostChains || commits.empty() || !seen.insert(commits).second) continue;
      Findings::Line shown = to_line(line);
      size_t size = 20 + shown.path.size() + (shown.text = clipped(shown.text, kLongestLine)).size();
      for (size_t i = 0; i < shown.chain.size(); ++i) {
        Findings::Step& step = shown.chain[i];
        step.commit = briefly(line.timeline[i].commit);
        step.before = clipped(step.before, kLongestLine);
        step.after = clipped(step.after, kLongestLine);
        if (step.only_carries && step.kind != "moved") continue;
        size += 40 + (step.only_carries ? 0 : step.after.size());
        if (!counted.contains(step.commit.id)) size += step.commit.subject.size();
      }
      if (bytes + size > share(kChainsShare) * (made_.chains.empty() ? 2 : 1)) continue;
      bytes += size;
      for (const Findings::Step& step : shown.chain) counted.insert(step.commit.id);
      oldest_steps_.push_back(commits.back());
      made_.chains.push_back(std::move(shown));
    }
    used_ += bytes;
  }

  /// Two thirds are the ranker's. Its usual mistakes are to blame a later rewrite and to miss a change elsewhere, so
  /// the rest are the oldest writers of the lines, the commits with like subjects, and the origins of names.
  std::vector<git::ObjectId> choose_leading(const std::vector<git::ObjectId>& first, const std::vector<Lead>& origins,
                                            const std::vector<Lead>& alike) {
    const size_t most = std::min(options_.candidates, kMostCandidates);
    std::vector<git::ObjectId> chosen;
    const auto choose = [&](const git::ObjectId& id, size_t limit) {
      if (chosen.size() < limit && std::ranges::count(chosen, id) == 0) chosen.push_back(id);
    };
    for (const git::ObjectId& id : first) choose(id, most);
    for (const auto& chance : ranking_.shortlist) choose(chance.commit, rankers_share());
    for (const rank::RankedCommit& ranked : ranking_.commits) choose(ranked.commit->id, rankers_share());
    for (size_t i = 0; i < kMostOrigins; ++i) {
      if (i < oldest_steps_.size()) choose(oldest_steps_[i], most);
      if (i < alike.size()) choose(alike[i].commit, most);
      if (i < origins.size()) choose(origins[i].commit, most);
    }
    for (const auto& chance : ranking_.shortlist) choose(chance.commit, most);
    std::stable_sort(
        chosen.begin() + std::min(first.size(), chosen.size()), chosen.end(),
        [&](const git::ObjectId& a, const git::ObjectId& b) { return probability_of(a) > probability_of(b); });
    return chosen;
  }

  void add_further(const std::vector<git::ObjectId>& leading, const std::vector<Lead>& origins,
                   const std::vector<Lead>& alike) {
    std::set<git::ObjectId> known(leading.begin(), leading.end());
    for (const Lead& lead : origins) known.insert(lead.commit);
    for (const auto& chance : std::span(ranking_.shortlist).first(std::min(kMostFurther, ranking_.shortlist.size()))) {
      if (known.insert(chance.commit).second)
        made_.further.push_back(to_lead({chance.commit, gist_of(*evidence_, chance.commit)}));
    }
    for (const Lead& lead : alike) {
      if (known.insert(lead.commit).second) made_.further.push_back(to_lead(lead));
    }
  }

  void add_candidates(const std::vector<git::ObjectId>& leading, const Sites& sites) {
    std::vector<std::vector<WeighedDiff>> diffs(leading.size());
    parallel_for(leading.size(), [&](size_t i) {
      diffs[i] = weigh_candidate(history_, parses_, *evidence_, leading[i]);
      made_.candidates[i].states = sites.states_at(leading[i]);
    });
    for (const Dossier::Site& site : made_.sites) {
      used_ += 30 + site.path.size() + site.function.size() + site.operation.size();
      for (const std::string& operand : site.operands) used_ += operand.size() + 12;
    }
    for (const std::string& note : made_.notes) used_ += note.size();
    // An earlier candidate gets more room, and passes on what it does not need.
    const auto claim = [](size_t place) { return 1 / (1 + 0.13 * static_cast<double>(place)); };
    double claims = 0;
    for (size_t i = 0; i < leading.size(); ++i) claims += claim(i);
    for (size_t i = 0; i < leading.size(); claims -= claim(i++)) {
      constexpr size_t kLeastRoom = 600, kFactsBytes = 280;
      const double left = static_cast<double>(options_.bytes - std::min(options_.bytes, used_));
      const size_t room = std::max(kLeastRoom, static_cast<size_t>(left * claim(i) / claims)) - kFactsBytes;
      const git::CommitPtr commit = history_.repository().commit(leading[i]);
      const size_t message = std::min(commit->message.size(), room * 2 / 5);
      Dossier::Candidate& candidate = made_.candidates[i];
      static_cast<Dossier::Change&>(candidate) =
          describe(to_commit(commit), message, *history_.changes(*commit), diffs[i], room - message);
      candidate.probability = probability_of(commit->id);
      explain(*evidence_, ranking_, commit->id, candidate);
      used_ += bytes_of(candidate) + candidate.summary.size() + 20 * candidate.states.size();
    }
  }

  history::History& history_;
  history::SharedParses& parses_;
  const rank::Ranking& ranking_;
  const DossierOptions& options_;
  std::shared_ptr<const evidence::Evidence> evidence_;
  Dossier made_;
  std::vector<git::ObjectId> oldest_steps_;  // For each of the chains, the oldest that wrote or changed the line.
  size_t used_ = kFixedTextBytes;
};

Findings::Step to_step(const rank::TimelineStep& step) {
  return {to_commit(step.commit),
          std::string(name_of(step.kind)),
          step.path,
          step.line,
          step.before,
          step.after,
          history::only_carries(step.kind),
          step.confidence >= 1};
}

}  // namespace

Commit to_commit(const git::CommitPtr& commit) {
  return {commit->id.hex(),    commit->subject(), commit->date(),
          commit->author_name, commit->message,   commit->commit_time};
}

Findings::Line to_line(const rank::RootCauseLine& line) {
  Findings::Line shown{line.path, line.line, line.text, line.score,
                       std::string(evidence::kRoleNames[static_cast<size_t>(line.role)])};
  std::ranges::transform(line.timeline, std::back_inserter(shown.chain), &to_step);
  shown.is_complete = line.end == history::Chain::End::kOrigin;
  return shown;
}

Dossier assemble(history::History& history, history::SharedParses& parses, const rank::Ranking& ranking,
                 const flaw::Flaw& flaw, const DossierOptions& options, const std::vector<git::ObjectId>& first) {
  return Assembler(history, parses, ranking, options).assemble(flaw, first);
}

}  // namespace tracevic::dossier
