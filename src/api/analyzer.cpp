#include <algorithm>
#include <new>

#include "base/error.h"
#include "rank/find.h"
#include "releases/assess.h"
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

std::vector<ObjectId> resolve_each(History& history, const std::vector<std::string>& revisions) {
  return each(revisions, [&](const std::string& revision) { return history.repository().resolve(revision); });
}

std::vector<ObjectId> parts_of(const Query& query, History& history) {
  if (query.fix.empty()) throw Error("the query names no fix");
  return resolve_each(history, query.fix);
}

Findings::Candidate to_candidate(const RankedCommit& ranked) {
  const Commit& commit = *ranked.commit;
  return {commit.id.hex(), ranked.probability.value_or(0), commit.subject(), commit.date(),
          each(ranked.evidence, &Reason::text)};
}

Findings::Line to_line(const RootCauseLine& line) {
  return {line.path, line.line, line.text, line.score};
}

Findings to_findings(const Ranking& ranking) {
  return {each(ranking.commits, &to_candidate), each(ranking.selected, &ObjectId::hex),
          each(ranking.declared, &ObjectId::hex), each(ranking.lines, &to_line), ranking.notes};
}

Impact to_impact(const Assessment& assessment) {
  const Releases& releases = assessment.releases;
  Impact impact{each(releases.introduced, [](const CommitPtr& commit) { return commit->id.hex(); }),
                affected_names(releases.tags), affected_names(releases.branches), assessment.ranking.notes};
  impact.notes.insert(impact.notes.end(), releases.notes.begin(), releases.notes.end());
  return impact;
}

}  // namespace

struct Analyzer::State {
  explicit State(const Settings& settings) : model(load_model(settings.model)), session(settings.cache_dir) {}

  Ranking rank(const Query& query, History& history, std::span<const ObjectId> parts) {
    return find_inducing(session, history, model, parts,
                         {query.is_vulnerability ? Kind::kVulnerability : Kind::kBug, query.top});
  }

  Model model;
  Session session;
};

Analyzer::Analyzer(const Settings& settings) : state_(guarded([&] { return std::make_shared<State>(settings); })) {}

Findings Analyzer::find(const Query& query) const {
  return guarded([&] {
    const std::shared_ptr<History> history = state_->session.open(query.repository);
    return to_findings(state_->rank(query, *history, parts_of(query, *history)));
  });
}

Impact Analyzer::affected(const Query& query, const std::vector<std::string>& introduced) const {
  return guarded([&] {
    const std::shared_ptr<History> history = state_->session.open(query.repository);
    const std::vector<ObjectId> parts = parts_of(query, *history);
    return to_impact(assess(*history, parts, resolve_each(*history, introduced),
                            [&] { return state_->rank(query, *history, parts); }));
  });
}

}  // namespace tracevic
