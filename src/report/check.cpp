#include "report/check.h"

#include <fmt/format.h>

#include <algorithm>

namespace tracevic::report {
namespace {

constexpr size_t kCodeWidth = 100;
constexpr size_t kMostRepairLines = 6;
constexpr size_t kMostSites = 20;

std::string_view verdict_of(const std::string& status) {
  if (status == "vulnerable") return "This tree has the flaw.";
  if (status == "fixed") return "This tree has the fix.";
  if (status == "absent") return "This tree does not have the flawed code.";
  return "This tree may have the flaw. Check it by hand.";
}

std::string place_of(const std::string& path, int line, const std::string& function) {
  return printable(path + (line > 0 ? fmt::format(":{}", line) : "") + (function.empty() ? "" : ", in " + function));
}

Json to_json(const std::vector<TreeCheck::Line>& lines) {
  Json list = Json::array();
  for (const TreeCheck::Line& line : lines) list.push_back({{"line", line.number}, {"text", line.text}});
  return list;
}

std::string to_uri(const std::string& path) {
  std::string uri;
  for (const unsigned char letter : path.substr(std::min(path.size(), path.find_first_not_of('/')))) {
    const bool is_plain = (letter < 0x80 && std::isalnum(letter) != 0) ||
                          std::string_view("/.-_~").find(static_cast<char>(letter)) != std::string::npos;
    uri += is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  }
  return uri;
}

/// SARIF gives square brackets and braces in a message the meaning of links and placeholders.
Json to_message(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (letter == '[' || letter == ']' || letter == '\\') escaped += '\\';
    escaped.append(letter == '{' || letter == '}' ? 2 : 1, letter);
  }
  return {{"text", escaped}};
}

}  // namespace

std::string to_text(const TreeCheck& check, const Style& style) {
  const auto paint = [&](const std::string& status) {
    return status == "vulnerable" ? style.red(status)
           : status == "unknown"  ? style.yellow(status)
                                  : style.green(status);
  };
  std::string text = fmt::format("{}: {}\n", paint(check.status), style.bold(verdict_of(check.status)));
  for (size_t i = 0; i < std::min(check.sites.size(), kMostSites); ++i) {
    const TreeCheck::Site& site = check.sites[i];
    text += fmt::format("\n{}  {}\n", paint(site.status), place_of(site.path, site.line, site.function));
    for (const TreeCheck::Line& line : site.lines)
      text += fmt::format("  {:>6}  {}\n", line.number, printable(line.text, kCodeWidth));
    if (site.status == "fixed" || site.removed.size() + site.added.size() == 0) continue;
    text += style.dim(fmt::format("  The fix, in {}:", place_of(site.fixed_path, 0, site.fixed_function))) + '\n';
    for (const auto& [sign, lines] : {std::pair('-', &site.removed), {'+', &site.added}}) {
      for (size_t line = 0; line < std::min(lines->size(), kMostRepairLines); ++line)
        text += fmt::format("  {:>6}  {}\n", sign, printable((*lines)[line].text, kCodeWidth));
      if (lines->size() > kMostRepairLines) text += fmt::format("  {:>6}  (and more)\n", sign);
    }
  }
  if (check.sites.size() > kMostSites)
    text += fmt::format("\n{} more sites, none worse than these, are listed with --format json.\n",
                        check.sites.size() - kMostSites);
  return text + notes_to_text(check.notes, style);
}

Json to_json(const TreeCheck& check) {
  Json sites = Json::array();
  for (const TreeCheck::Site& site : check.sites) {
    sites.push_back({{"path", site.path},
                     {"line", site.line},
                     {"status", site.status},
                     {"function", site.function},
                     {"lines", to_json(site.lines)},
                     {"repair",
                      {{"path", site.fixed_path},
                       {"function", site.fixed_function},
                       {"kind", site.repair},
                       {"removed", to_json(site.removed)},
                       {"added", to_json(site.added)}}}});
  }
  const std::string& fix = check.fix.front().id;
  return {{"fix", fix.empty() ? Json() : Json(fix)},
          {"tree", {{"status", check.status}, {"sites", std::move(sites)}}},
          {"notes", check.notes}};
}

Json to_sarif(const TreeCheck& check) {
  const Commit& fix = check.fix.front();
  const std::string rule = fix.id.empty() ? "missing-fix" : "missing-fix-" + short_id(fix.id);
  const std::string title = fix.subject.empty() ? "an uncommitted fix" : '"' + fix.subject + '"';
  Json results = Json::array();
  const auto add_result = [&](bool is_sure, const std::string& message) -> Json& {
    return results.emplace_back(
        Json{{"ruleId", rule}, {"level", is_sure ? "error" : "warning"}, {"message", to_message(message)}});
  };
  for (const TreeCheck::Site& site : check.sites) {
    if (site.status == "fixed") continue;
    const bool is_sure = site.status == "vulnerable";
    Json place{{"artifactLocation", {{"uri", to_uri(site.path)}}}};
    if (site.line > 0) place["region"] = {{"startLine", site.line}};
    add_result(is_sure, fmt::format("This code {} the repair that {} made to {}.", is_sure ? "lacks" : "may lack",
                                    title, place_of(site.fixed_path, 0, site.fixed_function)))["locations"] =
        Json::array({{{"physicalLocation", std::move(place)}}});
  }
  if (results.empty() && !check.is_clear())
    add_result(false, fmt::format("The tree could not be checked in full for {}.", title));
  Json notes = Json::array();
  for (const std::string& note : check.notes) notes.push_back({{"level", "note"}, {"message", to_message(note)}});
  const Json rules = Json::array({{{"id", rule}, {"shortDescription", to_message("Code that lacks " + title)}}});
  const Json run{
      {"tool", {{"driver", {{"name", "tracevic"}, {"rules", rules}}}}},
      {"invocations", Json::array({{{"executionSuccessful", true}, {"toolExecutionNotifications", std::move(notes)}}})},
      {"results", std::move(results)},
      {"properties", {{"status", check.status}}}};
  return {{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
          {"version", "2.1.0"},
          {"runs", Json::array({run})}};
}

}  // namespace tracevic::report
