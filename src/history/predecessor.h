#pragma once

#include "history/history.h"

namespace tracevic::history {

/// The file in `parent` that `commit` renamed, split or copied to make the new file at `path`, which holds `blob`.
std::shared_ptr<const Predecessor> find_predecessor(History& history, const git::Commit& commit,
                                                    const git::ObjectId& parent, std::string_view path,
                                                    const git::ObjectId& blob);

/// The same for any changes to `parent`, without a cache.
Predecessor find_predecessor(History& history, const Changes& changes, const git::ObjectId& parent,
                             std::string_view path, const git::ObjectId& blob);

/// A donor is another file that `changes` took lines out of. Returns up to `most`, those named most like `path` first.
std::vector<const git::Change*> likely_donors(const Changes& changes, std::string_view path, size_t most);

/// The other files of a commit that code from `source` is most likely to have moved to.
std::vector<const git::Change*> likely_heirs(const Changes& changes, const git::Change& source, size_t most);

/// The new name of a file that `commit` deletes; empty if it has none.
std::string find_successor(History& history, const git::Commit& commit, const git::Change& deletion);

}  // namespace tracevic::history
