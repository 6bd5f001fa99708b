#pragma once

// Looks for flaws in a tree of files that shares no history with the fix, such as a fork or a vendored copy.

#include <filesystem>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "flaw/flaw.h"

namespace tracevic::flaw {

/// One site, found in one file.
struct Copy {
  size_t flaw = 0, site = 0;  // Indices.
  std::string path;
  Finding finding;
};

/// Finds the sites of many flaws in a file, reading it once. Any thread may use it.
class Scanner {
 public:
  /// `flaws` must outlive it.
  explicit Scanner(std::span<const Flaw> flaws);

  /// Whether a file of this name could hold a site.
  bool wants(std::string_view path) const;
  std::vector<Copy> scan(const std::string& path, const git::BlobPtr& source) const;

 private:
  /// One form of one site, with the weight of all its landmarks by spelling and by shape.
  struct Target {
    size_t flaw, site;
    std::array<float, 2> totals{};
  };
  struct Mention {
    uint32_t target;
    float weight;
  };

  std::span<const Flaw> flaws_;
  std::vector<std::string> paths_;  // One of each suffix.
  std::vector<Target> targets_;
  std::unordered_map<uint32_t, std::vector<Mention>> mentions_;  // By landmark.
  std::vector<bool> may_be_landmark_;
};

/// What a tree holds of one flaw.
struct TreeReport {
  std::vector<Copy> copies;  // Worst first, then by path and line.
  bool is_complete = true;   // No file that could hold the flaw was left unread.
  std::vector<std::string> notes;

  /// The worst of any site in any copy.
  State state() const;
};

/// One report for each flaw, from one pass over the folder or archive. Each still needs `drop_twins`.
std::vector<TreeReport> check_tree(std::span<const Flaw> flaws, const std::filesystem::path& tree);

/// Drops the copies of code that the fix's own repository has beside the site, and that the fix left alone.
void drop_twins(git::Repository& repository, const Flaw& flaw, TreeReport& report);

/// The regular files of a commit.
std::vector<git::Change> files_in(git::Repository& repository, const git::ObjectId& commit);

}  // namespace tracevic::flaw
