#pragma once

#include <string>

#include "rank/ranking.h"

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

/// "<12 hex>  <day>  <subject>", safe for a terminal.
std::string commit_line(const git::Commit& commit, const Style& style);
/// How sure the answer is, such as "Probably introduced by", or that there is none.
std::string_view verdict_phrase(const rank::Ranking& ranking);
/// "81%". Nothing is shown as certain or as impossible.
std::string percent(double probability);
/// `Fixes: <12 hex> ("subject")`
std::string fixes_trailer(const git::Commit& commit);
/// A line for each note.
std::string notes_to_text(const std::vector<std::string>& notes, const Style& style);

/// What a maintainer reads: the verdict, the decisive line's timeline, the runners-up and a trailer to paste.
std::string to_text(const rank::Ranking& ranking, const Style& style);

}  // namespace tracevic::report
