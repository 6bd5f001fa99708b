#include "git/objects.h"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <charconv>
#include <ctime>

#include "base/error.h"
#include "base/text.h"
#include "git/common_ends.h"
#include "git/path.h"

namespace tracevic::git {
namespace {

constexpr int64_t kLastSecondOfYear9999 = 253402300799;
constexpr size_t kLongestMessage = 256U << 10U;

constexpr std::string_view kDigits = "0123456789abcdef";

constexpr std::array<int8_t, 256> kDigitValues = [] {
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (int8_t value = 0; value < 16; ++value) values[kDigits[value]] = values["0123456789ABCDEF"[value]] = value;
  return values;
}();

struct Signature {
  std::string_view name, email;
  int64_t time = 0;
  int zone = 0;
};

/// Reads "Name <email> 1700000000 +0100". Old and imported commits lack any part of it.
Signature parse_signature(std::string_view text) {
  Signature signature;
  signature.name = trim(take_until(text, '<'));
  signature.email = text.substr(0, text.find('>'));
  text = trim(text.substr(text.rfind('>') + 1));
  signature.time = commit_time_in(take_until(text, ' '));
  if (text.size() == 5) {
    const int digits = static_cast<int>(leading_number(text.substr(1)));
    signature.zone = (digits / 100 * 60 + digits % 100) * (text[0] == '-' ? -1 : 1);
  }
  return signature;
}

/// Returns the text unchanged if it cannot be converted.
std::string to_utf8(std::string text, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) return text;
  std::string converted(4 * text.size(), '\0');
  char* from = text.data();
  char* to = converted.data();
  size_t unread = text.size();
  size_t room = converted.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  return unread == 0 ? converted.substr(0, converted.size() - room) : text;
}

/// Steps through the entries of a stored tree. Each is a mode, a space, a name, a zero byte and an id.
class TreeCursor {
 public:
  TreeCursor(std::string_view stored, size_t id_size) : rest_(stored), id_size_(id_size) { measure(); }

  bool done() const { return rest_.empty(); }
  void next() {
    rest_.remove_prefix(size_);
    measure();
  }
  /// The bytes from this entry on, and this entry's own.
  std::string_view rest() const { return rest_; }
  std::string_view entry() const { return rest_.substr(0, size_); }

  bool is_folder() const { return rest_.starts_with("40000 ") || rest_.starts_with("040000 "); }
  bool is_file() const { return mode().size() == 6 && mode().starts_with("100"); }
  bool is_executable() const { return is_file() && (mode()[3] & 1) != 0; }
  std::string_view name() const { return label().substr(std::min(label().size(), mode().size() + 1)); }
  /// What git sorts entries by.
  std::string path() const { return std::string(name()).append(is_folder() ? "/" : ""); }
  /// Empty for a symbolic link or a submodule.
  ObjectId id() const {
    return is_folder() || is_file() ? ObjectId::from_raw(entry().substr(size_ - id_size_)) : ObjectId();
  }

 private:
  std::string_view label() const { return rest_.substr(0, size_ - id_size_ - 1); }
  std::string_view mode() const { return label().substr(0, label().find(' ')); }
  void measure() {
    size_ = done() ? 0 : std::min(rest_.find('\0'), rest_.size()) + 1 + id_size_;
    if (size_ > rest_.size()) throw DamagedData("a tree is cut short", "run `git fsck` in the repository");
  }

  std::string_view rest_;
  size_t id_size_;
  size_t size_ = 0;
};

/// The share of the longer text that a common start and a common end cover.
double shared_ends(std::string_view a, std::string_view b) {
  const size_t head = common_head(a, b);
  const size_t tail = common_tail(a.substr(head), b.substr(head));
  return a == b ? 1 : static_cast<double>(head + tail) / static_cast<double>(std::max(a.size(), b.size()));
}

}  // namespace

std::optional<ObjectId> ObjectId::parse(std::string_view hex) {
  if (hex.size() != 40 && hex.size() != 64) return std::nullopt;
  std::array<char, 32> raw{};
  for (size_t i = 0; i < hex.size(); i += 2) {
    const int8_t high = kDigitValues[static_cast<uint8_t>(hex[i])];
    const int8_t low = kDigitValues[static_cast<uint8_t>(hex[i + 1])];
    if (high < 0 || low < 0) return std::nullopt;
    raw[i / 2] = static_cast<char>(high * 16 + low);
  }
  return from_raw({raw.data(), hex.size() / 2});
}

ObjectId ObjectId::from_git(std::string_view hex) {
  const std::optional<ObjectId> id = parse(hex);
  if (!id) throw DamagedData("git gave a malformed object id", "run `git fsck` in the repository");
  return *id;
}

