#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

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

}  // namespace tracevic::model
