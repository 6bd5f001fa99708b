#include "flaw/revision_reader.h"

#include <algorithm>
#include <cstring>

namespace tracevic::flaw {
namespace {

constexpr size_t kMostSeen = 4;

}  // namespace

void RevisionReader::open(const git::ObjectId& blob, git::BlobPtr source, const std::string& path) {
  blob_ = blob;
  source_ = std::move(source);
  path_ = path;
  text_.reset();
}

Finding RevisionReader::read(const Site& site) {
  if (!source_ || !site.forms) {
    const State state = blob_ == site.blobs.before  ? State::kVulnerable
                        : blob_ == site.blobs.after ? State::kFixed
                                                    : State::kUnknown;
    return {.state = state,
            .is_named = true,
            .seems_reworded = source_ != nullptr,
            .fit = kGoodFit,
            .digest = blob_.hash()};
  }
  std::vector<Seen>& seen = seen_[&site];
  for (const Seen& one : seen) {
    const size_t at = find(one.function);
    if (at == std::string::npos || mentions(one.finding.function) != one.mentions) continue;
    Finding finding = one.finding;
    finding.line += git::count_lines(std::string_view(*source_).substr(0, at)) - one.first_line;
    return finding;
  }

  if (!text_) text_.emplace(source_, path_);
  Finding finding = state_of(site, *text_);
  finding.lines.clear();
  if (!finding.is_named || finding.fit < kGoodFit) return finding;
  const Scope scope = text_->scope_at(text_->range_of_lines(finding.line - 1, finding.line).end - 1);
  if (scope.name != finding.function) return finding;
  const int first_line = text_->line_of(scope.range.begin);
  const std::string_view last =
      text_->line_text(std::min(text_->line_of(scope.range.end - 1) + 1, text_->line_count() - 1));
  seen.insert(seen.begin(),
              {{text_->line_text(first_line).begin(), last.end()}, first_line, mentions(finding.function), finding});
  seen.resize(std::min(seen.size(), kMostSeen));
  return finding;
}

size_t RevisionReader::find(const std::string& part, size_t from) const {
  const void* hit = memmem(source_->data() + from, source_->size() - from, part.data(), part.size());
  return hit == nullptr ? std::string::npos : static_cast<const char*>(hit) - source_->data();
}

size_t RevisionReader::mentions(const std::string& name) const {
  size_t count = 0;
  for (size_t at = 0; (at = find(name, at)) != std::string::npos; at += name.size()) ++count;
  return count;
}

}  // namespace tracevic::flaw
