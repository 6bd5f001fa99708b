#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "evidence/sample.h"

namespace tracevic::model {

/// The parts of a sample that have features. Code that treats them alike indexes arrays by this.
enum Part : uint8_t { kNodePart, kLinePart, kCandidatePart, kLinkPart, kFixPart };
constexpr std::array kParts = {kNodePart, kLinePart, kCandidatePart, kLinkPart, kFixPart};

template <class T>
using PerPart = std::array<T, kParts.size()>;

constexpr PerPart<const char*> kPartNames = {"node", "line", "candidate", "link", "fix"};
constexpr PerPart<std::vector<std::string> evidence::FeatureNames::*> kPartFeatures = {
    &evidence::FeatureNames::node, &evidence::FeatureNames::line, &evidence::FeatureNames::candidate,
    &evidence::FeatureNames::link, &evidence::FeatureNames::fix};

/// A feature as a count of kFeatureStep.
inline int8_t feature_steps(float value) {
  const float steps = std::clamp(std::isnan(value) ? 0 : value / evidence::kFeatureStep, -127.0F, 127.0F);
  return static_cast<int8_t>(steps + std::copysign(0.5F, steps));
}

/// A sample with its answer.
struct Example {
  std::string id, project;
  evidence::Sample sample;
  std::vector<int> inducing;  // Indices into sample.candidates. Empty: none of them.
  float age_days = 0;         // Of the oldest inducing commit at the fix. It weights the example and is no input.
  bool is_vulnerability = false;
};

/// Throws Error unless every index in `sample` is in range and every feature list is as long as its names.
void check_sample(const evidence::Sample& sample, const evidence::FeatureNames& names);

/// As check_sample, and for the answer too.
void check_example(const Example& example, const evidence::FeatureNames& names);

}  // namespace tracevic::model
