#pragma once

// This folder turns the public values into each output format, and knows nothing of how they were found. findings.h
// writes a ranking, impact.h the releases, figures.h an evaluation, and html.h the review page. This header and json.h
// hold what they share. Text from a repository reaches a terminal or a page only through `printable`.
//
//   print(to_text(findings, Style{.colour = true}) + to_document(to_json(findings)));

#include <string>

#include "tracevic/findings.h"
#include "tracevic/investigation.h"

namespace tracevic::report {

/// Marks text up for a terminal, or leaves it plain.
struct Style {
  bool colour = false;

  std::string bold(std::string_view text) const { return paint("1", text); }
  std::string dim(std::string_view text) const { return paint("2", text); }
  std::string red(std::string_view text) const { return paint("31", text); }
  std::string green(std::string_view text) const { return paint("32", text); }
  std::string yellow(std::string_view text) const { return paint("33", text); }

 private:
  std::string paint(std::string_view code, std::string_view text) const;
};

/// The 12 digits that a Fixes: trailer uses.
inline std::string short_id(const std::string& id) {
  return id.substr(0, 12);
}
/// "<12 hex>  <day>  <subject>"
std::string commit_line(const Commit& commit, const Style& style);
/// "81%". Nothing is shown as certain or as impossible.
std::string percent(double probability);
/// A line for each note.
std::string notes_to_text(const std::vector<std::string>& notes, const Style& style);

}  // namespace tracevic::report
