// The small questions that a reviewer or an agent asks after reading a dossier.

#include <fmt/core.h>

#include "base/error.h"
#include "base/keep_best.h"
#include "base/text.h"
#include "dossier/diffs.h"
#include "dossier/dossier.h"
#include "rank/find.h"

namespace tracevic::dossier {
namespace {

constexpr size_t kMessageBytes = 1500, kDiffBytes = 6000;
constexpr size_t kMostFiles = 24, kMostSearchedFiles = 6, kMostSearches = 5;
constexpr size_t kLongestStep = 120;

/// Whether `line` has `text`, and not as part of a longer name.
bool holds(std::string_view line, std::string_view text) {
  const auto joins = [&](size_t at) {
    const auto is_letter = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; };
    return at > 0 && at < line.size() && is_letter(line[at - 1]) && is_letter(line[at]);
  };
  for (size_t at = 0; (at = line.find(text, at)) != std::string_view::npos; ++at) {
    if (!joins(at) && !joins(at + text.size())) return true;
  }
  return false;
}

struct Reader {
  history::History& history;
  history::SharedParses& parses;
  const Lookup& lookup;
  git::Repository& repository = history.repository();
  git::CommitPtr commit = repository.commit(repository.resolve(lookup.commit));

  git::ObjectId blob() const {
    const git::ObjectId id = repository.file(commit->id, lookup.path);
    if (id && repository.blob(id)) return id;
    throw Error(fmt::format("{} has no readable file '{}'", commit->id.short_hex(), lookup.path),
                "give the path that the file had in that revision");
  }

  Dossier::Change diff(const git::CommitPtr& of, std::string_view path) const {
    const history::ChangesPtr changes = history.changes(*of);
    std::vector<git::Change> files = changes->files;
    std::erase_if(files, [&](const git::Change& file) { return !path.empty() && file.path != path; });
    if (files.empty() && !path.empty()) throw Error(fmt::format("{} does not change '{}'", of->id.short_hex(), path));
    keep_best(files, kMostFiles,
              [](const git::Change& it) { return lang::kind_of(it.path) == lang::FileKind::kSource; });
    std::vector<WeighedDiff> diffs;
    for (const git::Change& file : files) {
      WeighedDiff& one = diffs.emplace_back(repository, parses, file);
      for (WeighedDiff::Row& row : one.rows) {
        if (row.sign == ' ') continue;
        const lang::Definition* around = one.definition_of(row);
        row.weight = lookup.name.empty()                                ? 0.4F
                     : holds(row.text, lookup.name)                     ? 1
                     : around != nullptr && around->name == lookup.name ? 0.5F
                                                                        : 0;
      }
    }
    return describe(to_commit(of), kMessageBytes, *changes, diffs, kDiffBytes);
  }

  Dossier::Change function() const {
    std::vector<WeighedDiff> file{{repository, parses, {lookup.path, blob(), blob()}}};
    int shown = 0;
    for (WeighedDiff::Row& row : file.front().rows) {
      const lang::Definition* around = file.front().definition_of(row);
      const bool is_wanted = around != nullptr &&
                             (lookup.line > 0 ? around->first_line < lookup.line && lookup.line <= around->last_line + 1
                                              : around->name == lookup.name);
      // A long one is shown from its top, or around the line.
      const int distance = lookup.line > 0 ? std::abs(row.new_line - lookup.line) : shown;
      if (is_wanted || (lookup.line > 0 && distance < 8))
        row.weight = 0.071F + 0.04F / static_cast<float>(1 + distance);
      shown += row.weight > 0 ? 1 : 0;
    }
    if (shown == 0) {
      throw Error(fmt::format("{} has no such definition or line in {}", lookup.path, commit->id.short_hex()),
                  "give a function's plain `name`, or a `line` in it");
    }
    Commit described = to_commit(commit);
    described.message = clipped(described.subject, kLongestStep);
    Dossier::Change made = describe(std::move(described), kMessageBytes, {}, file, kDiffBytes);
    for (const Dossier::Hunk& hunk : made.files.at(0).hunks) shown -= static_cast<int>(hunk.rows.size());
    made.files.front().lines_cut = std::max(0, shown);
    return made;
  }

