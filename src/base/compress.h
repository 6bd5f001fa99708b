#pragma once

#include <string>
#include <string_view>

namespace tracevic::inline base {

/// One zstd frame with its size and checksum.
std::string compress(std::string_view bytes, int level = 1);

/// Throws DamagedData unless `frame` is exactly what `compress` returned.
std::string decompress(std::string_view frame);

}  // namespace tracevic::inline base
