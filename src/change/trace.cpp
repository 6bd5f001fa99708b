#include "change/trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/text.h"
#include "git/path.h"

namespace tracevic::change {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kMostFrames = 10;
constexpr size_t kMostLookedUp = 200;
constexpr size_t kMostNamesakes = 8;
constexpr size_t kLongestLine = 4096;

int line_number(std::string_view text) {
  return static_cast<int>(git::leading_number(text.substr(0, 8)));
}

/// Without a terminal's colours, and with Windows paths in git's spelling.
std::string plain(std::string_view line) {
  std::string text(trim(line.substr(0, kLongestLine)));
  for (size_t at = 0; (at = text.find("\x1b[", at)) != kNone;)
    text.erase(at, std::min(text.find('m', at), text.size()) + 1 - at);
  std::ranges::replace(text, '\\', '/');
  return text;
}

/// `File "/app/a.py", line 12, in read`
std::optional<PrintedFrame> python_frame(std::string_view line) {
  constexpr std::string_view kStart = "File \"", kMiddle = "\", line ";
  const size_t start = line.find(kStart), middle = line.find(kMiddle);
  if (start == kNone || middle == kNone || middle < start + kStart.size()) return std::nullopt;
  const std::string_view rest = line.substr(middle + kMiddle.size());
  return PrintedFrame{std::string(line.substr(start + kStart.size(), middle - start - kStart.size())),
                      line_number(rest), std::string(rest)};
}

/// The last `name.ext:12` of a line. The last, because gdb prints a frame's arguments first.
std::optional<PrintedFrame> other_frame(std::string_view line) {
  for (size_t colon = line.size(); colon > 0 && (colon = line.rfind(':', colon - 1)) != kNone;) {
    const int number = line_number(line.substr(colon + 1));
    const size_t start = line.find_last_of(" \t(\"'<", colon) + 1;
    std::string path(line.substr(start, colon - start));
    const std::string_view suffix = git::extension_of(path);
    if (number <= 0 || suffix.size() < 2 || suffix.find(':') != kNone ||
        std::isalpha(static_cast<unsigned char>(suffix[1])) == 0)
      continue;
    std::string_view before = line.substr(0, start);
    // Java prints `at module/org.example.Reader.read(Reader.java:12)`, and the package is the folder.
    if (before.starts_with("at ") && before.ends_with('(') && !before.ends_with(" (")) {
      std::string folder(git::stem_of(git::stem_of(before.substr(3))));
      std::ranges::replace(folder, '.', '/');
      if (std::ranges::count(git::name_of(before), '.') > 1) path = git::join_path(folder, path);
    }
    return PrintedFrame{std::move(path), number, std::string(before)};
  }
  return std::nullopt;
}

bool starts_stack(std::string_view line) {
  return line.starts_with("#0 ") || line.find(" at 0x") != kNone || line.starts_with("Caused by") ||
         line.starts_with("Traceback") || line.starts_with("goroutine ");
}

/// How many names at their ends two paths share; 0 if that is too little to take them for one file.
size_t likeness(std::string_view printed, std::string_view own) {
  if (git::name_of(printed) != git::name_of(own)) return 0;
  const std::string normal = std::filesystem::path(printed).lexically_normal().string();
  std::vector<std::string_view> ours = split(own, '/'), theirs = split(normal, '/');
  std::erase(theirs, "..");
  const size_t shared = std::mismatch(ours.rbegin(), ours.rend(), theirs.rbegin(), theirs.rend()).first - ours.rbegin();
  return shared >= 2 || shared == ours.size() || shared == theirs.size() ? shared : 0;
}

/// Finds printed frames in one revision.
class Locator {
 public:
  Locator(history::History& history, history::SharedParses& parses, const Fix& fix)
      : history_(history), parses_(parses), base_(fix.parts.front().base()) {
    if (base_) listing_ = history.repository().run({"ls-tree", "-r", "-z", "--name-only", base_.hex()});
    paths_ = split(listing_, '\0');
    // Of files with one name, a fixed one is likeliest.
    std::ranges::stable_partition(paths_, [&](std::string_view path) {
      return std::ranges::count(fix.parts.front().changes->files, path, &git::Change::path) > 0;
    });
  }

