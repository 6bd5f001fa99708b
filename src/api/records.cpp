// What goes into an advisory or a commit message.

#include "report/records.h"

#include <fmt/core.h>

#include <cctype>

#include "api/state.h"
#include "base/file.h"
#include "dataset/advisory.h"
#include "releases/manifest.h"
#include "releases/remote.h"
#include "report/impact.h"

namespace tracevic {
namespace {

constexpr size_t kLongestDescription = 3500;  // A CVE record takes 4,096, and the doubts go there too.

/// In `shape`, 9 stands for a digit, x for a hexadecimal one and y for 8, 9, a or b.
bool has_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text, shape, [](unsigned char letter, unsigned char wanted) {
    if (wanted == 'y') return std::string_view("89abAB").find(static_cast<char>(letter)) != std::string_view::npos;
    return wanted == '9' ? std::isdigit(letter) != 0 : wanted == 'x' ? std::isxdigit(letter) != 0 : letter == wanted;
  });
}

/// Refuses what would make the record invalid, before any work is done.
void check_options(std::string_view format, const ImpactOptions& options) {
  for (const std::string& url : options.references) {
    if (url.find("://") == std::string::npos || url.find_first_of(" \t\n") != std::string::npos)
      throw InvalidRequest(fmt::format("--reference takes a URL, not '{}'", url));
  }
  if (format != "cve-record") return;
  const size_t digits = std::max<size_t>(options.id.size(), 13) - 9;
  if (!options.id.empty() && !has_shape(options.id, "CVE-9999-" + std::string(digits, '9')))
    throw InvalidRequest(fmt::format("a CVE record's --id is like CVE-2024-1234, not '{}'", options.id));
  if (!options.organization.empty() && !has_shape(options.organization, "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx"))
    throw InvalidRequest("--org takes the UUID of a CNA", "`cve org` shows it");
  if (options.description.size() > kLongestDescription)
    throw InvalidRequest(
        fmt::format("--description has more than {} bytes, which a CVE record cannot hold", kLongestDescription));
}

/// Adds what the repository and the fix tell: the address, free of credentials, and the ids of the fix's advisory.
ImpactOptions for_record(const Investigation::State& open, ImpactOptions options, const std::string& otherwise = "") {
  const std::string url = releases::public_url(options.url);
  if (url.empty() && !options.url.empty())
    throw InvalidRequest("--url is not the address of a remote repository",
                         "give one such as https://example.org/project.git");
  options.url = url.empty() ? releases::public_url(open.history->repository()) : url;
  if (options.url.empty()) options.url = otherwise.empty() ? ImpactOptions::kNoAddress : otherwise;
  options.aliases.insert(options.aliases.end(), open.source.advisory_ids.begin(), open.source.advisory_ids.end());
  options.is_for_record = true;
  return options;
}

/// A record usually goes straight into a file, so whatever it is unsure of is said to the user too.
void warn_of(const Investigation::State& open, const Impact& impact, const std::vector<std::string>& gaps) {
  for (const std::string& note : impact.notes) open.analyzer->warn("note: " + note);
  if (impact.source == "ranker") {
    open.analyzer->warn(
        fmt::format("the inducing commit is an estimate ({}); check it, and then name it with --introduced",
                    report::source_phrase(impact)));
  }
  if (!impact.unknown.empty()) open.analyzer->warn("could not be decided: " + report::unknown_phrase(impact));
  for (const std::string& gap : gaps) open.analyzer->warn("to do: " + gap);
}

/// `record` with the indentation of `old`, and its letters as they are.
std::string laid_out_like(const report::Json& record, std::string_view old) {
  const std::string_view second_line = old.substr(std::min(old.find('\n'), old.size() - 1) + 1);
  const int indent = second_line.empty() ? -1 : static_cast<int>(second_line.find_first_not_of(" \t"));
  return record.dump(indent, second_line.starts_with('\t') ? '\t' : ' ', false,
                     report::Json::error_handler_t::replace) +
         '\n';
}

}  // namespace

std::string api::record_as(const Investigation& fix, Investigation::State& open, std::string_view format,
                           const ImpactOptions& options) {
  check_options(format, options);
  const ImpactOptions full = for_record(open, options);
  const Impact impact = fix.impact(full);
  warn_of(open, impact, report::gaps_in(format, impact, full));
  const auto write = format == "osv" ? report::to_osv : format == "cve" ? report::to_cve : report::to_cve_record;
  return report::to_document(write(impact, full));
}

RecordUpdate Investigation::update(const std::filesystem::path& record, const ImpactOptions& options) const {
  const std::string text = state_->analyzer->guarded([&] { return read_text(record); });
  const report::Json before = state_->analyzer->guarded([&] { return dataset::Advisory(text, record).record; });
  state_->analyzer->run([&] { report::check_updatable(before, record); });
  // The record knows its package and its repository, where the clone may not.
  const auto [packages, repositories] = report::subjects_of(before);
  ImpactOptions full = for_record(*state_, options, repositories.size() == 1 ? repositories.front() : "");
  if (full.package.empty() && packages.size() == 1 && releases::parse_package(packages.front()))
    full.package = packages.front();
  const Impact found = impact(full);
  warn_of(*state_, found, report::gaps_in("cve", found, full));
  report::Json after = before;
  std::vector<std::string> changes =
      state_->analyzer->guarded([&] { return report::update_ranges(after, found, full); });
  return {after == before ? text : laid_out_like(after, text), after != before, std::move(changes)};
}

std::string Investigation::trailers(double least_probability) const {
  std::string text;
  for (const Findings::Candidate& candidate : findings().ranking) {
    if (candidate.probability >= least_probability && std::ranges::count(findings().selected, candidate.commit) > 0)
      text += report::fixes_trailer(candidate.commit, candidate.subject) + '\n';
  }
  return text;
}

}  // namespace tracevic
