#include "dataset/advisory.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "dataset/notation.h"

namespace tracevic::dataset {
namespace {

namespace fs = std::filesystem;
using Fields = Record::Fields;

enum Group { kMarked, kRangeEnds, kLinked, kGroups };

std::string text_at(const Fields& object, const char* name) {
  return object.contains(name) && object[name].is_string() ? object[name].get<std::string>() : "";
}

void add_references(const Fields& holder, Advisory& advisory) {
  for (const Fields& reference : list_at(holder, "references")) {
    const std::string type = text_at(reference, "type");
    const std::optional<Link> link = parse_link(text_at(reference, "url"));
    const bool is_marked = type == "FIX" || std::ranges::count(list_at(reference, "tags"), Fields("patch")) > 0;
    if (link && type != "INTRODUCED") advisory.fixes[is_marked ? kMarked : kLinked].push_back(link->revision);
  }
}

void read_osv(Advisory& advisory) {
  advisory.ids.push_back(text_at(advisory.record, "id"));
  for (const Fields& alias : list_at(advisory.record, "aliases")) advisory.ids.push_back(alias.get<std::string>());
  add_references(advisory.record, advisory);
  for (const Fields& entry : list_at(advisory.record, "affected")) {
    for (const Fields& range : list_at(entry, "ranges")) {
      if (text_at(range, "type") != "GIT") continue;
      for (const Fields& event : list_at(range, "events"))
        advisory.fixes[kRangeEnds].push_back(text_at(event, "fixed"));
    }
  }
}

void read_cve(Advisory& advisory) {
  const Fields& containers = advisory.record.at("containers");
  advisory.ids.push_back(text_at(advisory.record.at("cveMetadata"), "cveId"));
  add_references(containers.at("cna"), advisory);
  for (const Fields& other : list_at(containers, "adp")) add_references(other, advisory);
  for (const Fields& product : list_at(containers.at("cna"), "affected")) {
    for (const Fields& entry : list_at(product, "versions")) {
      if (text_at(entry, "versionType") != "git" || text_at(entry, "status") == "unaffected") continue;
      advisory.fixes[kRangeEnds].push_back(text_at(entry, "lessThan"));
      for (const Fields& change : list_at(entry, "changes")) {
        if (text_at(change, "status") == "unaffected") advisory.fixes[kRangeEnds].push_back(text_at(change, "at"));
      }
    }
  }
}

}  // namespace

Advisory::Advisory(std::string_view text, const std::string& name) : fixes(kGroups) {
  try {
    record = parse_json(text);
    is_cve = record.contains("containers");
    if (!is_cve && !(record.contains("id") && record.contains("modified")))
      throw Error("it has neither OSV's `id` and `modified` nor CVE's `containers`");
    is_cve ? read_cve(*this) : read_osv(*this);
  } catch (const std::exception& error) {
    throw Error(fmt::format("cannot read {} as an OSV or CVE record: {}", name, error.what()));
  }
  std::erase_if(fixes[kRangeEnds], [](const std::string& end) { return !is_commit_id(end); });
}

fs::path find_advisory(const fs::path& folder, const std::string& id) {
  if (!is_directory(folder)) throw Error("--advisories names no folder: " + folder.string());
  const std::string wanted = to_lower(id);
  std::vector<fs::path> files;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
    if (entry->path().filename() == ".git") entry.disable_recursion_pending();
    if (entry->path().extension() == ".json" && entry->is_regular_file()) files.push_back(entry->path());
  }
  std::ranges::sort(files);
  const auto has_name = [&](const fs::path& file) { return to_lower(file.stem().string()) == wanted; };
  if (const auto named = std::ranges::find_if(files, has_name); named != files.end()) return *named;
  for (const fs::path& file : files) {
    if (to_lower(read_file(file)).find('"' + wanted + '"') == std::string::npos) continue;
    try {
      if (std::ranges::count(Advisory(read_text(file), file).ids, wanted, to_lower) > 0) return file;
    } catch (const Error&) {
      continue;  // Such a folder also holds indexes and schemas.
    }
  }
  throw Error(fmt::format("'{}' names no commit, no file and no advisory under {}", id, folder.string()));
}

}  // namespace tracevic::dataset
