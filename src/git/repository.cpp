#include "git/repository.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "git/layout.h"
#include "git/partial_clone.h"
#include "git/path.h"

namespace tracevic::git {
namespace {

constexpr size_t kLongestRevision = 4096;
// For commits and trees, which cannot be done without.
constexpr size_t kLargestObject = 256U << 20U;
constexpr size_t kMostFetchedBeside = 2000;

/// The first line of a `cat-file --batch` reply: "<id> <type> <size>", or "<name> missing" or "<name> ambiguous".
struct ObjectHeader {
  ObjectId id;
  size_t size = 0;
};

ObjectHeader read_header(GitProcess& cat_file) {
  std::string_view line = cat_file.read_until('\n');
  if (line.ends_with(" missing") || line.ends_with(" ambiguous")) return {};
  const ObjectId id = ObjectId::from_git(take_until(line, ' '));
  take_until(line, ' ');
  return {id, static_cast<size_t>(leading_number(line))};
}

[[noreturn]] void cannot_read(std::string_view kind, const ObjectId& id) {
  throw Error(
      fmt::format("cannot read {} {}: it is missing, damaged or over {} MiB", kind, id.hex(), kLargestObject >> 20U),
      "run `git fsck` in the repository");
}

}  // namespace

std::vector<std::string> diff_tree_arguments() {
  return {"diff-tree", "--stdin",        "-r",           "--root",      "--raw",
          "-z",        "--no-commit-id", "--no-renames", "--no-abbrev", "--ignore-submodules=all"};
}

// diff-tree repeats a line that names no object, which marks the end of the answer.
std::string changes_request(const Comparison& comparison) {
  return comparison.commit.hex() + (comparison.parent ? " " + comparison.parent.hex() : "") + "\n#\n";
}

std::vector<Change> read_changes_reply(GitProcess& diff_tree) {
  std::vector<Change> changes;
  for (std::string status; diff_tree.peek() == ':';) {
    status = diff_tree.read_until('\0');
    Change change = parse_change(status, diff_tree.read_until('\0'));
    if (change.before || change.after) changes.push_back(std::move(change));
  }
  diff_tree.read_until('\n');
  return changes;
}

Repository::Repository(const std::filesystem::path& path)
    : layout_(std::make_unique<Layout>(Layout::discover(path))),
      cat_file_(command({"cat-file", "--batch"})),
      diff_tree_(command(diff_tree_arguments())) {
  if (!layout_->promisors.empty()) partial_ = std::make_unique<PartialClone>(*layout_);
  cat_file_.prepare();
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
  ObjectHeader header;
  cat_file_.converse(
      // All after ":/" is a pattern, which only commits can match.
      1, [&](size_t) { return fmt::format("{}{}\n", revision, revision.starts_with(":/") ? "" : "^{commit}"); },
      [&](size_t, GitProcess& cat_file) {
        header = read_header(cat_file);
        if (header.id) cat_file.skip(header.size + 1);
      });
  return header.id ? std::optional(header.id) : std::nullopt;
}

void Repository::read_objects(std::span<const ObjectId> ids, size_t largest,
                              const std::function<void(size_t, BlobPtr)>& receive) {
  cat_file_.converse(
      ids.size(), [&](size_t i) { return ids[i].hex() + '\n'; },
      [&](size_t i, GitProcess& cat_file) {
        const ObjectHeader header = read_header(cat_file);
        BlobPtr stored;
        if (header.size > largest) {
          cat_file.stop();  // Starting another costs less than letting this one unpack it.
        } else if (header.id) {
          stored = std::make_shared<std::string>(cat_file.read(header.size));
          cat_file.skip(1);
        }
        receive(i, std::move(stored));
      });
}

CommitPtr Repository::commit(const ObjectId& id) {
  return commits({&id, 1}).front();
}

std::vector<CommitPtr> Repository::commits(std::span<const ObjectId> ids) {
  std::vector<CommitPtr> found;
  std::vector<ObjectId> unread;
  std::vector<size_t> places;
  for (const ObjectId& id : ids) {
    found.push_back(commits_.find(id.hash()));
    if (found.back()) continue;
    unread.push_back(id);
    places.push_back(found.size() - 1);
  }
  read_objects(unread, kLargestObject, [&](size_t i, const BlobPtr& stored) {
    if (!stored) cannot_read("commit", unread[i]);
    Commit commit = parse_commit(unread[i], *stored);
    if (const auto graft = layout_->grafts.find(commit.id); graft != layout_->grafts.end())
      commit.parents = graft->second;
    if (is_cut_off(commit.id)) commit.parents.clear();
    found[places[i]] = commits_.insert(unread[i].hash(), std::make_shared<const Commit>(std::move(commit)));
  });
  return found;
}

BlobPtr Repository::blob(const ObjectId& id) {
  const auto read = [&] {
    if (partial_) partial_->fetch({&id, 1}, files_beside(id));
    CachedBlob cached;
    read_blobs({&id, 1}, [&](size_t, BlobPtr text) { cached.text = std::move(text); });
    return cached;
  };
  if (BlobPtr text = held(id)) return text;
  return id ? blobs_.get(id.hash(), read)->text : nullptr;
}

void Repository::read_blobs(std::span<const ObjectId> ids, const std::function<void(size_t, BlobPtr)>& receive) {
  prefetch(ids);
  // Git is not asked for a held blob, since a partial clone would try to fetch it.
  for (size_t first = 0, end = 0; first < ids.size(); first = ++end) {
    while (end < ids.size() && !held(ids[end])) ++end;
    read_objects(ids.subspan(first, end - first), kLargestFile,
                 [&](size_t i, BlobPtr text) { receive(first + i, std::move(text)); });
    if (end < ids.size()) receive(end, held(ids[end]));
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
  std::erase_if(stored, [&](const ObjectId& id) { return bool(held(id)); });
  partial_->fetch(stored);
}

std::vector<ObjectId> Repository::unfetched(std::span<const ObjectId> ids) {
  return partial_ ? partial_->lacking(ids) : std::vector<ObjectId>();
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
  return trees_.get(id.hash(), [&] {
    Tree tree;
    read_objects({&id, 1}, kLargestObject, [&](size_t, const BlobPtr& stored) {
      if (!stored) cannot_read("tree", id);
      tree = parse_tree(*stored, id.raw().size());
    });
    return tree;
  });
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

void Repository::read_changes(std::span<const Comparison> comparisons,
                              const std::function<void(size_t, std::vector<Change>)>& receive) {
  diff_tree_.converse(
      comparisons.size(), [&](size_t i) { return changes_request(comparisons[i]); },
      [&](size_t i, GitProcess& diff_tree) { receive(i, read_changes_reply(diff_tree)); });
}

}  // namespace tracevic::git
