#include <fmt/format.h>

#include <new>

#include "api/state.h"
#include "base/error.h"
#include "base/parallel.h"
#include "report/json.h"

namespace tracevic {

size_t api::check_choice(std::string_view what, std::string_view value, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, value);
  if (found != choices.end()) return found - choices.begin();
  throw InvalidRequest(fmt::format("'{}' is no {}", value, what), fmt::format("use {}", fmt::join(choices, ", ")));
}

Analyzer::State::State(Settings given)
    : settings(std::move(given)),
      session(settings.cache_dir, settings.cache_limit,
              [this](auto stage, size_t done, size_t total) { progress(stage, done, total); }) {}

void Analyzer::State::run(const std::function<void()>& work) const {
  try {
    with_jobs(std::max(settings.jobs, 0), work);
    session.save();
  } catch (const Misuse& error) {
    throw InvalidRequest(error.what(), error.hint());
  } catch (const Error& error) {
    throw Failure(error.what(), error.hint());
  } catch (const std::exception& error) {
    if (dynamic_cast<const Failure*>(&error) != nullptr || dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
      throw;
    throw Failure(error.what());
  }
}

void Analyzer::State::stop_if_cancelled() const {
  if (settings.is_cancelled && settings.is_cancelled()) throw Cancelled("the work was cancelled");
}

void Analyzer::State::progress(std::string_view stage, size_t done, size_t total) const {
  stop_if_cancelled();
  if (settings.on_progress) settings.on_progress(stage, done, total);
}

void Analyzer::State::warn(std::string_view message) const {
  if (settings.on_warning) settings.on_warning(message);
}

const baselines::Ranker& Analyzer::State::ranker(const RankOptions& options) {
  const auto method = static_cast<baselines::Method>(api::check_choice("method", options.method, ranking_methods()));
  const std::filesystem::path& model = options.model.empty() ? settings.model : options.model;
  const std::lock_guard lock(mutex);
  return rankers.try_emplace({options.method, model}, method, model).first->second;
}

Investigation::State::State(Analyzer::State& owner, Query asked)
    : analyzer(owner.shared_from_this()), query(std::move(asked)) {
  side_by_side(
      [&] {
        history = owner.session.open(query.repository);
        fix = api::read_fix(*history, query, source);
        for (const std::string& remark : source.remarks) owner.warn(remark);
      },
      [&] { owner.ranker(query.ranking); });
}

Analyzer::Analyzer(const Settings& settings) : state_(std::make_shared<State>(settings)) {
  if (!settings.model.empty()) state_->run([&] { state_->ranker({}); });
}

Investigation Analyzer::open(const Query& query) const {
  return Investigation(state_->guarded([&] { return std::make_shared<Investigation::State>(*state_, query); }));
}

std::pair<std::filesystem::path, size_t> Analyzer::index(const std::filesystem::path& repository) const {
  return state_->guarded([&] { return state_->session.open(repository)->update_index(); });
}

std::string Analyzer::stats() const {
  const history::Work& work = state_->session.work();
  report::Json all;
  for (size_t i = 0; i < history::kCounterNames.size(); ++i)
    all["counts"][std::string(history::kCounterNames[i])] = work[static_cast<history::Counter>(i)];
  for (size_t i = 0; i < history::kStageNames.size(); ++i)
    all["seconds"][std::string(history::kStageNames[i])] = work.seconds(static_cast<history::Stage>(i));
  return report::to_line(all);
}

}  // namespace tracevic
