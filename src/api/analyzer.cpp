#include <algorithm>
#include <new>

#include "base/error.h"
#include "rank/find.h"
#include "releases/affected.h"
#include "tracevic/tracevic.h"

namespace tracevic {
namespace {

/// Runs `work`, with its errors turned into the one public type.
template <class Work>
auto guarded(const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Failure(error.what(), error.hint());
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw Failure(error.what(), {});
  }
}

template <class Item, class Convert>
auto each(const std::vector<Item>& items, const Convert& convert) {
  std::vector<std::decay_t<std::invoke_result_t<Convert, const Item&>>> converted(items.size());
  std::ranges::transform(items, converted.begin(), convert);
  return converted;
}

std::vector<git::ObjectId> resolve_each(history::History& history, const std::vector<std::string>& revisions) {
  return each(revisions, [&](const std::string& revision) { return history.repository().resolve(revision); });
}

change::Fix parts_of(const Query& query, history::History& history) {
  if (query.fix.empty()) throw Error("the query names no fix");
  return change::fix_of(history, resolve_each(history, query.fix));
}

Findings::Candidate to_candidate(const rank::RankedCommit& ranked) {
  const git::Commit& commit = *ranked.commit;
  return {commit.id.hex(), ranked.probability.value_or(0), commit.subject(), commit.date(),
          each(ranked.evidence, &rank::Reason::text)};
}

Findings::Line to_line(const rank::RootCauseLine& line) {
  return {line.path, line.line, line.text, line.score};
}

Findings to_findings(const rank::Ranking& ranking) {
  return {each(ranking.commits, &to_candidate), each(ranking.selected, &git::ObjectId::hex),
          each(ranking.declared, &git::ObjectId::hex), each(ranking.lines, &to_line), ranking.notes};
}

Impact to_impact(const releases::Assessment& assessment) {
  const releases::Releases& releases = assessment.releases;
  Impact impact{each(releases.introduced, [](const git::CommitPtr& commit) { return commit->id.hex(); }),
                releases::affected_names(releases.tags), releases::affected_names(releases.branches),
                assessment.ranking.notes};
  impact.notes.insert(impact.notes.end(), releases.notes.begin(), releases.notes.end());
  return impact;
}

}  // namespace

struct Analyzer::State {
  explicit State(const Settings& settings) : model(rank::load_model(settings.model)), session(settings.cache_dir) {}

  rank::Ranking rank(const Query& query, history::History& history, const change::Fix& parts) {
    return rank::find_inducing(session, history, model, parts,
                               {query.is_vulnerability ? model::Kind::kVulnerability : model::Kind::kBug, query.top});
  }

  model::Model model;
  history::Session session;
};

Analyzer::Analyzer(const Settings& settings) : state_(guarded([&] { return std::make_shared<State>(settings); })) {}

Findings Analyzer::find(const Query& query) const {
  return guarded([&] {
    const std::shared_ptr<history::History> history = state_->session.open(query.repository);
    return to_findings(state_->rank(query, *history, parts_of(query, *history)));
  });
}

Impact Analyzer::affected(const Query& query, const std::vector<std::string>& introduced) const {
  return guarded([&] {
    const std::shared_ptr<history::History> history = state_->session.open(query.repository);
    const change::Fix parts = parts_of(query, *history);
    return to_impact(releases::assess(*history, parts, resolve_each(*history, introduced),
                                      [&] { return state_->rank(query, *history, parts); }));
  });
}

}  // namespace tracevic
