#pragma once

#include <string_view>

namespace tracevic::inline base {

/// A repository's address without a final slash or ".git", so that two spellings of it are equal.
inline std::string_view repository_page(std::string_view address) {
  for (const std::string_view ending : {"/", ".git", "/"}) {
    if (address.ends_with(ending)) address.remove_suffix(ending.size());
  }
  return address;
}

}  // namespace tracevic::inline base