  std::optional<Frame> locate(const PrintedFrame& printed, std::vector<std::string>& notes) {
    const std::vector<std::string_view> names = lang::names_in(printed.text);
    const auto is_named = [&](const lang::Definition& it) {
      return it.kind == lang::Definition::Kind::kFunction && std::ranges::count(names, it.name) > 0;
    };
    std::optional<Frame> moved, unchecked;
    for (const std::string& path : files_like(printed.path)) {
      const git::ObjectId blob = history_.repository().file(base_, path);
      const git::BlobPtr text = blob ? history_.repository().blob(blob) : nullptr;
      if (!text) continue;
      const history::SourceFile file(history_, parses_, base_, path, blob, text);
      const int line = printed.line - 1;
      const auto holds_line = [&](const lang::Definition& it) {
        return is_named(it) && it.first_line <= line && line <= it.last_line;
      };
      if (std::ranges::any_of(file.definitions(), holds_line)) return Frame{path, line};
      const auto named = std::ranges::find_if(file.definitions(), is_named);
      if (!moved && named != file.definitions().end()) moved = Frame{path, named->first_line};
      if (!unchecked && line < git::count_lines(*text)) unchecked = Frame{path, line};
    }
    if (!moved) return unchecked;
    notes.push_back(
        fmt::format("the trace has {}:{} in a function that is elsewhere just before the fix, so that "
                    "function's head was traced",
                    moved->path, printed.line));
    return moved;
  }

 private:
  std::vector<std::string> files_like(std::string_view printed) const {
    std::vector<std::string> files;
    size_t best = 1;
    for (const std::string_view path : paths_) {
      const size_t shared = likeness(printed, path);
      if (shared > best) files.clear();
      if (shared >= best && files.size() < kMostNamesakes) files.emplace_back(path);
      best = std::max(best, shared);
    }
    return files;
  }

  history::History& history_;
  history::SharedParses& parses_;
  git::ObjectId base_;
  std::string listing_;
  std::vector<std::string_view> paths_;
};

}  // namespace

std::vector<std::vector<PrintedFrame>> parse_trace(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  std::vector<std::vector<PrintedFrame>> stacks(1);
  std::string above;
  for (const std::string_view raw : split(text, '\n')) {
    std::string line = plain(raw);
    if (starts_stack(line) && !stacks.back().empty()) stacks.emplace_back();
    std::optional<PrintedFrame> frame = python_frame(line);
    const bool is_python = frame.has_value();
    if (!frame) frame = other_frame(line);
    if (frame && frame->line > 0) {
      // Go and Rust name the function on the line above, and so does gdb when it wraps.
      if (trim(frame->text).empty() || trim(frame->text) == "at") frame->text = above;
      // Python prints the innermost frame last.
      stacks.back().insert(is_python ? stacks.back().begin() : stacks.back().end(), std::move(*frame));
      if (stacks.back().size() > kMostLookedUp) stacks.back().pop_back();
      line.clear();
    }
    above = std::move(line);
  }
  if (stacks.back().empty()) stacks.pop_back();
  return stacks;
}

std::vector<Frame> find_frames(history::History& history, history::SharedParses& parses, const Fix& fix,
                               std::string_view trace, std::vector<std::string>& notes) {
  std::vector<std::vector<PrintedFrame>> stacks = parse_trace(trace);
  if (stacks.empty())
    throw Error("the trace has no frame with a file and a line",
                "build with -g, and let the tool symbolize its report");
  stacks.resize(std::min(stacks.size(), kMostFrames));
  Locator locator(history, parses, fix);
  std::vector<Frame> frames;
  std::vector<size_t> next(stacks.size());
  // Each stack gives a frame in turn, so that a long one does not crowd out where the memory was freed.
  for (size_t depth = 0; depth < kMostFrames; ++depth) {
    for (size_t i = 0; i < stacks.size() && frames.size() < kMostFrames; ++i) {
      std::optional<Frame> frame;
      while (!frame && next[i] < stacks[i].size()) frame = locator.locate(stacks[i][next[i]++], notes);
      const auto is_same = [&](const Frame& it) { return it.path == frame->path && it.line == frame->line; };
      if (frame && std::ranges::none_of(frames, is_same))
        frames.push_back({frame->path, frame->line, static_cast<int>(depth)});
    }
  }
  if (frames.empty())
    throw Error("no frame of the trace lies in this project", "take the trace from the code just before the fix");
  return frames;
}

}  // namespace tracevic::change
