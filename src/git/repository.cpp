#include "git/repository.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "git/path.h"

namespace tracevic {
namespace {

constexpr size_t kLongestRevision = 4096;

/// The first line of a `cat-file --batch` reply: "<id> <type> <size>", or "<name> missing" or "<name> ambiguous".
struct ObjectHeader {
  ObjectId id;
  size_t size = 0;
  bool ambiguous = false;
};

ObjectHeader read_header(GitProcess& cat_file) {
  std::string_view line = cat_file.read_until('\n');
  if (line.ends_with(" missing")) return {};
  if (line.ends_with(" ambiguous")) return {.ambiguous = true};
  const ObjectId id = ObjectId::from_git(take_until(line, ' '));
  take_until(line, ' ');
  return {id, static_cast<size_t>(leading_number(line))};
}

std::string read_if_present(const std::filesystem::path& path) {
  return std::filesystem::exists(path) ? read_file(path) : "";
}

}  // namespace

std::vector<std::string> diff_tree_arguments() {
  return {"diff-tree", "--stdin", "-r", "--root", "--raw", "-z", "--no-commit-id", "--no-renames", "--no-abbrev"};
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

Repository::Layout Repository::discover(const std::filesystem::path& path) {
  GitProcess rev_parse({"-C", path.string(), "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir",
                        "--glob=refs/replace", "--symbolic", "--glob=refs/replace"},
                       "");
  std::string output;
  try {
    output = rev_parse.read_all();
  } catch (const Error& error) {
    throw Error(fmt::format("cannot open a repository at {} ({})", path.string(), error.what()),
                "run this inside a git repository, or name one with -C");
  }
  std::string_view rest = output;
  Layout layout;
  layout.git_dir = take_until(rest, '\n');
  layout.common_dir = take_until(rest, '\n');
  const std::string shallow = read_if_present(layout.common_dir / "shallow");
  for (const std::string_view line : split(shallow, '\n')) layout.cut_off.insert(ObjectId::from_git(line));
  layout.fingerprint =
      hash_text(fmt::format("{}|{}|{}", rest, shallow, read_if_present(layout.common_dir / "info/grafts")));
  return layout;
}

Repository::Repository(const std::filesystem::path& path)
    : layout_(discover(path)),
      cat_file_(command({"cat-file", "--batch"})),
      diff_tree_(command(diff_tree_arguments())) {}

std::vector<std::string> Repository::command(std::vector<std::string> arguments) const {
  // Running from / makes every path relative to the top of the tree, wherever the caller stands.
  arguments.insert(arguments.begin(),
                   {"-C", "/", "--git-dir=" + layout_.git_dir.string(), "--literal-pathspecs", "--no-pager", "-c",
                    "core.fsmonitor=", "-c", "core.warnAmbiguousRefs=false", "-c", "core.deltaBaseCacheLimit=48m"});
  return arguments;
}

std::string Repository::run(std::vector<std::string> arguments, std::string_view input) const {
  return GitProcess(command(std::move(arguments)), input).read_all();
}

ObjectId Repository::resolve(std::string_view revision) {
  if (const std::optional<ObjectId> id = try_resolve(revision)) return *id;
  throw Error(fmt::format("'{}' names no single commit in {}", revision.substr(0, 100), layout_.common_dir.string()),
              "check the id, give more of its digits, or `git fetch` the branch that holds it");
}

std::optional<ObjectId> Repository::try_resolve(std::string_view revision) {
  const auto is_control = [](unsigned char letter) { return letter < ' '; };
  if (revision.empty() || revision.size() > kLongestRevision || std::ranges::any_of(revision, is_control)) return {};
  ObjectHeader header;
  cat_file_.converse(
      1, [&](size_t) { return fmt::format("{}^{{commit}}\n", revision); },
      [&](size_t, GitProcess& cat_file) {
        header = read_header(cat_file);
        if (header.id) cat_file.skip(header.size + 1);
      });
  return header.id ? std::optional(header.id) : std::nullopt;
}

void Repository::read_objects(std::span<const ObjectId> ids, const std::function<void(size_t, BlobPtr)>& receive) {
  cat_file_.converse(
      ids.size(), [&](size_t i) { return ids[i].hex() + '\n'; },
      [&](size_t i, GitProcess& cat_file) {
        const ObjectHeader header = read_header(cat_file);
        BlobPtr stored;
        if (header.id && header.size <= kLargestFile)
          stored = std::make_shared<std::string>(cat_file.read(header.size));
        if (header.id) cat_file.skip(stored ? 1 : header.size + 1);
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
  read_objects(unread, [&](size_t i, const BlobPtr& stored) {
    if (!stored) throw Error(fmt::format("cannot read commit {}", unread[i].hex()), "run `git fsck` in the repository");
    Commit commit = parse_commit(unread[i], *stored);
    if (is_cut_off(commit.id)) commit.parents.clear();
    found[places[i]] = commits_.insert(unread[i].hash(), std::make_shared<const Commit>(std::move(commit)));
  });
  return found;
}

BlobPtr Repository::blob(const ObjectId& id) {
  const auto read = [&] {
    CachedBlob cached;
    read_blobs({&id, 1}, [&](size_t, BlobPtr text) { cached.text = std::move(text); });
    return cached;
  };
  return id ? blobs_.get(id.hash(), read)->text : nullptr;
}

void Repository::read_blobs(std::span<const ObjectId> ids, const std::function<void(size_t, BlobPtr)>& receive) {
  read_objects(ids, receive);
}

std::shared_ptr<const Tree> Repository::tree(const ObjectId& id) {
  return trees_.get(id.hash(), [&] {
    Tree tree;
    read_objects({&id, 1}, [&](size_t, const BlobPtr& stored) {
      if (!stored) throw Error(fmt::format("cannot read tree {}", id.hex()), "run `git fsck` in the repository");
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
  return entry != nullptr && !entry->is_folder ? entry->id : ObjectId();
}

void Repository::read_changes(std::span<const Comparison> comparisons,
                              const std::function<void(size_t, std::vector<Change>)>& receive) {
  diff_tree_.converse(
      comparisons.size(), [&](size_t i) { return changes_request(comparisons[i]); },
      [&](size_t i, GitProcess& diff_tree) { receive(i, read_changes_reply(diff_tree)); });
}

}  // namespace tracevic
