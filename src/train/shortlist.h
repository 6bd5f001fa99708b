#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tracevic::train {

/// Learns the weights that choose the shortlist from files of `tracevic extract --all-candidates`. Returns a line for
/// each feature: its name, a tab and its weight.
std::string fit_shortlist(const std::vector<std::filesystem::path>& graphs);

}  // namespace tracevic::train
