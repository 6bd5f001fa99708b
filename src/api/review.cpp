// Asks the user's reviewer. Its reply is only ever read as JSON: it names a commit, or asks for a few more excerpts.

#include <fmt/core.h>

#include "api/state.h"
#include "base/command.h"
#include "base/error.h"
#include "base/text.h"
#include "dataset/notation.h"
#include "dossier/dossier.h"
#include "report/dossier.h"

namespace tracevic {
namespace {

using report::Json;

constexpr int kMostRuns = 4;
constexpr size_t kMostExcerptsInRun = 3;
constexpr size_t kLongestReason = 1000;
constexpr size_t kLongestReply = 16'384;  // Of its one object.
constexpr size_t kMostObjectsTried = 2000;

constexpr std::string_view kHowToAsk = R"(
If you cannot decide yet, reply only with up to three requests, and you will be asked again with their results:

{"show": [{"kind": "diff", "commit": "<id>", "path": "<optional>", "name": "<optional text to look for>"},
          {"kind": "function", "commit": "<id, or id^ for its parent>", "path": "<file>", "name": "<function>"},
          {"kind": "line", "commit": "<id>", "path": "<file>", "line": 1},
          {"kind": "first", "commit": "<id>", "name": "<text whose first appearance you want>"}]}

A request without "commit" is about the code just before the fix.
)";
// This comes last and names no commit. So if a program echoes its input and adds nothing, the last object in its
// output is this one, and never one from the repository's text.
constexpr std::string_view kHowToAnswer = R"(
End your reply with one JSON object. The commit may be any ancestor of the fix, and confidence is from 0 to 1.

{"commit": "<id>", "confidence": 0.8, "reason": "<one or two sentences>"}
)";

/// The object that starts `text`; discarded if there is none.
Json leading_object(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < std::min(text.size(), kLongestReply); ++at) {
    if (in_string && text[at] == '\\') {
      ++at;
    } else if (text[at] == '"') {
      in_string = !in_string;
    } else if (!in_string && (text[at] == '{' || text[at] == '}')) {
      depth += text[at] == '{' ? 1 : -1;
      if (depth == 0) return Json::parse(text.substr(0, at + 1), nullptr, false);
    }
  }
  return Json::value_t::discarded;
}

/// The last answer or request in a reply, which may have prose and code fences around it.
Json reply_in(std::string_view output) {
  size_t tried = 0;
  for (size_t at = output.size(); at > 0 && (at = output.rfind('{', at - 1)) != std::string_view::npos;) {
    if (++tried > kMostObjectsTried) break;
    Json object = leading_object(output.substr(at));
    if (object.contains("show") || (object.contains("commit") && !object.contains("kind"))) return object;
  }
  throw Error("the reviewer's output holds no JSON object with a \"commit\"");
}

class Reviewer {
 public:
  explicit Reviewer(Investigation::State& open) : open_(open), repository_(open.history->repository()) {}

  void ask(Findings::Review& review) {
    Program program{{"/bin/sh", "-c", open_.query.ranking.reviewer}, open_.analyzer->settings.environment};
    program.set_variable("TRACEVIC_FIX", open_.fix.first().id.hex());
    program.timeout = std::chrono::seconds(open_.query.ranking.review_timeout);
    program.while_waiting = [&] { open_.analyzer->stop_if_cancelled(); };
    std::string text = report::to_markdown(api::dossier_of(open_, {.is_blind = true}));
    while (true) {
      const bool may_ask = ++review.runs < kMostRuns;
      program.input = fmt::format("{}\n## Your reply\n{}{}", text, may_ask ? kHowToAsk : "", kHowToAnswer);
      const Ending ending = run_to_end(program);
      if (!ending.succeeded()) throw Error("the reviewer " + ending.describe());
      const Json reply = reply_in(ending.output);
      if (!reply.contains("show") || reply.value("commit", Json()).is_string()) return take_answer(reply, review);
      if (!may_ask) throw Error(fmt::format("the reviewer still asked for more after {} runs", kMostRuns));
      text += "\n## What you asked for\n\n";
      const Json requests = reply["show"].is_array() ? reply["show"] : Json::array({reply["show"]});
      for (size_t i = 0; i < std::min(requests.size(), kMostExcerptsInRun); ++i) text += excerpt(requests[i]) + '\n';
    }
  }

