#pragma once

#include <string>
#include <string_view>

#include "git/repository.h"

namespace tracevic::releases {

/// A remote's address as a URL that anyone can use: https in place of ssh, and no user, password, query or fragment.
/// Empty for a local path, and for any address in which the credentials cannot be told from the rest.
std::string public_url(std::string_view address);

/// That URL for the remote "upstream", or else "origin", or else the first that has one; empty if none has.
std::string public_url(const git::Repository& repository);

/// The name of the remote whose public URL is `url`; empty if there is none.
std::string remote_at(const git::Repository& repository, std::string_view url);

}  // namespace tracevic::releases
