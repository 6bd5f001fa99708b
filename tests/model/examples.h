#pragma once

// Random examples with a planted rule, for the tests of the model and of the trainer.

#include <filesystem>
#include <random>
#include <string>

#include <gtest/gtest.h>
#include <unistd.h>

#include "model/graph_file.h"

namespace tracevic::model {

struct ExampleShape {
  int lines = 3, steps = 2, nodes_per_step = 2, candidates = 6;
  PerPart<int> features = {2, 3, 4, 2, 2};
};

/// Features are named "a.node0", "b.node1", "a.node2", ...
inline evidence::FeatureNames names_of(const ExampleShape& shape = {}) {
  evidence::FeatureNames names;
  for (const Part part : kParts) {
    for (int i = 0; i < shape.features[part]; ++i) {
      (names.*kPartFeatures[part]).push_back(std::string(i % 2 ? "b." : "a.") + kPartNames[part] + std::to_string(i));
    }
  }
  return names;
}

/// The rule: one line calls `memcpy`, and the inducing commit is the step of its chain whose link has a first feature
/// of 1. Every chain has such a step, so it takes both stages to find the right one. With no such line, none is.
inline Example planted_example(unsigned seed, const ExampleShape& shape = {}) {
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const auto noise = [&](Part part) {
    evidence::Features features(shape.features[part]);
    for (float& value : features) value = (below(65) - 32) * evidence::kFeatureStep;
    return features;
  };
  Example example{"case" + std::to_string(seed), "project" + std::to_string(seed % 3)};
  example.age_days = static_cast<float>(below(4000)) / 3;
  evidence::Sample& sample = example.sample;
  sample.features = noise(kFixPart);
  for (int i = 0; i < shape.candidates; ++i) sample.candidates.push_back({i, noise(kCandidatePart)});
  const int guilty = below(8) == 0 ? -1 : below(std::max(shape.lines, 1));
  for (int index = 0; index < shape.lines; ++index) {
    evidence::Subgraph& line = sample.lines.emplace_back(evidence::Subgraph{index % 2 == 0, noise(kLinePart)});
    const int first = below(std::max(shape.candidates, 1));
    const int marked = 1 + below(std::max(shape.steps, 1));
    const std::string call = (index == guilty ? "memcpy(" : "check(") + std::string(1, 'a' + below(26)) + ");";
    for (int step = 0; step <= shape.steps; ++step) {
      const int candidate = step == 0 ? evidence::kNoCandidate : (first + step) % shape.candidates;
      const auto root = static_cast<uint16_t>(line.nodes.size());
      line.nodes.push_back({call, step, candidate, true, noise(kNodePart)});
      for (int i = 1; i < shape.nodes_per_step; ++i) {
        line.edges.push_back(
            {static_cast<uint16_t>(root + i), static_cast<uint16_t>(root + i - 1), evidence::EdgeType(below(3))});
        line.nodes.push_back(
            {"size_" + std::to_string(below(9)) + " += nextItem", step, candidate, false, noise(kNodePart)});
      }
      if (step == 0) continue;
      const auto newer = static_cast<uint16_t>(root - shape.nodes_per_step);
      line.edges.push_back({root, newer, evidence::EdgeType::kTemporalForward});
      line.edges.push_back({newer, root, evidence::EdgeType::kTemporalBackward});
      evidence::Link& link = sample.candidates[candidate].links.emplace_back(evidence::Link{index, noise(kLinkPart)});
      link.features[0] = step == marked ? 1 : 0;
      if (step == marked && index == guilty) example.inducing.push_back(candidate);
    }
  }
  return example;
}

/// Samples with no line, with lone nodes, with no candidate and with nothing, among ordinary ones.
inline std::vector<Example> varied_examples() {
  return {planted_example(1),
          planted_example(2, {.lines = 0}),
          planted_example(3, {.steps = 0, .nodes_per_step = 1}),
          planted_example(4, {.steps = 0, .candidates = 0}),
          planted_example(5, {.lines = 0, .candidates = 0}),
          planted_example(6, {.lines = 7, .steps = 4, .nodes_per_step = 3, .candidates = 19})};
}

inline void write_examples(const std::filesystem::path& path, const std::vector<Example>& examples,
                           const evidence::FeatureNames& names = names_of()) {
  GraphFileWriter writer(path, names);
  for (const Example& example : examples) writer.add(example);
  writer.commit();
}

/// A test with an empty folder of its own.
class FolderTest : public testing::Test {
 protected:
  FolderTest() { std::filesystem::create_directories(folder_); }
  ~FolderTest() override { std::filesystem::remove_all(folder_); }

  std::filesystem::path folder_ = testing::TempDir() + "tracevic-model-" + std::to_string(getpid());
};

}  // namespace tracevic::model