 private:
  bool comes_before_fix(const git::ObjectId& commit) const {
    std::vector<std::string> arguments{"merge-base", commit.hex()};
    for (const change::Part& part : open_.fix.parts) {
      if (part.base()) arguments.push_back(part.base().hex());
    }
    try {
      return trim(repository_.run(arguments)) == commit.hex();
    } catch (const Error&) {
      return false;  // Git fails if they have no history in common.
    }
  }

  /// Throws unless `id` names an ancestor of the fix. A name such as "main" could show what came after it.
  git::ObjectId ancestor(const std::string& id) const {
    const std::string hex = to_lower(trim(id));
    const std::optional<git::ObjectId> commit =
        dataset::is_commit_id(hex) ? repository_.try_resolve(hex) : std::nullopt;
    if (!commit || !commit->hex().starts_with(hex))
      throw Error(fmt::format("the reviewer named '{}', which is no commit here", printable(id, 80)));
    if (open_.fix.has_commit(*commit) || !comes_before_fix(*commit))
      throw Error(fmt::format("the reviewer named {}, which is no ancestor of the fix", commit->short_hex()));
    return *commit;
  }

  void take_answer(const Json& reply, Findings::Review& review) const {
    const Json commit = reply.value("commit", Json()), confidence = reply.value("confidence", Json());
    if (!commit.is_string()) throw Error("the reviewer named no commit");
    review.commit = dossier::to_commit(repository_.commit(ancestor(commit.get<std::string>())));
    if (confidence.is_number() && confidence >= 0 && confidence <= 1) review.confidence = confidence.get<double>();
    if (const Json reason = reply.value("reason", Json()); reason.is_string())
      review.reason = printable(reason.get<std::string>(), kLongestReason);
    review.status = "answered";
  }

  /// A bad request is answered with its error, so that the reviewer can mend it.
  std::string excerpt(const Json& request) const {
    try {
      Lookup lookup{request.at("kind"), request.value("commit", open_.fix.parts.front().base().hex()),
                    request.value("path", ""), request.value("name", ""), request.value("line", 0)};
      const bool wants_parent = lookup.commit.ends_with('^');
      if (wants_parent) lookup.commit.pop_back();
      lookup.commit = ancestor(lookup.commit).hex() + (wants_parent ? "^" : "");
      return api::answer(*open_.analyzer, *open_.history, lookup);
    } catch (const Error& error) {
      return "A request failed:\n\n" + report::fenced(printable(error.what()) + '\n');
    } catch (const Json::exception&) {
      return "A request failed: it does not have the form that is shown below.\n";
    }
  }

  Investigation::State& open_;
  git::Repository& repository_;
};

}  // namespace

Findings::Review api::review(Investigation::State& open) {
  const rank::Ranking& ranking = open.unreviewed();
  Findings::Review made{.status = "skipped", .ranker_selected = each(ranking.selected, &git::ObjectId::hex)};
  const int below = open.query.ranking.review_below;
  const double best = ranking.commits.empty() ? 0 : ranking.commits.front().probability.value_or(0);
  if (below < 100 && !ranking.selected.empty() && 100 * best >= below) {
    made.reason = fmt::format("the ranker gives its answer at least {}%", below);
    return made;
  }
  try {
    open.analyzer->progress("command", 0, 1);
    Reviewer(open).ask(made);
  } catch (const Error& error) {
    made.status = "failed";
    made.reason = error.what();
  }
  open.analyzer->progress("command", 1, 1);
  return made;
}

}  // namespace tracevic
