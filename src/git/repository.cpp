#include "git/repository.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "git/layout.h"
#include "git/object_store.h"
#include "git/partial_clone.h"
#include "git/path.h"

namespace tracevic::git {
namespace {

constexpr size_t kLongestRevision = 4096;
constexpr size_t kMostFetchedBeside = 2000;

constexpr int kDeepestFolder = 2048;  // As in git.

void add_changes(ObjectStore& objects, const Change& folder, int depth, std::vector<Change>& changes) {
  if (depth > kDeepestFolder) throw Error("the repository's folders are nested too deeply");
  TreeComparer(objects).compare(folder.before, folder.after, [&](Change change) {
    change.path.insert(0, folder.path);
    if (change.path.ends_with('/')) return add_changes(objects, change, depth + 1, changes);
    changes.push_back(std::move(change));
  });
}

}  // namespace

Repository::Repository(const std::filesystem::path& path) : layout_(std::make_unique<Layout>(Layout::discover(path))) {
  if (!layout_->promisors.empty()) partial_ = std::make_unique<PartialClone>(*layout_);
  objects_ = std::make_unique<ObjectStore>(*layout_);
}

Repository::~Repository() = default;

bool Repository::is_cut_off(const ObjectId& commit) const {
  return layout_->cut_off.contains(commit);
}

const std::filesystem::path& Repository::common_dir() const {
  return layout_->common_dir;
}

uint64_t Repository::history_fingerprint() const {
  return layout_->fingerprint;
}

Command Repository::command(std::vector<std::string> arguments) const {
  return layout_->command(std::move(arguments));
}

std::string Repository::run(std::vector<std::string> arguments, std::string_view input) const {
  return GitProcess(command(std::move(arguments)), input).read_all();
}

ObjectId Repository::resolve(std::string_view revision) {
  if (const std::optional<ObjectId> id = try_resolve(revision)) return *id;
  if (const std::optional<ObjectId> named = look_up(revision)) {
    throw Error(fmt::format("'{}' is ambiguous: it is the start of the id {}, and a tag or branch that leads to {}",
                            revision, commit_hidden_by_ref(revision, *named)->hex(), named->hex()),
                "give one of those ids");
  }
  throw Error(fmt::format("'{}' names no single commit in {}", revision.substr(0, 100), layout_->common_dir.string()),
              "check the id, give more of its digits, or `git fetch` the branch that holds it");
}

std::optional<ObjectId> Repository::try_resolve(std::string_view revision) {
  const std::optional<ObjectId> id = look_up(revision);
  if (!id || commit_hidden_by_ref(revision, *id)) return std::nullopt;
  if (partial_) partial_->fetch_trees(id->hex());
  return id;
}

/// Git silently prefers a tag or branch to a commit whose short id is spelled the same. This finds that commit.
std::optional<ObjectId> Repository::commit_hidden_by_ref(std::string_view revision, const ObjectId& found) {
  const std::string name = to_lower(revision.substr(0, revision.find_first_of("~^")));
  if (name.size() < 4 || name.find_first_not_of("0123456789abcdef") != std::string::npos) return std::nullopt;
  const ObjectId named = name.size() == revision.size() ? found : *look_up(revision.substr(0, name.size()));
  if (named.hex().starts_with(name)) return std::nullopt;
  const std::string objects = run({"rev-parse", "--disambiguate=" + name});
  for (const std::string_view object : split(objects, '\n')) {
    if (const std::optional<ObjectId> commit = look_up(object); commit && commit != named) return commit;
  }
  return std::nullopt;
}

std::optional<ObjectId> Repository::look_up(std::string_view revision) {
  const auto is_control = [](unsigned char letter) { return letter < ' '; };
  if (revision.empty() || revision.size() > kLongestRevision || std::ranges::any_of(revision, is_control)) return {};
  // Git would try to fetch an unknown full id from a partial clone's remote.
  if (const std::optional<ObjectId> id = ObjectId::parse(revision); id && !unfetched({&*id, 1}).empty()) return {};
  return objects_->look_up(revision);
}

CommitPtr Repository::commit(const ObjectId& id) {
  return commits_.get(id.hash(), [&] { return objects_->commit(id); });
}

std::vector<CommitPtr> Repository::commits(std::span<const ObjectId> ids) {
  std::vector<CommitPtr> found;
  found.reserve(ids.size());
  for (const ObjectId& id : ids) found.push_back(commit(id));
  return found;
}

BlobPtr Repository::blob(const ObjectId& id) {
  const auto read = [&] {
    if (partial_ && !objects_->is_packed(id)) partial_->fetch({&id, 1}, files_beside(id));
    return CachedBlob{objects_->blob(id)};
  };
  if (BlobPtr text = held(id)) return text;
  return id ? blobs_.get(id.hash(), read)->text : nullptr;
}

void Repository::read_blobs(std::span<const ObjectId> ids, const std::function<void(size_t, BlobPtr)>& receive) {
  prefetch(ids);
  // Git is not asked for a held blob, since a partial clone would try to fetch it.
  for (size_t i = 0; i < ids.size(); ++i) {
    BlobPtr text = held(ids[i]);
    receive(i, text ? std::move(text) : objects_->blob(ids[i]));
  }
}

ObjectId Repository::hold(BlobPtr text) {
  const ObjectId id = ObjectId::from_git(trim(run({"hash-object", "--no-filters", "--stdin"}, *text)));
  const std::lock_guard lock(held_mutex_);
  held_.emplace(id, text->size() <= kLargestFile ? std::move(text) : nullptr);
  return id;
}

BlobPtr Repository::held(const ObjectId& id) {
  const std::lock_guard lock(held_mutex_);
  const auto found = held_.find(id);
  return found == held_.end() ? nullptr : found->second;
}

void Repository::prefetch(std::span<const ObjectId> ids) {
  if (!partial_) return;
  std::vector<ObjectId> stored(ids.begin(), ids.end());
  std::erase_if(stored, [&](const ObjectId& id) { return is_held(id) || objects_->is_packed(id); });
  partial_->fetch(stored);
}

std::vector<ObjectId> Repository::unfetched(std::span<const ObjectId> ids) {
  if (!partial_) return {};
  std::vector<ObjectId> unpacked(ids.begin(), ids.end());
  std::erase_if(unpacked, [&](const ObjectId& id) { return objects_->is_packed(id); });
  return partial_->lacking(unpacked);
}

/// The files with the same extension in the same folder. Reading one header often leads to its neighbours, so a partial
/// clone fetches them together.
std::vector<ObjectId> Repository::files_beside(const ObjectId& blob) {
  const std::shared_ptr<const Tree> home = homes_.find(blob.hash());
  if (!home) return {};
  const auto own =
      std::ranges::find(home->entries, blob.hash(), [](const TreeEntry& entry) { return entry.id.hash(); });
  const std::string_view extension = extension_of(own->name);
  std::vector<ObjectId> ids;
  for (const TreeEntry& entry : home->entries) {
    if (!entry.is_folder && extension_of(entry.name) == extension && ids.size() < kMostFetchedBeside)
      ids.push_back(entry.id);
  }
  return ids;
}

std::shared_ptr<const Tree> Repository::tree(const ObjectId& id) {
  return trees_.get(id.hash(), [&] { return objects_->tree(id); });
}

std::shared_ptr<const Tree> Repository::folder(const ObjectId& commit_id, std::string_view path) {
  std::shared_ptr<const Tree> current = tree(commit(commit_id)->tree);
  while (!path.empty()) {
    const TreeEntry* entry = current->find(take_until(path, '/'));
    if (entry == nullptr || !entry->is_folder) return nullptr;
    current = tree(entry->id);
  }
  return current;
}

ObjectId Repository::file(const ObjectId& commit_id, std::string_view path) {
  const std::shared_ptr<const Tree> parent = folder(commit_id, folder_of(path));
  const TreeEntry* entry = parent ? parent->find(name_of(path)) : nullptr;
  if (entry == nullptr || entry->is_folder) return {};
  if (partial_) homes_.insert(entry->id.hash(), parent);
  return entry->id;
}

std::vector<Change> Repository::changes(const ObjectId& commit_id, const ObjectId& parent) {
  std::vector<Change> found;
  add_changes(*objects_, {"", parent ? commit(parent)->tree : ObjectId(), commit(commit_id)->tree}, 0, found);
  return found;
}

}  // namespace tracevic::git
