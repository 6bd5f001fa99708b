#pragma once

// Commits and dates as people write them.

#include <cstdint>
#include <string>
#include <string_view>

namespace tracevic::dataset {

/// The revision that `text` stands for: itself without surrounding space, or the id in a link to a commit. Throws
/// Error for a link to anything else. No link is ever opened.
std::string revision_in(std::string_view text);

/// Whether `text` is a commit id, whole or shortened, in either case.
bool is_commit_id(std::string_view text);

/// Seconds since 1970 for an ISO 8601 day or time, which is in UTC unless it names a zone. Throws Error otherwise.
int64_t parse_date(std::string_view text);

}  // namespace tracevic::dataset
