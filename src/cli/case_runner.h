#pragma once

#include <functional>
#include <span>

#include "cli/arguments.h"
#include "dataset/case_file.h"

namespace tracevic::cli {

/// CASES and --repos
struct CaseArguments {
  std::string cases;
  std::string repos;

  void declare(Command& command);
  /// The cases, once the folder is known to exist.
  std::vector<dataset::Case> read() const;
};

/// What is left to do for a case once its work is done. These run one at a time, in the order of the cases.
using Finish = std::function<void()>;

/// Does `work` for the cases in parallel, with a progress bar. A case that cannot be read, opened or worked on goes to
/// `fail` in its turn. Returns how many did.
size_t run_cases(
    history::Session& session, std::span<const dataset::Case> cases, const std::filesystem::path& repos,
    const std::function<Finish(const dataset::Case&, history::History&, const std::vector<git::ObjectId>& fix)>& work,
    const std::function<void(const dataset::Case&, const std::string& error)>& fail);

}  // namespace tracevic::cli
