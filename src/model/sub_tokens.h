#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tracevic::model {

/// The words and operators of a statement, in lower case: `maxLen >>= HTTPPort_2` gives max, len, >>=, http, port, 2.
/// Trained models depend on every detail of this.
std::vector<std::string> sub_tokens(std::string_view text);

}  // namespace tracevic::model
