#include "git/objects.h"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <charconv>
#include <ctime>

#include "base/bytes.h"
#include "base/text.h"

namespace tracevic::git {
namespace {

constexpr int64_t kLastSecondOfYear9999 = 253402300799;
constexpr size_t kLongestMessage = 256U << 10U;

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

/// The text as it is if it cannot be converted.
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

bool is_regular(std::string_view mode) {
  return mode.starts_with("100");
}

}  // namespace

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
  return encoding.empty() ? joined : to_utf8(joined, encoding);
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
      commit.encoding = line;
    } else if (key == "committer") {
      commit.commit_time = parse_signature(line).time;
    }
  }
  commit.message = stored.substr(0, kLongestMessage);
  return commit;
}

const TreeEntry* Tree::find(std::string_view name) const {
  const auto found = std::ranges::find(entries, name, &TreeEntry::name);
  return found == entries.end() ? nullptr : &*found;
}

Tree parse_tree(std::string_view stored, size_t id_size) {
  Tree tree;
  while (!stored.empty()) {
    const std::string_view mode = take_until(stored, ' ');
    const std::string_view name = take_until(stored, '\0');
    const ObjectId id = ObjectId::from_raw(ByteReader(stored).take(id_size));
    stored.remove_prefix(id_size);
    const bool is_folder = mode == "40000" || mode == "040000";
    if (is_folder || is_regular(mode)) tree.entries.push_back({std::string(name), id, is_folder});
  }
  return tree;
}

Change parse_change(std::string_view status, std::string_view path) {
  take_until(status, ':');
  const std::string_view mode_before = take_until(status, ' ');
  const std::string_view mode_after = take_until(status, ' ');
  const ObjectId before = ObjectId::from_git(take_until(status, ' '));
  const ObjectId after = ObjectId::from_git(take_until(status, ' '));
  return {std::string(path), is_regular(mode_before) ? before : ObjectId(), is_regular(mode_after) ? after : ObjectId(),
          mode_after == "100755"};
}

}  // namespace tracevic::git
