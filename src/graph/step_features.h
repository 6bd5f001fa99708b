#pragma once

#include "graph/evidence.h"
#include "graph/feature.h"

namespace tracevic {

struct LineView {
  const Evidence& evidence;
  const TracedLine& line;
};

/// One step of a line's chain.
struct LinkView {
  const Evidence& evidence;
  const TracedLine& line;
  int index;

  const Step& step() const { return line.chain.steps[index]; }
};

const FeatureTable<LineView>& line_features();
const FeatureTable<LinkView>& link_features();

/// The hunk that holds a step's line; an empty one if the line is untouched.
Hunk hunk_of(const Step& step);
/// The share of the line's names that stand in no line that the commit removed from the file. Near 0, the operation
/// was there before, in another form.
double novelty_of(const Step& step);

}  // namespace tracevic
