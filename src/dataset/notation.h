#pragma once

// Commits and dates as people write them.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tracevic::dataset {

/// A link to a commit on a forge or in a repository browser. No link is ever opened.
struct Link {
  std::string revision;
  std::string repository;  // The address to clone from; empty if the link does not tell.
};
/// Empty for a link to anything else.
std::optional<Link> parse_link(std::string_view text);

/// The revision that `text` stands for: itself without surrounding space, or the one in a link to a commit. Throws
/// Error for a link to anything else, and for an id that a spreadsheet has turned into a number.
std::string revision_in(std::string_view text);

/// `text` without surrounding space. The no-break and zero-width spaces that pasting leaves count as spaces.
std::string trim_pasted(std::string_view text);

/// Whether `text` is a commit id, whole or shortened, in either case.
bool is_commit_id(std::string_view text);

/// Seconds since 1970 for an ISO 8601 day or time, which is in UTC unless it names a zone. Throws Error otherwise.
int64_t parse_date(std::string_view text);

}  // namespace tracevic::dataset
