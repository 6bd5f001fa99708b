#include "git/objects.h"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <charconv>
#include <ctime>

#include "base/bytes.h"
#include "base/text.h"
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

bool is_regular(std::string_view mode) {
  return mode.starts_with("100");
}

/// The share of the longer text that a common start and a common end cover.
double shared_ends(std::string_view a, std::string_view b) {
  const size_t head = std::ranges::mismatch(a, b).in1 - a.begin();
  const size_t tail = std::mismatch(a.rbegin(), a.rend() - head, b.rbegin(), b.rend() - head).first - a.rbegin();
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

double path_affinity(std::string_view a, std::string_view b) {
  return 2 * shared_ends(stem_of(a), stem_of(b)) + shared_ends(folder_of(a), folder_of(b)) +
         (extension_of(a) == extension_of(b) ? 1 : 0);
}

}  // namespace tracevic::git
