#include "model/graph_block.h"

#include <bit>
#include <unordered_map>

#include "base/bytes.h"

namespace tracevic::model {
namespace {

// The lowest level at which zstd prices a match against literals, which matters for columns of few distinct values.
constexpr int kLevel = 16;

// One stream for each feature follows these.
enum Stream : uint8_t { kLabels, kCounts, kTexts, kTwins, kSteps, kOwners, kEdges, kPositions, kLinks, kFirstFeature };

PerPart<size_t> first_streams(const evidence::FeatureNames& names) {
  PerPart<size_t> first{kFirstFeature};
  for (size_t part = 1; part < first.size(); ++part)
    first[part] = first[part - 1] + (names.*kPartFeatures[part - 1]).size();
  return first;
}

size_t stream_count(const evidence::FeatureNames& names) {
  return first_streams(names).back() + (names.*kPartFeatures.back()).size();
}

/// Writer and Reader have the same calls, so that `transfer` describes the layout once for both. Numbers are stored
/// as their difference from `base`.
struct Writer {
  std::vector<std::string>& streams;
  const PerPart<size_t>& first;
  std::unordered_map<std::string_view, int> last_with_text;

  template <class T>
  void number(Stream stream, const T& value, int64_t base = 0) {
    const int64_t difference = static_cast<int64_t>(value) - base;
    uint64_t code = (static_cast<uint64_t>(difference) << 1U) ^ static_cast<uint64_t>(difference >> 63U);
    for (; code >= 128; code >>= 7U) streams[stream] += static_cast<char>(code | 128U);
    streams[stream] += static_cast<char>(code);
  }
  void real(Stream stream, float value) { number(stream, std::bit_cast<int32_t>(value)); }
  void count(const auto& items) { number(kCounts, items.size()); }
  void text(Stream stream, const std::string& value) {
    for (const char letter : value) {
      if (letter == '\0' || letter == '\1') streams[stream] += '\1';
      streams[stream] += letter;
    }
    streams[stream] += '\0';
  }
  void features(Part part, const evidence::Features& values, const evidence::Features* base = nullptr) {
    for (size_t i = 0; i < values.size(); ++i) {
      streams[first[part] + i] += static_cast<char>(feature_steps(values[i]) - (base ? feature_steps((*base)[i]) : 0));
    }
  }
  /// The last of the `earlier` nodes that has this node's text, if any.
  const evidence::Node* twin(const evidence::Node& node, const std::vector<const evidence::Node*>& earlier) {
    int& last = last_with_text.try_emplace(node.text, -1).first->second;
    const evidence::Node* found = last < 0 ? nullptr : earlier[last];
    number(kTwins, found ? earlier.size() - last : 0);
    last = static_cast<int>(earlier.size());
    if (!found) text(kTexts, node.text);
    return found;
  }
};

struct Reader {
  std::vector<ByteReader> streams;
  const evidence::FeatureNames& names;
  PerPart<size_t> first = first_streams(names);