ObjectId ObjectId::from_raw(std::string_view raw) {
  ObjectId id;
  if (raw.find_first_not_of('\0') == std::string_view::npos) return id;
  if (raw.size() != 20 && raw.size() != 32) throw DamagedData("an object id has the wrong length");
  raw.copy(id.bytes_.data(), raw.size());
  id.size_ = raw.size();
  return id;
}

std::string ObjectId::hex() const {
  std::string text;
  text.reserve(2 * size_);
  for (const char byte : raw()) {
    text += kDigits[static_cast<uint8_t>(byte) / 16];
    text += kDigits[static_cast<uint8_t>(byte) % 16];
  }
  return text;
}

int64_t leading_number(std::string_view text) {
  int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

int64_t commit_time_in(std::string_view text) {
  return std::clamp<int64_t>(leading_number(text), 0, kLastSecondOfYear9999);
}

std::string Commit::subject() const {
  std::string joined;
  for (std::string_view rest = trim(message); !rest.empty();) {
    const std::string_view line = trim(take_until(rest, '\n'));
    if (line.empty()) break;
    joined.append(joined.empty() ? "" : " ").append(line);
  }
  return joined;
}

std::string Commit::date() const {
  const time_t local = author_time + author_zone * 60;
  std::tm parts{};
  gmtime_r(&local, &parts);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}{:02}:{:02}", parts.tm_year + 1900, parts.tm_mon + 1,
                     parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec, author_zone < 0 ? '-' : '+',
                     std::abs(author_zone) / 60, std::abs(author_zone) % 60);
}

Commit parse_commit(const ObjectId& id, std::string_view stored) {
  Commit commit{.id = id};
  std::string encoding;
  for (std::string_view line; !(line = take_until(stored, '\n')).empty();) {
    const std::string_view key = take_until(line, ' ');
    if (key == "tree") {
      commit.tree = ObjectId::from_git(line);
    } else if (key == "parent") {
      commit.parents.push_back(ObjectId::from_git(line));
    } else if (key == "author") {
      const Signature author = parse_signature(line);
      commit.author_name = author.name;
      commit.author_email = author.email;
      commit.author_time = author.time;
      commit.author_zone = author.zone;
    } else if (key == "encoding") {
      encoding = line;
    } else if (key == "committer") {
      commit.commit_time = parse_signature(line).time;
    }
  }
  commit.message = stored.substr(0, kLongestMessage);
  if (!encoding.empty()) {
    for (std::string* text : {&commit.author_name, &commit.author_email, &commit.message})
      *text = to_utf8(std::move(*text), encoding);
  }
  return commit;
}

const TreeEntry* Tree::find(std::string_view name) const {
  const auto found = std::ranges::find(entries, name, &TreeEntry::name);
  return found == entries.end() ? nullptr : &*found;
}

Tree parse_tree(std::string_view stored, size_t id_size) {
  Tree tree;
  for (TreeCursor entry(stored, id_size); !entry.done(); entry.next()) {
    if (entry.id()) tree.entries.push_back({std::string(entry.name()), entry.id(), entry.is_folder()});
  }
  return tree;
}

void compare_trees(std::string_view before, std::string_view after, size_t id_size,
                   const std::function<void(Change)>& receive) {
  TreeCursor older(before, id_size);
  TreeCursor newer(after, id_size);
  // Most of two revisions is the same. What is left of them is passed over as soon as it is.
  while (older.rest() != newer.rest()) {
    // Equal bytes split into equal entries, so only one side needs to be stepped through.
    const size_t same = common_head(older.rest(), newer.rest());
    const size_t left = older.rest().size();
    while (!older.done() && left - older.rest().size() + older.entry().size() <= same) older.next();
    newer = TreeCursor(newer.rest().substr(left - older.rest().size()), id_size);

    const int order = older.done() ? 1 : newer.done() ? -1 : older.path().compare(newer.path());
    Change change{order < 0 ? older.path() : newer.path(), order <= 0 ? older.id() : ObjectId(),
                  order >= 0 ? newer.id() : ObjectId(), order >= 0 && newer.is_executable()};
    if (change.before != change.after || (order == 0 && older.is_executable() != change.executable))
      receive(std::move(change));
    if (order <= 0) older.next();
    if (order >= 0) newer.next();
  }
}

double path_affinity(std::string_view a, std::string_view b) {
  return 2 * shared_ends(stem_of(a), stem_of(b)) + shared_ends(folder_of(a), folder_of(b)) +
         (extension_of(a) == extension_of(b) ? 1 : 0);
}

}  // namespace tracevic::git
