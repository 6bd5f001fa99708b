// From what the user calls a fix to the change itself.

#include "api/state.h"
#include "dataset/notation.h"

namespace tracevic::api {

std::vector<git::ObjectId> resolve_all(git::Repository& repository, const std::vector<std::string>& revisions) {
  return each(revisions, [&](const std::string& text) { return repository.resolve(dataset::revision_in(text)); });
}

change::Fix read_fix(history::History& history, const Query& query) {
  if (query.fix.empty()) throw InvalidRequest("the query names no fix");
  return change::fix_of(history, resolve_all(history.repository(), query.fix));
}

}  // namespace tracevic::api
