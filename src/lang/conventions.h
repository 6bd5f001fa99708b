#pragma once

// What projects do by custom, as against what their languages prescribe. conventions.cpp also defines `kind_of`.

#include <string_view>

#include "lang/lines.h"

namespace tracevic::lang {

/// Whether a language's sources hold their own tests, which `inactive_lines` then marks.
bool has_inline_tests(const Language& language);

/// Whether the file at `path` may be the one at `earlier` in a kindred language, as `a.ts` is of `a.js`.
bool may_be_port(std::string_view path, std::string_view earlier);

/// Whether a file in no known language says how to build or package the product.
bool is_build_file(std::string_view path);

/// Whether replacing the lines `before` with `after` in the file at `path` only sets a new version number or date.
bool bumps_version(std::string_view path, const Lines& before, const Lines& after);

/// Whether a line of a file in an unknown language starts as that language's comments usually do. Only the SZZ variants
/// ask, since they are defined to skip such lines.
bool looks_like_comment(std::string_view path, std::string_view line);

}  // namespace tracevic::lang
