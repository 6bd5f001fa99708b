#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "flaw/flaw.h"

namespace tracevic::flaw {

/// Gives the state of sites in one revision of a file after another. Most revisions leave a site's function exactly as
/// it was, and a search for its bytes is much quicker than reading the file. One thread uses it at a time.
class RevisionReader {
 public:
  /// With its function's name, a site that fits this well is surely the site.
  static constexpr float kGoodFit = 0.55F;

  /// `source` is the content of `blob`, or null if that cannot be read.
  void open(const git::ObjectId& blob, git::BlobPtr source, const std::string& path);
  /// As `state_of`, but without the lines. The site must outlive this object.
  Finding read(const Site& site);

 private:
  /// A function that was read before.
  struct Seen {
    std::string function;
    int first_line = 0;
    size_t mentions = 0;  // Of its name. One more may be a second version of it.
    Finding finding;
  };

  size_t find(const std::string& part, size_t from = 0) const;
  size_t mentions(const std::string& name) const;

  git::ObjectId blob_;
  git::BlobPtr source_;
  std::string path_;
  std::optional<Text> text_;
  std::map<const Site*, std::vector<Seen>> seen_;
};

}  // namespace tracevic::flaw
