#include "base/text.h"
#include "fuzz/targets.h"
#include "git/packs.h"
#include "history/index.h"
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

/// Two trees, each after its size.
void read_changes(std::string_view trees) {
  ByteReader reader(trees);
  const std::string_view before = reader.text();
  std::vector<git::Change> changes;
  git::compare_trees(before, reader.text(), kId.raw().size(),
                     [&](git::Change change) { changes.push_back(std::move(change)); });
  require(history::parse_changes(history::changes_record(changes)) == changes, "the index keeps a change as it is");
}

void read_pack_delta(std::string_view delta) {
  std::string result;
  git::apply_pack_delta("0123456789", delta, result);
  require(result.size() <= git::kLargestFile, "a delta's result is bounded");
}

std::string joined(std::initializer_list<std::string> values) {
  ByteWriter writer;
  for (const std::string& value : values) writer.text(value);
  return writer.bytes();
}

/// A commit graph, a path's record, a commit's changes and a delta, as they are once their checksums have passed.
void read_index(std::string_view bytes) {
  ByteReader values(bytes);
  const history::CommitGraph graph(values.text());
  const history::PathRecord record = history::PathRecord::parse(values.text());
  const history::PathTimeline timeline(graph, record);
  timeline.delta_keys("a.c", 0);
  for (history::CommitNumber commit = 0; commit < graph.size(); ++commit) {
    graph.find(graph.id(commit));
    timeline.log(commit);
    timeline.last_holder(commit);
  }
  history::parse_changes(values.text());
  const history::Delta delta(std::string(values.text()), lang::language_for("a.c"));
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
  graph.array<uint64_t>({0, 1});
  const history::PathRecord path{{0, 1, 2}, {{kId}, {kId, true}, {}}};
  return joined({graph.bytes(), path.record(), history::changes_record({{"a.c", {}, kId}}),
                 history::delta_record("a\nb\nc\n", "x\nb\ny\nz\n", lang::language_for("a.c"))});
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
  const std::string file = "100644 a.c\0"s.append(kId.raw());
  const std::string folder = "40000 src\0"s.append(kId.raw());
  return {
      {"commit",
       read_commit,
       {"tree " + kHex + "\nparent " + kHex +
        "\nauthor A <a@example.org> 1700000000 -0130\ncommitter <> 1 +0000\n"
        "encoding ISO-8859-1\ngpgsig a\n b\n\nCaf\xe9\nmore\n\nBody\n"}},
      {"tree", read_tree, {file + folder}},
      {"change", read_changes, {joined({file + folder, "100755 a.c\0"s.append(kId.raw()) + folder})}},
      {"pack_delta", read_pack_delta, {"\x0a\x05\x91\x02\x03\x02xy"}},
      {"index", read_index, {index_seed()}},
      {"weights", read_weights, {random_model(model::small_config()).serialize()}},
  };
}

}  // namespace tracevic
