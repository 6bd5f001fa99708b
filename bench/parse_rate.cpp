// usage: parse_rate CASES REPOS [--verbose]
//
// Builds the graph of each function that the cases' fixes touch, as it was before the fix, and reports how many parse
// and how fast. --verbose lists the functions that do not parse and the deleted code that no definition covers.

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/text.h"
#include "git/line_diff.h"
#include "history/source_file.h"
#include "lang/c/directives.h"

namespace tracevic {
namespace {

/// Of this thread's CPU, so that other load on the machine matters little.
double microseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e6 + static_cast<double>(now.tv_nsec) / 1e3;
}

struct Tally {
  std::vector<double> graph_times;
  int parsed = 0;
  int read_headers = 0;
  size_t function_lines = 0;
  size_t outline_bytes = 0;
  double outline_time = 0;
};

bool touches(const git::Hunk& hunk, const lang::Definition& definition) {
  return hunk.old_start <= definition.last_line && hunk.old_end() > definition.first_line;
}

void list_uncovered(const std::vector<git::TextHunk>& hunks, const std::vector<lang::Definition>& definitions,
                    const std::string& place) {
  for (const git::TextHunk& hunk : hunks) {
    const auto covers = [&](const lang::Definition& definition) { return touches(hunk, definition); };
    if (hunk.removed.find(";\n") != std::string_view::npos && std::ranges::none_of(definitions, covers)) {
      fmt::print("{} line {}: in no definition\n", place, hunk.old_start + 1);
    }
  }
}

void measure_file(git::Repository& repository, const git::ObjectId& parent, const git::Change& change, bool verbose,
                  Tally& tally) {
  const lang::Language& language = lang::language_for(change.path);
  if (!language.is_known() || change.before == git::ObjectId()) return;
  const git::BlobPtr before = repository.blob(change.before);
  const git::BlobPtr after =
      change.after == git::ObjectId() ? std::make_shared<std::string>() : repository.blob(change.after);
  if (!before || !after) return;
  const std::vector<git::TextHunk> hunks = git::diff_lines(*before, *after);
  const std::string place = fmt::format("{}:{}", parent.hex(), change.path);

  double start = microseconds();
  const std::vector<lang::Definition> definitions = lang::outline(*before, language);
  tally.outline_time += microseconds() - start;
  tally.outline_bytes += before->size();
  if (verbose) list_uncovered(hunks, definitions, place);

  for (const lang::Definition& function : definitions) {
    const auto touched = [&](const git::Hunk& hunk) { return touches(hunk, function); };
    if (function.kind != lang::Definition::Kind::kFunction || std::ranges::none_of(hunks, touched)) continue;
    bool read_headers = false;
    const lang::MacroContext macros(before, [&](std::string_view operand) {
      read_headers = true;
      const std::string header = lang::find_header(history::tree_of(repository, parent), change.path, operand);
      return header.empty() ? nullptr : repository.blob(repository.file(parent, header));
    });
    const std::string_view text = lang::text_of(function, *before);
    start = microseconds();
    const lang::CodeGraph graph = lang::build_code_graph(text, language, macros);
    tally.graph_times.push_back(microseconds() - start);
    tally.parsed += static_cast<int>(graph.parsed);
    tally.read_headers += static_cast<int>(read_headers);
    tally.function_lines += function.last_line - function.first_line + 1;
    if (verbose && !graph.parsed) {
      fmt::print("{} line {}: {}: {}\n", place, function.first_line + 1, function.name, graph.limit);
    }
  }
}

void report(const std::string& name, Tally& tally) {
  std::vector<double>& times = tally.graph_times;
  if (times.empty()) return;
  std::ranges::sort(times);
  double total = 0;
  for (const double time : times) total += time;
  const auto count = static_cast<double>(times.size());
  fmt::print("{}: {} of {} parse ({:.1f}%), {} read headers; {:.0f} lines, median {:.0f} us, mean {:.0f} us; ", name,
             tally.parsed, times.size(), 100 * tally.parsed / count, tally.read_headers,
             static_cast<double>(tally.function_lines) / count, times[times.size() / 2], total / count);
  fmt::print("outline {:.0f} MB/s\n", static_cast<double>(tally.outline_bytes) / tally.outline_time);
}

void run(const std::filesystem::path& cases, const std::filesystem::path& repos, bool verbose) {
  std::map<std::string, std::vector<std::string>> fixes;
  const std::string text = read_file(cases);
  for (const std::string_view line : split(text, '\n')) {
    const auto each = nlohmann::json::parse(line);
    fixes[each.at("repo")].push_back(each.at("fix"));
  }
  for (const auto& [name, revisions] : fixes) {
    git::Repository repository(repos / name);
    Tally tally;
    for (const std::string& revision : revisions) {
      const git::CommitPtr fix = repository.commit(repository.resolve(revision));
      for (const git::Change& change : repository.changes(fix->id, fix->first_parent()))
        measure_file(repository, fix->first_parent(), change, verbose, tally);
    }
    report(name, tally);
  }
}

}  // namespace
}  // namespace tracevic

int main(int argc, char** argv) {
  const bool verbose = argc == 4 && std::string_view(argv[3]) == "--verbose";
  if (argc != 3 && !verbose) {
    fmt::print(stderr, "usage: parse_rate CASES REPOS [--verbose]\n");
    return 2;
  }
  try {
    tracevic::run(argv[1], argv[2], verbose);
  } catch (const std::exception& error) {
    fmt::print(stderr, "parse_rate: {}\n", error.what());
    return 1;
  }
}
