#pragma once

#include <string>
#include <string_view>

namespace tracevic::report {

/// Any bytes as one line of valid UTF-8 that a terminal only shows. Tabs and line breaks become spaces; other control
/// characters, marks that turn the direction of text, and bytes that are not UTF-8 become U+FFFD.
std::string printable(std::string_view bytes);

/// The same, cut to `width` characters with an ellipsis.
std::string printable(std::string_view bytes, size_t width);

}  // namespace tracevic::report