  uint64_t difference(Stream stream) {
    uint64_t code = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = streams[stream].value<uint8_t>();
      code |= static_cast<uint64_t>(byte & 127U) << shift;
      if (byte < 128) return (code >> 1U) ^ -(code & 1U);
    }
    throw DamagedData("a number in a graph file is too long");
  }
  template <class T>
  void number(Stream stream, T& value, int64_t base = 0) {
    value = static_cast<T>(base + difference(stream));
  }
  void real(Stream stream, float& value) { value = std::bit_cast<float>(static_cast<int32_t>(difference(stream))); }
  void count(auto& items) {
    const uint64_t size = difference(kCounts);
    if (size > (1U << 24U)) throw DamagedData("a count in a graph file is too large");
    items.resize(size);
  }
  void text(Stream stream, std::string& value) {
    while (const char letter = streams[stream].value<char>()) {
      value += letter == '\1' ? streams[stream].value<char>() : letter;
    }
  }
  void features(Part part, evidence::Features& values, const evidence::Features* base = nullptr) {
    values.resize((names.*kPartFeatures[part]).size());
    for (size_t i = 0; i < values.size(); ++i) {
      const int steps = streams[first[part] + i].value<int8_t>() + (base ? feature_steps((*base)[i]) : 0);
      values[i] = static_cast<int8_t>(steps) * evidence::kFeatureStep;
    }
  }
  const evidence::Node* twin(evidence::Node& node, const std::vector<const evidence::Node*>& earlier) {
    const uint64_t distance = difference(kTwins);
    if (distance > earlier.size()) throw DamagedData("a node in a graph file refers to one that is not there");
    if (distance == 0) {
      text(kTexts, node.text);
      return nullptr;
    }
    const evidence::Node* found = earlier[earlier.size() - distance];
    node.text = found->text;
    return found;
  }
};

void transfer_line(auto& codec, auto& line, std::vector<const evidence::Node*>& earlier) {
  codec.number(kCounts, line.from_paper);
  codec.features(kLinePart, line.features);
  codec.count(line.nodes);
  const evidence::Node start;
  const evidence::Node* before = &start;
  for (auto& node : line.nodes) {
    const evidence::Node* twin = codec.twin(node, earlier);
    codec.features(kNodePart, node.features, twin ? &twin->features : nullptr);
    codec.number(kSteps, node.position, before->position);
    codec.number(kSteps, node.corresponds);
    codec.number(kOwners, node.candidate, before->candidate);
    earlier.push_back(before = &node);
  }
  codec.count(line.edges);
  int from = 0;
  for (auto& edge : line.edges) {
    codec.number(kEdges, edge.type);
    codec.number(kEdges, edge.from, from);
    from = edge.from;
    codec.number(kEdges, edge.to, from);
  }
}

void transfer(auto& codec, auto& example) {
  codec.text(kLabels, example.id);
  codec.text(kLabels, example.project);
  codec.real(kLabels, example.age_days);
  codec.number(kLabels, example.is_vulnerability);
  codec.count(example.inducing);
  for (auto& index : example.inducing) codec.number(kCounts, index);

  auto& sample = example.sample;
  codec.features(kFixPart, sample.features);
  codec.count(sample.lines);
  std::vector<const evidence::Node*> earlier;
  for (auto& line : sample.lines) transfer_line(codec, line, earlier);
  codec.count(sample.candidates);
  int position = 0;
  for (auto& candidate : sample.candidates) {
    codec.number(kPositions, candidate.position, position);
    position = candidate.position;
    codec.features(kCandidatePart, candidate.features);
    codec.count(candidate.links);
    int line = 0;
    for (auto& link : candidate.links) {
      codec.number(kLinks, link.line, line);
      line = link.line;
      codec.features(kLinkPart, link.features);
    }
  }
}

}  // namespace

GraphBlock::GraphBlock(const evidence::FeatureNames& names)
    : first_streams_(first_streams(names)), streams_(stream_count(names)) {}

void GraphBlock::add(const Example& example) {
  Writer writer{streams_, first_streams_};
  transfer(writer, example);
  ++size_;
}

std::string GraphBlock::compressed() const {
  ByteWriter block;
  block.value(size_);
  for (const std::string& stream : streams_) block.text(compress(stream, kLevel));
  return block.bytes();
}

std::vector<Example> GraphBlock::read(std::string_view compressed, const evidence::FeatureNames& names) {
  ByteReader block(compressed);
  const auto size = block.value<uint32_t>();
  std::vector<std::string> streams(stream_count(names));
  Reader reader{{}, names};
  for (std::string& stream : streams) {
    stream = decompress(block.text());
    reader.streams.emplace_back(stream);
  }
  std::vector<Example> examples;
  while (examples.size() < size) {
    transfer(reader, examples.emplace_back());
    check_example(examples.back(), names);
  }
  return examples;
}

}  // namespace tracevic::model