  Findings::Line line() const {
    evidence::FixFile file({history, parses, commit->id, lookup.path, blob(), repository.blob(blob())}, nullptr);
    if (lookup.line < 1 || lookup.line > file.lines.size())
      throw Error(fmt::format("{} has lines 1 to {} in {}", lookup.path, file.lines.size(), commit->id.short_hex()));
    history::Tracer tracer(history);
    evidence::TracedLine traced{&file, lookup.line - 1};
    traced.chain = tracer.trace({tracer.open({{commit->id, lookup.path}}).front(), 0, traced.line}, traced.text());
    Findings::Line made = to_line(rank::describe_line(repository, traced));
    for (Findings::Step& step : made.chain) step.after = clipped(step.after, kLongestStep);
    return made;
  }

  /// The files of a revision that have the text, sources first.
  std::vector<std::string> files_with_text(const git::ObjectId& revision) const {
    if (!lookup.path.empty()) return {};
    std::string listing;
    try {
      listing = repository.run({"grep", "--no-color", "-lIzF", "-e", lookup.name, revision.hex(), "--"});
    } catch (const Error& error) {
      if (!std::string_view(error.what()).ends_with("status 1")) throw;  // That is how it says that no file has it.
    }
    std::vector<std::string> paths;
    for (std::string_view found : split(listing, '\0')) {
      take_until(found, ':');
      paths.emplace_back(found);
    }
    keep_best(paths, kMostFiles, [](const std::string& it) { return lang::kind_of(it) == lang::FileKind::kSource; });
    std::erase_if(paths, [&](const std::string& path) {
      const git::BlobPtr text = repository.blob(repository.file(revision, path));
      return !text || !holds(*text, lookup.name);
    });
    paths.resize(std::min(paths.size(), kMostSearchedFiles));
    return paths;
  }

  /// Finds the oldest addition in a few files' histories, and goes on from its parent if that has the text elsewhere.
  /// That reads far less than `git log -S`.
  Dossier::Change first() const {
    if (trim(lookup.name).empty() || lookup.name.find('\n') != std::string::npos)
      throw Error("give the text to look for, on one line, as `name`");
    if (!lookup.path.empty()) blob();
    std::vector<std::string> paths = lookup.path.empty() ? files_with_text(commit->id) : std::vector{lookup.path};
    git::ObjectId revision = commit->id;
    git::CommitPtr found;
    std::string found_path;
    for (size_t search = 0; search < kMostSearches && !paths.empty(); ++search) {
      int64_t oldest = INT64_MAX;
      for (const std::string& path : paths) {
        const history::FileHistoryPtr file = history::load_file_history(history, revision, path);
        for (int i = 0; i < std::ssize(file->revisions); ++i) {
          const history::Revision& one = file->revisions[i];
          if (one.time > oldest || !holds(one.delta().added_text(), lookup.name)) continue;
          oldest = one.time;
          found = repository.commit(one.commit);
          found_path = file->path_of(i);
        }
      }
      revision = found ? found->first_parent() : git::ObjectId();
      paths = revision ? files_with_text(revision) : std::vector<std::string>();
    }
    if (!found) throw Error(fmt::format("{} does not have that text", commit->id.short_hex()));
    if (!paths.empty()) {
      throw Error(fmt::format("that text is in too many files to follow; it is older than {}", found->id.short_hex()),
                  "give a `path`, or longer text");
    }
    return diff(found, found_path);
  }
};

}  // namespace

Excerpt look_up(history::History& history, history::SharedParses& parses, const Lookup& lookup) {
  const Reader reader{history, parses, lookup};
  if (lookup.kind == "diff") return {reader.diff(reader.commit, lookup.path)};
  if (lookup.kind == "function") return {reader.function()};
  if (lookup.kind == "first") return {reader.first()};
  if (lookup.kind == "line") return {.line = reader.line()};
  throw Misuse(fmt::format("'{}' is no kind of request", lookup.kind), "use diff, function, line or first");
}

}  // namespace tracevic::dossier
