#pragma once

// Finds the commit that introduced a flaw, and the releases that have it, from the change that fixed it. An Analyzer
// opens a fix as an Investigation, which answers in plain values or in any of the program's output formats.
//
//   const Investigation fix = Analyzer().open({"/src/curl", {"fb4415d8aee6"}});
//   std::cout << fix.findings().selected.at(0) << '\n' << fix.impact_as("osv", {});
//
// The library runs `git` from PATH. It never changes the repository, prints or exits. Commits in results are full
// hexadecimal ids. Texts are the repository's bytes, which need not be UTF-8 and may hold control characters.

#include "tracevic/cases.h"
#include "tracevic/check.h"
#include "tracevic/dossier.h"
#include "tracevic/environment.h"
#include "tracevic/findings.h"
#include "tracevic/impact.h"
#include "tracevic/investigation.h"
