#pragma once

#include <string>
#include <vector>

#include "evidence/sample.h"

namespace tracevic::model {

/// A sample with its answer.
struct Example {
  std::string id, project;
  evidence::Sample sample;
  std::vector<int> inducing;  // Indices into sample.candidates. Empty: none of them.
  float age_days = 0;         // Of the oldest inducing commit at the fix. It weights the example and is no input.
};

/// Throws Error unless every index in `sample` is in range and every feature list is as long as its names.
void check_sample(const evidence::Sample& sample, const evidence::FeatureNames& names);

/// As check_sample, and for the answer too.
void check_example(const Example& example, const evidence::FeatureNames& names);

}  // namespace tracevic::model
