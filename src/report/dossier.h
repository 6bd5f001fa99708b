#pragma once

#include "report/findings.h"
#include "tracevic/dossier.h"

namespace tracevic::report {

/// All text from the repository stands in code fences that it cannot close.
std::string to_markdown(const Dossier& dossier);
std::string to_markdown(const Dossier::Change& change);
std::string to_markdown(const Findings::Line& line);
/// `text` must be printable lines, each with its newline.
std::string fenced(const std::string& text, std::string_view language = "");

Json to_json(const Dossier& dossier);

/// A line of code that is safe to show, with its tabs as spaces.
std::string shown_code(std::string_view line);

}  // namespace tracevic::report
