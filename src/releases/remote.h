#pragma once

#include <string>
#include <string_view>

#include "git/repository.h"

namespace tracevic::releases {

/// A remote's address as a URL with no user, password, query or fragment. Empty for a local path, and for any address
/// in which the credentials cannot be told from the rest.
std::string public_url(std::string_view address);

/// That URL for the remote "upstream", or else "origin", or else the first that has one; empty if none has.
std::string public_url(const git::Repository& repository);

}  // namespace tracevic::releases
