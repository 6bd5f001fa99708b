#pragma once

#include <gmock/gmock.h>

#include "history/session.h"
#include "releases/affected.h"
#include "support/scripted_repository.h"

namespace tracevic::releases {

constexpr const char* kReader = R"(#include "reader.h"

int reader_open(struct reader *reader, const char *path)
{
    reader->file = fopen(path, "rb");
    if (reader->file == NULL)
        return report_error(reader, ERROR_OPEN);
    reader->offset = 0;
    return 0;
}

int reader_next(struct reader *reader, struct chunk *chunk)
{
    size_t length = read_be32(reader->file);
    chunk->kind = read_be32(reader->file);
    log_chunk(reader->log, chunk->kind, length);
    chunk->data = reader->scratch;
    copy_bounded(chunk->data, reader->file, SCRATCH_SIZE);
    chunk->checksum = crc_update(CRC_SEED, chunk->data, length);
    reader->offset += length + CHUNK_HEADER;
    return chunk->kind == KIND_END ? READ_DONE : READ_MORE;
}

void reader_close(struct reader *reader)
{
    flush_log(reader->log);
    fclose(reader->file);
}
)";

/// A replacement in a file's text.
struct Rewrite {
  std::string from, to;

  Rewrite undone() const { return {to, from}; }
};

const Rewrite kFlaw{"copy_bounded(chunk->data, reader->file, SCRATCH_SIZE);",
                    "fread(chunk->data, 1, length, reader->file);"};
const Rewrite kFix{
    "    chunk->data = ",
    "    if (length > SCRATCH_SIZE)\n        return report_error(reader, ERROR_TOO_LONG);\n    chunk->data = "};
const Rewrite kNearby{"log_chunk(reader->log, chunk->kind, length)", "trace(chunk->kind)"};

const Rewrite kLineBeside{"    chunk->checksum",
                          "    note_chunk(reader->stats, COUNT_ALL, tally + 1);\n    chunk->checksum"};

/// The function of `file` that gets the flaw.
inline std::string function_in(const std::string& file) {
  const size_t begin = file.find("int reader_next");
  return file.substr(begin, file.find("void reader_close") - begin);
}

using Chances = std::vector<rank::Ranking::Chance>;

/// As if the ranker gave the `ranked` commits their probabilities, and selected the first.
inline std::optional<Releases> ask_releases(const ScriptedRepository& repo, const std::vector<git::ObjectId>& parts,
                                            const std::vector<git::ObjectId>& given, const Chances& ranked) {
  history::Session session;
  const std::shared_ptr<history::History> history = session.open(repo.path());
  rank::Ranking ranking{.fix = change::fix_of(*history, parts), .shortlist = ranked};
  if (!ranked.empty()) ranking.selected = {ranked.front().commit};
  const flaw::Flaw flaw = flaw::read_flaw(*history, session.parses(), ranking.fix);
  return find_releases(*history, {ranking.fix, flaw, given, [&]() -> const rank::Ranking& { return ranking; }});
}

/// A repository with one source file, whose first commit is tagged v1.0.
class Project : public ::testing::Test {
 protected:
  Project() {
    repo.commit("Add the reader", {{path, kReader}});
    release("v1.0");
  }

  std::string text() const { return repo.git({"cat-file", "blob", repo.head().hex() + ':' + path}); }

  git::ObjectId change(const std::string& message, const std::vector<Rewrite>& rewrites) {
    std::string changed = text();
    for (const Rewrite& rewrite : rewrites) changed = replaced(changed, rewrite.from, rewrite.to);
    return repo.commit(message, {{path, changed}});
  }
  git::ObjectId introduce() { return inducing = change("Read chunks directly", {kFlaw}); }
  git::ObjectId repair() { return fix = change("Refuse long chunks", {kFix}); }
  void move_file(const std::string& to) {
    repo.commit("Move the reader", {{to, text()}, {path, std::nullopt}});
    path = to;
  }

  git::ObjectId release(const std::string& name) {
    repo.tag(name, repo.commit("Release " + name, {{"VERSION", name}}));
    return repo.head();
  }

  /// The usual start: the flaw is in v1.1, main is fixed in v1.2, and the branch `stable` forks at v1.1.
  void fork_after_flaw() {
    introduce();
    const git::ObjectId fork = release("v1.1");
    repair();
    release("v1.2");
    repo.branch("stable", fork);
  }

  std::optional<Releases> ask(const std::vector<git::ObjectId>& parts, const std::vector<git::ObjectId>& given,
                              const Chances& ranked) {
    return ask_releases(repo, parts, given, ranked);
  }
  Releases judge(const std::vector<git::ObjectId>& parts = {}, const std::vector<git::ObjectId>& given = {}) {
    return ask(parts.empty() ? std::vector{fix} : parts, given.empty() ? std::vector{inducing} : given, {}).value();
  }
  Status status_of(const std::string& tag) {
    const Releases releases = judge();
    return releases.tags.at(std::ranges::find(releases.tags, tag, &Verdict::name) - releases.tags.begin()).status;
  }
  std::vector<std::string> affected() { return affected_names(judge().tags); }

  /// How `commit` is known to add or remove a change; "none" if it does neither.
  std::string_view basis_of(const git::ObjectId& commit) {
    for (const Turn& turn : judge().turns) {
      if (turn.commit->id == commit) return kBasisNames[static_cast<size_t>(turn.basis)];
    }
    return "none";
  }

  ScriptedRepository repo;
  std::string path = "src/reader.c";
  git::ObjectId inducing, fix;
};

}  // namespace tracevic::releases
