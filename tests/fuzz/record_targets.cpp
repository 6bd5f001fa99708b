#include "base/text.h"
#include "fuzz/targets.h"
#include "history/index_file.h"
#include "model/model.h"
#include "model/random_model.h"

namespace tracevic {
namespace {

const std::string kHex(40, 'a');
const git::ObjectId kId = git::ObjectId::from_git(kHex);

void read_commit(std::string_view stored) {
  const git::Commit commit = git::parse_commit(kId, stored);
  require(commit.subject().find('\n') == std::string::npos, "a subject is one line");
  require(commit.date().find('T') != std::string::npos, "any time can be written");
}

void read_tree(std::string_view stored) {
  const git::Tree tree = git::parse_tree(stored, kId.raw().size());
  for (const git::TreeEntry& entry : tree.entries) require(tree.find(entry.name) != nullptr, "an entry is found");
}

void read_change(std::string_view record) {
  const std::string_view status = take_until(record, '\0');
  const std::vector<git::Change> changes{git::parse_change(status, record)};
  ByteWriter block;
  history::write_changes(block, changes);
  require(history::read_changes(block.bytes(), 0) == changes, "the index keeps a change as it is");
}

/// A commit graph, a path's record, a block of changes and a chunk, as they are once their checksums have passed.
void read_index(std::string_view bytes) {
  ByteReader values(bytes);
  const history::CommitGraph graph(values.text());
  const history::PathRecord record = history::PathRecord::parse(values.text());
  const history::PathTimeline timeline(graph, record);
  timeline.delta_keys("a.c", 0);
  for (history::CommitNumber commit = 0; commit < graph.size(); ++commit) {
    graph.find(graph.id(commit));
    timeline.log(commit);
  }
  history::read_changes(values.text(), 0);
  const history::Chunk chunk{std::string(values.text())};
  const history::Delta delta(std::string(chunk.find(1).value_or("")), lang::language_for("a.c"));
  for (int index = 0; index < delta.added().lines.size(); ++index)
    delta.place_of(delta.hunks()[delta.added().hunk_of(index)].new_start);
  for (int index = 0; index < delta.removed().lines.size(); ++index) delta.old_line_of(index);
}

std::string index_seed() {
  ByteWriter graph;
  graph.text(std::string(20, 'a') + std::string(20, 'b') + std::string(20, 'c'));
  graph.array<uint32_t>({0, 0, 1, 3});
  graph.array<history::CommitNumber>({0, 0, 1});
  graph.array<int64_t>({1, 2, 3});
  graph.array<history::CommitNumber>({0, 1, 2});
  const history::PathRecord path{{{kId}, {kId, 1}}, {0, 1, 2}, {0, 1, 1}};
  ByteWriter block;
  history::write_changes(block, {{"a.c", {}, kId}});
  ByteWriter chunk;
  history::write_delta(chunk, 1, history::delta_record("a\nb\nc\n", "x\nb\ny\nz\n", lang::language_for("a.c")));
  ByteWriter values;
  for (const std::string& value : {graph.bytes(), path.record(), block.bytes(), chunk.bytes()}) values.text(value);
  return values.bytes();
}

void read_weights(std::string_view bytes) {
  // With the checksum put right, so that the checks behind it are reached.
  std::string sealed(bytes);
  const std::string_view key = R"("checksum":")";
  if (const size_t found = bytes.find(key), place = found + key.size();
      found < bytes.size() && place + 16 <= bytes.size()) {
    const uint64_t sum = hash_mix(hash_text(bytes.substr(0, place)), hash_text(bytes.substr(place + 16)));
    sealed.replace(place, 16, fmt::format("{:016x}", sum));
  }
  model::Model::parse(sealed, model::ModelFile::parse(sealed, nullptr, "the model").names);
}

}  // namespace

std::vector<FuzzTarget> record_targets() {
  using namespace std::string_literals;
  return {
      {"commit",
       read_commit,
       {"tree " + kHex + "\nparent " + kHex +
        "\nauthor A <a@example.org> 1700000000 -0130\ncommitter <> 1 +0000\n"
        "encoding ISO-8859-1\ngpgsig a\n b\n\nCaf\xe9\nmore\n\nBody\n"}},
      {"tree", read_tree, {"100644 a.c\0"s.append(kId.raw()).append("40000 src\0"s).append(kId.raw())}},
      {"change", read_change, {":100644 100755 " + kHex + ' ' + kHex + " M\0a.c"s}},
      {"index", read_index, {index_seed()}},
      {"weights", read_weights, {random_model(model::small_config()).serialize()}},
  };
}

}  // namespace tracevic
