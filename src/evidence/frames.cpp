#include "evidence/frames.h"

#include <algorithm>

namespace tracevic::evidence {
namespace {

const FixFile* file_of(const FixedCode& fix, const change::Frame& frame) {
  const auto found = std::ranges::find_if(fix.files, [&](const auto& it) { return it->source.path() == frame.path; });
  return found == fix.files.end() ? nullptr : found->get();
}

}  // namespace

void add_frame_files(history::History& history, history::SharedParses& parses, FixedCode& fix) {
  const git::ObjectId base = fix.change.parts.front().base();
  for (const change::Frame& frame : fix.change.frames) {
    if (file_of(fix, frame) != nullptr) continue;
    const git::ObjectId blob = history.repository().file(base, frame.path);
    history::SourceFile source(history, parses, base, frame.path, blob, history.repository().blob(blob));
    fix.files.push_back(std::make_unique<FixFile>(std::move(source), nullptr));
  }
}

void add_frame_lines(const FixedCode& fix, const Terms& terms, std::vector<TracedLine>& lines) {
  for (const change::Frame& frame : fix.change.frames) {
    const FixFile* file = file_of(fix, frame);
    if (frame.line >= file->lines.size()) continue;
    auto line =
        std::ranges::find_if(lines, [&](const TracedLine& it) { return it.file == file && it.line == frame.line; });
    if (line == lines.end()) {
      line = lines.insert(line, {.file = file, .line = frame.line, .distance = file->lines.size()});
      line->relevance = terms.relevance(file->lines.tokens(frame.line));
    }
    // The network was trained without traces, so a frame gets the roles that come nearest.
    for (const Role role : {Role::kFlow, Role::kConsumer, Role::kUse, Role::kTopical}) {
      float& strength = line->roles[static_cast<size_t>(role)];
      strength = std::max(strength, 2 / static_cast<float>(2 + frame.depth));
    }
  }
}

}  // namespace tracevic::evidence
