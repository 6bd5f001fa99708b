#pragma once

// This folder has the published variants of SZZ, to compare tracevic with. Each is a policy (szz.h) over one
// implementation of `git blame` (blame.h). A Ranker runs any of them, or tracevic's own method, and gives a Ranking.
//
//   const rank::Ranking ranking = Ranker(Method::kVSzz).rank(session, history, fix, {});

#include <array>
#include <optional>
#include <string_view>

#include "rank/find.h"

namespace tracevic::baselines {

enum class Method { kTracevic, kBSzz, kAgSzz, kMaSzz, kRSzz, kLSzz, kVSzz, kTseSzz, kLineSzz };
constexpr std::array<std::string_view, 9> kMethodNames{"tracevic", "b-szz", "ag-szz",  "ma-szz",  "r-szz",
                                                       "l-szz",    "v-szz", "tse-szz", "line-szz"};

/// One way to get from a fix to a ranking, with the model if it needs one. Any thread may use it.
class Ranker {
 public:
  /// `model_file` is as for load_model.
  explicit Ranker(Method method, const std::filesystem::path& model_file = {});

  /// With `reported`, only commits authored before that time can be named.
  rank::Ranking rank(history::Session& session, history::History& history, const change::Fix& fix,
                     const rank::FindOptions& options, std::optional<int64_t> reported = {}) const;

  /// Null if the method uses none.
  const model::Model* model() const { return model_ ? &*model_ : nullptr; }

 private:
  Method method_;
  std::optional<model::Model> model_;
};

}  // namespace tracevic::baselines
