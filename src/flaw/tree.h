#pragma once

// Reads the files of a folder or an archive. Nothing is written, and no link is followed.

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "git/repository.h"

namespace tracevic::flaw {

constexpr size_t kLargestTreeFile = 64U << 20U;
/// An archive past one of these is refused.
constexpr uint64_t kMostUnpackedBytes = uint64_t{8} << 30U;
constexpr size_t kMostArchiveEntries = 1'000'000;

/// Calls `receive`, from several threads, for each regular file whose path is `wanted`. The text is null if the file
/// cannot be read or is too large. An archive is a tar or zip file, plain or compressed with gzip, bzip2, xz or zstd.
/// Returns notes on what was passed over. Throws Error if `root` is neither, or is damaged.
std::vector<std::string> read_tree(const std::filesystem::path& root,
                                   const std::function<bool(std::string_view)>& wanted,
                                   const std::function<void(const std::string& path, git::BlobPtr text)>& receive);

}  // namespace tracevic::flaw
