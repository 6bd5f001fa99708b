#pragma once

namespace tracevic {
inline namespace v1 {

/// How the entries of `Query::fix` are read. Each is a revision or a link to a commit, which needs no option.
struct FixOptions {};

}  // namespace v1
}  // namespace tracevic
