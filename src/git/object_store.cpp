#include "git/object_store.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "git/layout.h"

namespace tracevic::git {
namespace {

// For commits and trees, which cannot be done without.
constexpr size_t kLargestObject = 256U << 20U;

}  // namespace

ObjectStore::ObjectStore(const Layout& layout) : layout_(layout), packs_(layout.common_dir / "objects") {
  // Like git, it does without the table where history is not as the commits say, or where a setting forbids it.
  bool is_wanted = true;
  for (const Setting& setting : layout.settings) {
    if (setting.key == "core.commitgraph") is_wanted = is_git_true(setting.value);
  }
  if (is_wanted && layout.replaced.empty() && layout.grafts.empty() && layout.cut_off.empty())
    commit_table_.emplace(layout.common_dir / "objects");
}

ObjectStore::Reply ObjectStore::ask_git(std::string_view name, size_t largest) {
  std::unique_ptr<GitProcess> cat_file;
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    cat_file = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!cat_file) cat_file = std::make_unique<GitProcess>(layout_.command({"cat-file", "--batch"}));
  cat_file->write(fmt::format("{}\n", name));

  // The reply starts "<id> <type> <size>", or is "<name> missing" or "<name> ambiguous".
  Reply reply;
  if (std::string_view line = cat_file->read_until('\n');
      !line.ends_with(" missing") && !line.ends_with(" ambiguous")) {
    reply.id = ObjectId::from_git(take_until(line, ' '));
    take_until(line, ' ');
    const auto size = static_cast<size_t>(leading_number(line));
    if (size > largest) return reply;  // Starting another process costs less than letting this one unpack it.
    reply.content = std::make_shared<const std::string>(cat_file->read(size));
    cat_file->read(1);
  }
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(cat_file));
  return reply;
}

PackedObjectPtr ObjectStore::read_packed(const ObjectId& id) const {
  return layout_.replaced.contains(id) ? nullptr : packs_.read(id);
}

BlobPtr ObjectStore::read(const ObjectId& id, size_t largest) {
  if (const PackedObjectPtr packed = read_packed(id)) return {packed, &packed->content};
  return ask_git(id.hex(), largest).content;
}

BlobPtr ObjectStore::require(std::string_view kind, const ObjectId& id) {
  if (BlobPtr content = read(id, kLargestObject)) return content;
  throw Error(
      fmt::format("cannot read {} {}: it is missing, damaged or over {} MiB", kind, id.hex(), kLargestObject >> 20U),
      "run `git fsck` in the repository");
}

std::optional<ObjectId> ObjectStore::look_up(std::string_view revision) {
  if (const std::optional<ObjectId> id = ObjectId::parse(revision)) {
    if (const PackedObjectPtr packed = read_packed(*id); packed && packed->is_commit) return id;
  }
  // All after ":/" is a pattern, which only commits can match.
  const ObjectId id =
      ask_git(fmt::format("{}{}", revision, revision.starts_with(":/") ? "" : "^{commit}"), kLargestFile).id;
  return id ? std::optional(id) : std::nullopt;
}

Commit ObjectStore::commit(const ObjectId& id) {
  Commit parsed = parse_commit(id, *require("commit", id));
  if (const auto graft = layout_.grafts.find(id); graft != layout_.grafts.end()) parsed.parents = graft->second;
  if (layout_.cut_off.contains(id)) parsed.parents.clear();
  return parsed;
}

CommitLinks ObjectStore::links(const ObjectId& id) {
  if (std::optional<CommitLinks> listed = commit_table_ ? commit_table_->find(id) : std::nullopt)
    return std::move(*listed);
  Commit parsed = commit(id);
  return {parsed.tree, std::move(parsed.parents), parsed.commit_time};
}

std::vector<ObjectId> ObjectStore::commits_before(const ObjectId& newest) {
  std::vector<ObjectId> commits = packs_.some_commits(newest.raw().size());
  std::erase_if(commits, [&, time = links(newest).time](const ObjectId& id) {
    try {
      return links(id).time > time;
    } catch (const Error&) {
      return true;
    }
  });
  return commits;
}

Tree ObjectStore::tree(const ObjectId& id) {
  return parse_tree(*require("tree", id), id.raw().size());
}

void TreeComparer::compare(const ObjectId& before, const ObjectId& after, const std::function<void(Change)>& receive) {
  if (before == after) return;
  const auto read = [&](const ObjectId& id) {
    return !id ? nullptr : id == kept_id_ ? kept_ : objects_.require("tree", id);
  };
  const auto bytes_of = [](const BlobPtr& tree) { return tree ? std::string_view(*tree) : ""; };
  const BlobPtr newer = read(after);
  const BlobPtr older = read(before);
  kept_id_ = before;
  kept_ = older;
  compare_trees(bytes_of(older), bytes_of(newer), (after ? after : before).raw().size(), receive);
}

}  // namespace tracevic::git
