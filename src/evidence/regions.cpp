#include "evidence/regions.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/keep_best.h"
#include "change/patch.h"
#include "evidence/fixed_code.h"

namespace tracevic::evidence {
namespace {

constexpr size_t kMostCutRegions = 6;
constexpr size_t kMostRegions = 4;
constexpr size_t kMostSites = 4;  // In one region.
constexpr size_t kMostHunks = 64;
constexpr int kLinesAround = 40;
constexpr int kLinesOutsideDefinitions = 6;
constexpr int kLongestRegion = 240;
constexpr int kLongestDefinition = 1500;  // That is cut into sites as a whole.
constexpr float kIncidentalWeight = 0.1F;

/// One region for each run of hunks that change code, with the weight of the change as its share.
void add_regions(const FixFile& file, std::vector<Region>& regions) {
  const std::vector<git::Hunk>& hunks = file.delta->hunks();
  const lang::Definition* previous = nullptr;
  for (int i = 0; i < std::min(hunks.size(), kMostHunks); ++i) {
    const git::Hunk& hunk = hunks[i];
    if (hunk.old_count + hunk.new_count > kLongestRegion) continue;
    const lang::Definition* around = file.source.definition_at(hunk.old_start);
    if (around != nullptr && hunk.old_count == 0 && around->first_line == hunk.old_start) around = nullptr;
    const int first = around != nullptr ? std::max(around->first_line, hunk.old_start - kLinesAround)
                                        : std::max(0, hunk.old_start - kLinesOutsideDefinitions);
    const int last = around != nullptr ? std::min(around->last_line, hunk.old_end() + kLinesAround)
                                       : hunk.old_end() + kLinesOutsideDefinitions;
    const int end = std::clamp(last + 1, hunk.old_end(), file.lines.size());
    const bool joins = !regions.empty() && regions.back().file == &file && around == previous &&
                       first <= regions.back().end && end - regions.back().first <= kLongestRegion;
    if (!joins) regions.push_back({.file = &file, .first = first});
    regions.back().end = end;
    regions.back().share += change::NetChange(*file.delta, i).weight() * (around != nullptr ? 1 : kIncidentalWeight);
    previous = around;
  }
}

void read_sites(Region& region) {
  const FixFile& file = *region.file;
  int first = region.first;
  int end = region.end;
  const lang::Definition* around = file.source.definition_at(first);
  if (around != nullptr && around->last_line + 1 >= end &&
      around->last_line - around->first_line < kLongestDefinition) {
    const int last = std::min(around->last_line + 1, file.lines.size());
    if (is_short(code_of(file, around->first_line, last, false)))
      std::tie(first, end) = std::pair(around->first_line, last);
  }
  // The rest of the definition stays as it was, so that only this region's changes become sites.
  region.sites = flaw::sites_in_excerpt(file.source, file.lines, first, text_of(code_of(file, first, end, false)),
                                        text_of(code_of(file, first, region.first, false)) + text_of(region.after) +
                                            text_of(code_of(file, region.end, end, false)),
                                        kMostSites);
}

void read_slice(Region& region) {
  const FixFile& file = *region.file;
  const auto add = [&](std::vector<int>& lines, int line) {
    if (line >= 0 && line < file.lines.size() && file.lines.is_code(line) && std::ranges::count(lines, line) == 0)
      lines.push_back(line);
  };
  for (const flaw::Site& site : region.sites) {
    const int operation = site.operation.number - 1;
    add(region.operations, operation);
    for (const flaw::SourceLine& line : site.removed) add(region.operations, line.number - 1);
    for (const flaw::Operand& operand : site.operands) {
      region.operands.push_back(lang::name_token(operand.name));
      for (const flaw::SourceLine& line : operand.definitions) add(region.definitions, line.number - 1);
    }
    const history::FunctionGraph function = file.source.function_at(operation);
    const int start = function.statement_at(operation);
    if (start < 0) continue;
    const std::vector<lang::Statement>& statements = function.graph->statements;
    for (int line = statements[start].first_line; line <= statements[start].last_line && site.removed.empty(); ++line)
      add(region.operations, function.first_line + line);
    for (int parent = statements[start].parent; parent >= 0; parent = statements[parent].parent)
      add(region.conditions, function.first_line + statements[parent].first_line);
  }
}

}  // namespace

std::vector<Region> read_regions(std::span<const std::unique_ptr<FixFile>> files) {
  std::vector<Region> regions;
  for (const auto& file : files) add_regions(*file, regions);
  // A repair need not be large, so size counts for little. A new order of statements has none.
  for (Region& region : regions) region.share = std::log(2 + region.share);
  keep_best(regions, kMostCutRegions, [](const Region& region) { return region.share; });
  for (Region& region : regions) {
    region.before = code_of(*region.file, region.first, region.end, false);
    region.after = code_of(*region.file, region.first, region.end, true);
    if (!is_short(region.before) || !is_short(region.after) || tokens_of(region.before) == tokens_of(region.after)) {
      region.share = 0;
      continue;
    }
    read_sites(region);
  }
  const bool has_sites = std::ranges::any_of(regions, [](const Region& region) { return !region.sites.empty(); });
  std::erase_if(regions,
                [&](const Region& region) { return region.share == 0 || (has_sites && region.sites.empty()); });
  keep_best(regions, kMostRegions, [](const Region& region) { return region.share; });
  float total = 0;
  for (const Region& region : regions) total += region.share;
  for (Region& region : regions) {
    region.share /= total;
    read_slice(region);
  }
  return regions;
}

Code code_of(const FixFile& file, int first, int end, bool is_fixed) {
  Code code;
  const auto copy = [&](const Lines& lines, int from, int to) {
    for (int line = from; line < to; ++line) code.push_back({&lines, line});
  };
  const std::vector<git::Hunk>& hunks = file.delta->hunks();
  for (size_t i = 0; is_fixed && i < hunks.size(); ++i) {
    if (hunks[i].old_start < first || hunks[i].old_end() > end) continue;
    copy(file.lines, first, hunks[i].old_start);
    copy(file.delta->added().lines, file.delta->added().starts[i], file.delta->added().starts[i + 1]);
    first = hunks[i].old_end();
  }
  copy(file.lines, first, end);
  return code;
}

bool is_short(const Code& code) {
  constexpr size_t kMostBytes = 128U << 10U;
  size_t bytes = 0;
  for (const history::LineText& line : code) bytes += line.text().size() + 1;
  return bytes <= kMostBytes;
}

std::vector<Token> tokens_of(const Code& code) {
  std::vector<Token> tokens;
  for (const history::LineText& line : code) {
    if (!line.lines->is_comment(line.index)) tokens.insert(tokens.end(), line.tokens().begin(), line.tokens().end());
  }
  return tokens;
}

std::string text_of(const Code& code) {
  std::string text;
  for (const history::LineText& line : code) text.append(line.text()).push_back('\n');
  return text;
}

}  // namespace tracevic::evidence
