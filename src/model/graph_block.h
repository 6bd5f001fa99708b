#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/example.h"

namespace tracevic::model {

/// Many examples, stored so that they compress well. Like values go together: each feature is a stream of one byte a
/// row, and each kind of index is a stream of variable-length numbers. Every stream is its own zstd frame, and so has
/// its own entropy code. A chain repeats the same statements at every revision, so a node whose text occurred before
/// refers to that node and stores only how its features differ.
///
/// The bytes are a u32 count of examples, then each frame behind its u32 size.
class GraphBlock {
 public:
  explicit GraphBlock(const evidence::FeatureNames& names);

  void add(const Example& example);
  size_t size() const { return size_; }
  std::string compressed() const;

  static std::vector<Example> read(std::string_view compressed, const evidence::FeatureNames& names);

 private:
  PerPart<size_t> first_streams_;
  std::vector<std::string> streams_;
  uint32_t size_ = 0;
};

}  // namespace tracevic::model
