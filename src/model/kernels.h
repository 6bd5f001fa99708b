#pragma once

#include <vector>

namespace tracevic::model {

/// The costly arithmetic of inference, compiled once for each family of vector units. Matrices are packed by rows.
struct Kernels {
  const char* name;
  void (*linear)(const float* x, const float* weight, const float* bias, int rows, int in, int out, float* result);
  void (*gelu)(const float* x, long size, float* result);
  void (*normalize)(const float* x, const float* gain, const float* bias, int rows, int columns, float epsilon,
                    float* result);
  /// For one run of rows. `scratch` has room for `rows` squared numbers.
  void (*attention)(const float* query, const float* key, const float* value, int rows, int columns, int heads,
                    float* scratch, float* result);
};

/// Those that this processor can run, the fastest last.
const std::vector<const Kernels*>& usable_kernels();

}  // namespace tracevic::model
