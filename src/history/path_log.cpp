#include "history/path_log.h"

#include <unordered_map>

#include "base/text.h"

namespace tracevic::history {

PathLog path_log_from_git(git::Repository& repository, const git::ObjectId& commit, std::string_view path) {
  // --parents rewrites each parent to the nearest commit that is listed. The first listed is the newest.
  const std::string listing =
      repository.run({"rev-list", "--parents", "--remove-empty", commit.hex(), "--", std::string(path)});
  const std::vector<std::string_view> lines = split(listing, '\n');
  std::vector<git::ObjectId> ids;
  ids.reserve(lines.size());
  for (std::string_view line : lines) ids.push_back(git::ObjectId::from_git(take_until(line, ' ')));

  const std::vector<git::CommitPtr> commits = repository.commits(ids);
  std::string requests;
  for (const git::CommitPtr& listed : commits) requests += git::changes_request({listed->id, listed->first_parent()});
  std::vector<std::string> arguments = git::diff_tree_arguments();
  arguments.insert(arguments.end(), {"--", std::string(path)});
  git::GitProcess diff_tree(repository.command(arguments), requests);

  std::vector<PathRevision> revisions;
  std::unordered_map<git::ObjectId, int> with_file;
  for (const git::CommitPtr& listed : commits) {
    PathRevision revision{.commit = listed->id, .time = listed->commit_time, .is_merge = listed->parents.size() > 1};
    for (const git::Change& change : git::read_changes_reply(diff_tree)) {
      if (change.path == path) revision.blob = change.after;
    }
    if (revision.blob) with_file.emplace(listed->id, revisions.size());
    revisions.push_back(revision);
  }
  for (size_t i = 0; i < lines.size(); ++i) {
    for (const std::string_view parent : split(lines[i], ' ')) {
      const auto found = with_file.find(git::ObjectId::from_git(parent));
      if (found != with_file.end() && found->second != i) revisions[i].parents.push_back(found->second);
    }
  }
  return revisions.empty() ? PathLog{} : make_path_log(std::move(revisions), 0);
}

}  // namespace tracevic::history
