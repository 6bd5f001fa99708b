#pragma once

#include <functional>

#include "tracevic/investigation.h"

namespace tracevic {
inline namespace v1 {

/// Settings with the `tracevic` program's cache folder and limit, so that the two share their indexes. Pass
/// `std::getenv`. Throws InvalidRequest if TRACEVIC_CACHE_MB is no number.
Analyzer::Settings usual_settings(const std::function<const char*(const char* name)>& get_variable);

}  // namespace v1
}  // namespace tracevic
